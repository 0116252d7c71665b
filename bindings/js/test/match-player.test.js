import assert from "node:assert/strict";
import test from "node:test";
import { LockstepHost, MatchPlayer, Recorder, ReplayPlayer, resumeMatch, verifyReplay, World } from "fixstep";
import { createRace, Match, Race } from "./match.js";

function play(match, recorder, frames) {
  match.host.record(recorder);
  const [first] = match.start();
  first.input = () => ({ bytes: Uint8Array.of(3), orders: first.session.inputTick % 10 === 0 ? ["buy"] : [] });
  match.run(frames);
}

test("a replay of inputs alone plays with the game's code", () => {
  const match = new Match();
  const recorder = new Recorder(match.host.world, { inputsOnly: true, keyframeInterval: 25 });
  play(match, recorder, 60);
  const replay = recorder.finish();
  assert.equal(verifyReplay(replay).status, "needs_game");
  assert.ok(new ReplayPlayer(replay).inputsOnly);
  assert.throws(() => new ReplayPlayer(replay).step(), /needs the game's code/);

  const game = new Race();
  const player = new MatchPlayer(new World(), game, replay);
  while (player.step()) assert.ok(player.inSync);
  assert.equal(player.world.hash(), match.host.world.hash());
  assert.ok(game.state.orders.length > 3);
  assert.deepEqual(game.state, match.game.state);
  assert.ok(player.seek(30) && player.firstBadTick === undefined);
  game.state.orders.push("cheat");
  player.step();
  assert.equal(player.firstBadTick, 31);
  assert.equal(player.seek(1000), false);
});

for (const compress of [false, true]) {
  test(`a killed match goes on in its ${compress ? "compressed" : "plain"} replay`, () => {
    const killed = new Match();
    const recorder = new Recorder(killed.host.world, { compress, keyframeInterval: 16 });
    play(killed, recorder, 40);
    const whole = recorder.take();
    const [tick, hash] = [killed.host.world.tick, killed.host.world.hash()];
    killed.until(() => killed.host.world.tick > tick);
    const left = Buffer.concat([whole, recorder.take().subarray(0, 5)]);
    assert.equal(verifyReplay(left).status, "incomplete");

    const match = new Match();
    const world = new World();
    assert.throws(() => resumeMatch(world, match.game, left, { gameVersion: 2 }), /game version 0, and this is 2/);
    const resumed = resumeMatch(world, match.game, left);
    assert.deepEqual([resumed.complete, resumed.tick, resumed.keepBytes], [false, tick, whole.length]);
    assert.equal(world.hash(), hash);
    match.host = new LockstepHost(world, match.game, createRace().options);
    play(match, resumed.recorder, 30);
    match.finish();
    const replay = Buffer.concat([whole, resumed.recorder.finish()]);
    assert.deepEqual(verifyReplay(replay), { status: "ok", ticks: world.tick, firstBadTick: undefined, message: "" });
    assert.deepEqual(resumeMatch(new World(), new Race(), replay), { complete: true, tick: world.tick });
  });
}
