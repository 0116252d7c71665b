import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed, FixstepError, LockstepHost, LockstepSession, SyncTest, World } from "fixstep";
import { createRace, Match, Race } from "./match.js";
import { assertNear, assertRefused } from "./support.js";

const speed = (value) => ({ bytes: Uint8Array.of(value) });
const noticeOf = (match, kind) => match.notices.find((each) => each.kind === kind);

class Watched extends Race {
  seen = new Set();

  beforeStep(world, inputs) {
    if (inputs.players.some((each) => each.guess)) this.seen.add("guess");
    super.beforeStep(world, inputs);
  }

  onEvents(tick, events, certainty) {
    this.seen.add(certainty);
  }
}

test("predicting players and a spectator end with the host's state", () => {
  const match = new Match(
    { inputDelay: 1, maxPrediction: 12, maxSpectators: 1 },
    { delay: 4, game: () => new Watched() },
  );
  const [left, right] = match.start();
  left.input = () => speed(left.session.inputTick % 7);
  const watcher = match.join({ spectate: true });
  match.run(100);
  assert.ok(right.session.advance({ orders: ["buy"] }));
  match.host.sendOrder("rain");
  match.run(100);
  assert.ok(right.session.rollbacks > 0 && right.session.confirmedTick < right.session.world.tick);
  assertNear(right.session.link.pingMs, 8000 / 60, 40);
  assert.deepEqual([right.session.player, right.session.playerCount, watcher.session.player], [1, 2, undefined]);
  assert.deepEqual(right.session.ownBodies(), [match.host.world.findByKey(2)]);
  assert.equal(match.host.spectators()[0].connection, 2);
  match.finish();
  assert.deepEqual(match.game.state.orders, ["rain", "buy"]);
  assert.deepEqual([...right.game.seen].sort(), ["confirmed", "guess", "predicted", "repredicted"]);
  assert.deepEqual([...match.game.seen], ["confirmed"]);
});

test("the host's hooks decide what counts", () => {
  const match = new Match({
    permit: (world, player, command) => command.value.x < fixed.from(5),
    permitBytes(world, player, bytes, isOrder) {
      if (isOrder && bytes.length > 3) throw new FixstepError("invalid_value", "too greedy");
      return true;
    },
    director: (world) => world.tick === 20 && world.add({ key: 9 }),
  });
  const [{ session }] = match.start();
  const flick = (x) => ({ do: "set_velocity", body: session.ownBodies()[0], value: [x, 0] });
  const given = [];
  match.game.beforeStep = (world, inputs) => {
    given.push(...inputs.players[0].commands.map((command) => fixed.toNumber(command.value.x)));
    Race.prototype.beforeStep.call(match.game, world, inputs);
  };
  match.until(() => session.advance({ commands: [flick(9), flick(2)] }));
  match.until(() => session.advance({ orders: ["one", "everything"] }));
  match.run(40);
  match.finish();
  assert.deepEqual([given, match.game.state.orders], [[2], ["one"]]);
  assert.ok(match.notices.some(({ kind, text }) => kind === "command_refused" && text.includes("too greedy")));
  assert.ok(session.world.findByKey(9));
});

test("a desync names the game's field, and the player recovers", () => {
  const match = new Match();
  const [, right] = match.start();
  match.host.sendOrder("rain");
  match.until(() => right.game.state.orders.length > 0);
  right.game.state.orders[0] = "snow";
  match.until(() => noticeOf(match, "desync"));
  const { player, desync } = noticeOf(match, "desync");
  const { field, valueA, valueB } = desync.gameDifference;
  assert.deepEqual([player, field, valueA, valueB, desync.difference], [1, "orders[0]", '"rain"', '"snow"', undefined]);
  assert.equal(World.fromSnapshot(desync.actualSnapshot).tick, desync.tick);
  match.run(30);
  match.finish();
});

