// The ends of games, which are too far off to reach with a mouse. The rules run on the real engine, without a page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { init } from "fixstep";
import { runnerImport } from "vite";

await init();
const load = async (path) => {
  const file = fileURLToPath(new URL(`../src/${path}.ts`, import.meta.url));
  return (await runnerImport(file, { oxc: { target: "es2022" } })).module;
};
const { games } = await load("games/index");
const { GameScript } = await load("sim/game_script");

function shown({ headline, outcome, scores, flickable = [] }) {
  return [
    outcome ? `${outcome.title}. ${outcome.reason}` : headline,
    ...scores.map(({ value }) => value),
    flickable.length,
  ];
}

/**
 * Returns a function that plays a turn, and gives how the game stands. In that turn the named pieces slide out of play
 * one by one, after `opening` has set up whatever comes first.
 */
function start(game, exit, velocity, opening = () => {}) {
  const world = game.build();
  const state = game.start(world);
  const settle = () => {
    do world.step();
    while ((watch(), !world.settled));
  };
  // The turn is not over until the last piece has gone.
  let last = false;
  const watch = () => game.afterStep(last ? world : { events: () => world.events(), settled: false }, state);
  return (...names) => {
    game.beforeStep(world, state, [{ kind: "flick" }]);
    last = false;
    opening(world, names);
    settle();
    for (const name of names) {
      world.set(world.findByName(name), { position: exit, velocity });
      settle();
    }
    last = true;
    for (; game.busy(state); game.beforeStep(world, state, [])) settle();
    return shown(game.status(world, state, false));
  };
}

/** The cue ball first taps the first ball that is named, or else the 2. */
function startPool() {
  return start(games.pool, [0, 0.45], [0, 1], (world, [first = "ball 2"]) => {
    const target = world.findByName(first);
    const { x } = world.state(target).position;
    world.set(target, { position: [x < 0 ? 0.1 : -0.2, -0.3] });
    world.set(world.findByName("cue ball"), { position: [x < 0 ? 0.1 : -0.2, -0.225], velocity: [0, -0.2] });
  });
}
const balls = (...numbers) => numbers.map((number) => `ball ${number}`);
const solids = balls(1, 2, 3, 4, 5, 6, 7);

function lastTurn(...turns) {
  const turn = startPool();
  return turns.map((names) => turn(...names)).at(-1);
}

test("pool: the first ball down settles the groups, and only one's own keep the turn", () => {
  const turn = startPool();
  assert.deepEqual(turn(), ["Player 2 to shoot", 0, 0, 1]);
  assert.deepEqual(turn("ball 12", "ball 3", "ball 4"), ["Player 2 shoots again", 2, 1, 1], "not the lowest number");
  assert.deepEqual(turn("ball 5"), ["Wrong ball first. Player 1 has ball in hand", 3, 1, 1]);
  assert.deepEqual(turn("ball 6", "cue ball"), ["Scratch. Player 2 has ball in hand", 4, 1, 1]);
});

test("pool: the black wins only after one's own group, and the game says what became of it", () => {
  assert.deepEqual(lastTurn(solids, ["ball 8"]), ["Player 1 wins. The black is down.", 7, 0, 0]);
  assert.deepEqual(lastTurn(solids, ["ball 8", "cue ball"]), [
    "Player 2 wins. The black went down on a foul.",
    7,
    0,
    0,
  ]);
  assert.deepEqual(lastTurn(["ball 1"], ["ball 8"]), ["Player 2 wins. The black went down too early.", 1, 0, 0]);
  assert.equal(lastTurn([], ["ball 8"])[0], "Player 1 wins. The black went down too early.", "on an open table too");
  assert.equal(lastTurn(["ball 8"])[0], "The black dropped on the break, and is back on its spot. Player 2 to shoot");
  assert.deepEqual(lastTurn(["ball 8"], solids, ["ball 8"]), ["Player 2 wins. The black is down.", 0, 7, 0]);
});

