// The ends of games, which are too far off to reach with a mouse. The rules run on the real engine, without a page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { init, ScenePlayer } from "fixstep";
import { runnerImport } from "vite";

await init();
const { games } = (await runnerImport(fileURLToPath(new URL("../src/games/index.ts", import.meta.url)))).module;

/** Returns a function that plays a turn in which the named pieces slide out of play, and gives how the game stands. */
function start(game, exit, velocity) {
  const { world } = new ScenePlayer(JSON.stringify({ format: "fixstep-scene", version: 1, ...game.level }));
  const state = game.start(world);
  return (...names) => {
    game.beforeStep(world, state, [{ kind: "flick" }]);
    for (const name of names) {
      world.set(world.findByName(name), { position: exit, velocity });
      world.runUntilSettled();
    }
    for (; game.busy(state); game.beforeStep(world, state, [])) {
      world.step();
      game.afterStep(world, state);
    }
    const { headline, scores, flickable = [] } = game.status(world, state);
    return [headline, ...scores.map(({ value }) => value), flickable.length];
  };
}

const startPool = () => start(games.pool, [0, 0.5], [0, 1]);
const balls = (...numbers) => numbers.map((number) => `ball ${number}`);
const solids = balls(1, 2, 3, 4, 5, 6, 7);

test("pool: the first ball down settles the groups, and only one's own keep the turn", () => {
  const turn = startPool();
  assert.deepEqual(turn(), ["Player 2 to shoot", 0, 0, 1]);
  assert.deepEqual(turn("ball 3"), ["Player 2 shoots again", 0, 1, 1]);
  assert.deepEqual(turn("ball 12"), ["Player 1 to shoot", 1, 1, 1]);
  assert.deepEqual(turn("ball 9", "cue ball"), ["Scratch. Player 2 to shoot", 2, 1, 1]);
});

test("pool: the black wins only after one's own group, and without a scratch", () => {
  const outcome = (...turns) => {
    const turn = startPool();
    return turns.map((names) => turn(...names)).at(-1);
  };
  assert.deepEqual(outcome(solids, ["ball 8"]), ["Player 1 wins", 7, 0, 0]);
  assert.deepEqual(outcome(solids, ["ball 8", "cue ball"]), ["Player 2 wins", 7, 0, 0]);
  assert.deepEqual(outcome(["ball 1"], ["ball 8"]), ["Player 2 wins", 1, 0, 0]);
  assert.deepEqual(
    outcome(["ball 8"], solids, ["ball 8"]),
    ["Player 2 wins", 0, 7, 0],
    "on an open table it comes back",
  );
});

test("Chapayev: a trade passes the turn, and the last side on the board wins", () => {
  const row = (side, files) => [...files].map((file) => `${side} ${file}`);
  let turn = start(games.chapayev, [3.9, 0], [5, 0]);
  assert.deepEqual(turn("white a", "black a"), ["Black to flick", 7, 7, 7]);
  assert.deepEqual(turn(...row("white", "bcdefgh")), ["Black wins", 0, 7, 0]);
  turn = start(games.chapayev, [3.9, 0], [5, 0]);
  assert.deepEqual(turn(...row("white", "abcdefgh"), ...row("black", "abcdefgh")), ["A draw", 0, 0, 0]);
});