test("a late player is filled in, unless the deadline is infinite", () => {
  for (const inputDeadlineMs of [undefined, Infinity]) {
    const match = new Match({ inputDeadlineMs });
    match.start()[1].frozen = true;
    match.run(120);
    assert.equal(match.host.seat(1).filledIn > 60, inputDeadlineMs === undefined);
  }
});

test("the host pauses, changes a delay, and hands a seat over", () => {
  const match = new Match();
  const { host } = match;
  const [left, right] = match.start();
  host.pause();
  host.setInputDelay(0, 6);
  match.run(10);
  const tick = host.world.tick;
  match.run(10);
  assert.deepEqual([host.world.tick, host.paused, left.session.paused, left.session.inputDelay], [tick, true, true, 6]);
  host.resume();
  host.kick(1, "rude");
  match.until(() => right.session.status === "refused");
  assert.deepEqual([right.session.reason, host.seat(1).connection, host.connectedPlayers], ["rude", undefined, 1]);
  const tokens = [host.token(0), host.token(1), host.handOver(1), host.handOver(1)];
  assert.equal(new Set(tokens.filter((token) => /^[0-9a-f]{32}$/.test(token))).size, 4);
  const newcomer = match.join({ token: tokens[3] });
  match.until(() => newcomer.session.status === "playing");
  match.finish([left, newcomer]);
});

test("turns pass when the world is at rest", () => {
  const seatToMove = function () {
    return this.state.orders.length % 2;
  };
  const match = new Match({ turnBased: true }, { game: () => Object.assign(new Race(), { seatToMove }) });
  const [left, right] = match.start();
  match.until(() => left.session.turn === 0 && right.session.turn === 0);
  assert.equal(right.session.advance({ orders: ["early"] }), false);
  assert.equal(left.session.advance({ ...speed(3), orders: ["flick"] }), true);
  match.until(() => right.session.turn === 1);
  assert.ok(match.host.world.settled && match.host.turn === 1 && match.host.world.tick > 10);
  match.finish();
});

test("the game's exception undoes its tick and comes out as it was thrown", () => {
  const match = new Match();
  match.start();
  match.host.sendOrder("rain");
  const [error, hash] = [new RangeError("oops"), match.host.world.hash()];
  match.game.save = () => {
    throw error;
  };
  assert.throws(
    () => match.run(30),
    (thrown) => thrown === error,
  );
  assert.deepEqual([match.host.world.hash(), match.game.state.orders], [hash, []]);
  delete match.game.save;
  match.run(10);
  match.finish();
  assert.deepEqual(match.game.state.orders, ["rain"]);
});

test("the sync test catches state that is not saved", () => {
  const { world, game } = createRace();
  const sync = new SyncTest(world, game);
  for (let tick = 0; tick < 20; ++tick) assert.equal(sync.step([speed(tick), { orders: ["go"] }]), undefined);

  let unsaved = 0;
  const reactToStep = () => [{ do: "set_velocity", body: world.findByKey(1), value: [++unsaved, 0] }];
  assert.equal(new SyncTest(world, { reactToStep }).step().difference.field, "velocity");
});

test("bad options are refused by name", () => {
  const { world, game, options } = createRace();
  const host = (more) => () => new LockstepHost(world, game, { ...options, ...more });
  assertRefused(host({ timeout: 5 }), "invalid_value", "timeout: is not a known key");
  assertRefused(host({ timeoutMs: 0 }), "invalid_value", /^timeoutMs: must be/);
  assertRefused(host({ inputDelay: 300 }), "out_of_range", /input_delay/);
  assertRefused(host({ permit: true }), "invalid_value", /^permit: must be a function/);
  assertRefused(() => new LockstepSession(world, { save: () => "" }), "invalid_value", /both save and load/);
  const session = new LockstepSession(world, game);
  assertRefused(() => session.advance({ byte: "" }), "invalid_value", "input.byte: is not a known key");
  assertRefused(() => session.update(NaN), "invalid_value", /^elapsedMs/);
});