/** Returns a function that makes moves and plays until the demo waits, or for `most` ticks. */
function player(demo) {
  const moves = new Map();
  const script = new GameScript(demo, moves);
  const play = (made, most) => {
    moves.set(script.world.tick, made);
    for (const end = script.world.tick + most; script.world.tick < end && !script.waiting();) script.step();
    return script.status(false);
  };
  return { script, play };
}

for (const demo of ["pool", "chapayev"]) {
  test(`${demo}: the computer plays a whole game against itself`, () => {
    const { script, play } = player(demo);
    for (let move = 0; move < 80 && !script.status(false).outcome; ++move) {
      let found;
      for (const search = script.think(); !(found = search.next().value););
      play([found], 2000);
    }
    assert.match(script.status(false).outcome.reason, demo === "pool" ? /The black is down/ : /no checker left/);
  });
}

test("crowd: all arrive wherever the flags are, and the line is swept aside only when it gives way", () => {
  const { script, play } = player("crowd");
  const flags = (...places) => places.map(([x, y], flag) => ({ kind: "flag", flag, to: { x, y } }));
  const awkward = [
    flags([0, 0], [0, 0]),
    flags([30, 17], [-30, -17]),
    flags([0, 9], [10, 12]),
    flags([-20, 0], [20, 0]),
  ];
  for (const moves of awkward) assert.equal(play(moves, 2000).headline, "All 480 have arrived");

  const guards = script.world.bodies().filter((body) => script.world.name(body).startsWith("guard"));
  const farthest = () => Math.max(...script.world.states(guards).map(({ position }) => Math.abs(position.x)));
  play(flags([20, 0], [-20, 0]), 70);
  assert.equal(farthest(), 0);
  play([{ kind: "keys", held: [], pressed: "hold" }], 40);
  assert.ok(farthest() > 0.5);
  assert.equal(play([], 2000).headline, "All 480 have arrived");
});

test("pinball: however hard the plunger is pulled, three balls drain and the game ends", () => {
  for (const ticks of [1, 20, 30, 40, 60]) {
    const { play } = player("pinball");
    let status;
    for (let ball = 0; ball < 3; ++ball) {
      play([{ kind: "keys", held: ["down"], pressed: "down" }], ticks);
      status = play([{ kind: "keys", held: [] }], 7200);
    }
    assert.equal(status.outcome?.title, "Game over", `${ticks} ticks`);
    assert.ok(status.scores[0].value > 0);
  }
});

test("hockey: a puck in a goal counts for the other side, and no mallet leaves its half", async () => {
  const { buildRink, goalsIn } = await load("games/hockey");
  const world = buildRink();
  const [mallet, puck] = ["player0 mallet", "puck 1"].map((name) => world.findByName(name));
  world.set(puck, { enabled: true, position: [2, 1.2], velocity: [20, 0] });
  for (let tick = 0; tick < 60; ++tick) {
    world.setVelocity(mallet, [26, 0]);
    world.step();
  }
  assert.deepEqual(goalsIn(world), [1, 0]);
  assert.ok(world.state(mallet).position.x < -0.6);
});

test("Chapayev: a trade passes the turn, and the last side on the board wins", () => {
  const row = (side, files) => [...files].map((file) => `${side} ${file}`);
  let turn = start(games.chapayev, [3.9, 0], [5, 0]);
  assert.deepEqual(turn("white a", "black a"), ["Black to flick", 7, 7, 7]);
  assert.deepEqual(turn(...row("white", "bcdefgh")), ["Black wins. White has no checker left.", 0, 7, 0]);
  turn = start(games.chapayev, [3.9, 0], [5, 0]);
  assert.deepEqual(turn(...row("white", "abcdefgh"), ...row("black", "abcdefgh")), [
    "A draw. The board is empty.",
    0,
    0,
    0,
  ]);
});
