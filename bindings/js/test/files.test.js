import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  Checkpoint,
  formatHash,
  Recorder,
  ReplayPlayer,
  ScenePlayer,
  simulationNumber,
  verifyReplay,
  World,
} from "fixstep";
import { assertRefused, circle, fixstep, play, root, temporaryFolder } from "./support.js";

const text = (bytes) => new TextDecoder().decode(bytes);

/** Twenty ticks of a ball that is flicked after the tenth. */
function record(speed) {
  const world = new World();
  const ball = world.add({ name: "ball", key: 3, shape: circle(1), velocity: [1, 0] });
  const recorder = new Recorder(world, { keyframeInterval: 8 });
  const hashes = [world.hash()];
  while (world.tick < 20) {
    if (world.tick === 10) world.setVelocity(ball, [speed, 0]);
    recorder.addInput(world.tick + 1, 2, "hi");
    recorder.setGameHash(world.tick + 1, 2n ** 63n);
    world.step();
    hashes.push(world.hash());
  }
  assert.equal(recorder.failed, false);
  return { ball, hashes, unfinished: recorder.bytes(), bytes: recorder.finish() };
}

test("every replay of the repository verifies", async (context) => {
  const files = readdirSync(join(root, "replays"), { recursive: true }).filter((file) => file.endsWith(".replay"));
  assert.ok(files.length > 0);
  for (const file of files) {
    await context.test(file, () => {
      const verdict = verifyReplay(readFileSync(join(root, "replays", file)));
      assert.equal(verdict.status, "ok", verdict.message);
    });
  }
});

test("a scene ends as it does in the native command, and snapshots pass both ways", (context) => {
  const file = join(root, "examples/scenes/joints.json");
  const snapshot = join(temporaryFolder(context), "half.snapshot");
  const { ticks, hash } = fixstep("run", file);
  const scene = new ScenePlayer(readFileSync(file));
  assert.equal(scene.ticks, ticks);
  while (scene.world.tick < 50) scene.step();
  const ours = scene.world.saveSnapshot();
  writeFileSync(snapshot, ours);
  assert.equal(fixstep("run", file, "--load", snapshot).hash, hash);

  fixstep("run", file, "--ticks", "70", "--save", snapshot);
  scene.world.loadSnapshot(readFileSync(snapshot));
  assert.equal(scene.world.tick, 70);
  while (!scene.finished) scene.step();
  assert.deepEqual([scene.world.tick, formatHash(scene.world.hash())], [ticks, hash]);
  assert.equal(World.fromSnapshot(ours).tick, 50);
});

test("a checkpoint takes back the world and the game's bytes", () => {
  const world = new World();
  const ball = world.add({ name: "ball", shape: circle(1), velocity: [6, 0] });
  play(world, 3);
  const before = world.clone();
  const checkpoint = new Checkpoint(world, Uint8Array.of(1, 2));
  world.set(ball, { mass: 2 });
  const { body, name, field, valueA, valueB } = before.firstDifference(world);
  assert.deepEqual([body, name, field, valueA, valueB], [ball, "ball", "mass", "1", "2"]);
  checkpoint.restore(world);
  assert.equal(before.firstDifference(world), undefined);
  assert.deepEqual([checkpoint.tick, checkpoint.gameBytes()], [3, Uint8Array.of(1, 2)]);
});

test("a replay plays, seeks, and is rewound by a checkpoint", () => {
  const { bytes, hashes } = record(2);
  assert.match(text(bytes), /"player":2,"bytes":"aGk=".*"game_hash":"8000000000000000"/);
  const replay = new ReplayPlayer(bytes);
  const { startTick, lastTick, complete, simulation, refusal } = replay;
  assert.deepEqual([startTick, lastTick, complete, simulation, refusal], [0, 20, true, simulationNumber(), ""]);
  for (const tick of [19, 3, 9]) {
    replay.seek(tick);
    assert.deepEqual([replay.world.hash(), replay.recordedHash], [hashes[tick], hashes[tick]]);
  }
  const checkpoint = new Checkpoint(replay.world);
  while (replay.step()) assert.ok(replay.inSync);
  checkpoint.restore(replay.world);
  replay.step();
  replay.step();
  assert.equal(replay.world.hash(), hashes[11]);
  assertRefused(() => replay.seek(21), "out_of_range", /21/);
  replay.dispose();
  assertRefused(() => replay.world.step(), "stale_handle", /disposed/);
});

test("a replay of an earlier simulation says where it parts from its recording", () => {
  const lines = text(record(2).bytes)
    .replace(/"simulation":\d+/, '"simulation":1')
    .replace(/"tick":5,"hash":"\w+"/, '"tick":5,"hash":"0000000000000000"');
  const bytes = new TextEncoder().encode(lines);
  const { status, firstBadTick } = verifyReplay(bytes);
  assert.deepEqual([status, firstBadTick], ["other_simulation", 5]);
  const replay = new ReplayPlayer(bytes);
  assert.equal(replay.partedAt, undefined);
  while (replay.step());
  assert.equal(replay.partedAt, 5);
  replay.dispose();
});

test("a desync has a tick, a body and a field", () => {
  const [a, b] = [record(2), record(3)];
  const difference = new ReplayPlayer(a.bytes).firstDifference(new ReplayPlayer(b.bytes));
  assert.deepEqual([difference.tick, difference.body, difference.name, difference.key], [11, a.ball, "ball", 3n]);
  assert.match(difference.field, /position|velocity/);
  assert.deepEqual(JSON.parse(difference.commandB).value, [3, 0]);
  assert.equal(new ReplayPlayer(a.bytes).firstDifference(new ReplayPlayer(a.bytes)), undefined);

  const forged = text(a.bytes).replace(formatHash(a.hashes[5]), formatHash(a.hashes[5] ^ 1n));
  const { status, firstBadTick } = verifyReplay(forged);
  assert.deepEqual([status, firstBadTick], ["desync", 5]);
  assert.equal(verifyReplay(a.unfinished).status, "incomplete");
});

test("a bad file gets a message", () => {
  const scene = '{"format": "fixstep-scene", "version": 1,\n"bodies": [{"mass": "heavy"}]}';
  assert.throws(() => new ScenePlayer(scene, "level.json"), { name: "FixstepError", message: /^level.json:2:.*mass/ });
  assert.throws(() => new ScenePlayer("[".repeat(100_000)), { name: "FixstepError" });
  assert.throws(() => new ScenePlayer(scene.replace('"heavy"', "1e999")), {
    name: "FixstepError",
    message: /^scene:2:/,
  });
  assert.throws(() => new ScenePlayer('{"a\x01": 1}'), { name: "FixstepError", message: /U\+0001/ });
  assertRefused(() => new ReplayPlayer("{", "game.replay"), "bad_file", /^game.replay/);
  assertRefused(() => World.fromSnapshot(new World().saveSnapshot().slice(0, -1)), "bad_file", /./);
  assertRefused(() => new ScenePlayer({}), "invalid_value", "bytes: must be bytes or text, not an object");
  assert.equal(verifyReplay(Uint8Array.of(255, 0, 1)).status, "unreadable");
});

test("a player says when a keyframe is next", () => {
  const replay = new ReplayPlayer(record(5).bytes);
  const keyframes = [];
  do {
    if (replay.keyframeIsNext) keyframes.push(replay.world.tick + 1);
  } while (replay.step());
  assert.deepEqual(keyframes, [8, 16]);
});
