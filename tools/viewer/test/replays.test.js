import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  assertNear,
  downloadAndVerify,
  fileOf,
  fixstep,
  hashesOf,
  linesOf,
  pageTest,
  record,
  replayOf,
  repository,
  rink,
} from "./support.js";

const markColor = "#f08bd8";

pageTest("a scene plays to the native command's hash, and downloads as a replay", {}, async (viewer) => {
  const scene = join(repository, "examples/scenes/pool.json");
  const { ticks, hash } = fixstep("run", scene);
  await viewer.choose(scene);
  await viewer.setRate(240);
  await viewer.use("Play");
  assert.deepEqual(
    [await viewer.tick(), await viewer.text("#last-tick"), await viewer.hash()],
    [ticks, `${ticks}`, hash],
  );
  assert.equal((await downloadAndVerify(viewer)).name, "pool.replay");
});

pageTest("each of the project's replays matches its recording to the end", {}, async (viewer) => {
  const names = readdirSync(join(repository, "replays")).filter((name) => name.endsWith(".replay"));
  assert.ok(names.length > 0);
  for (const name of names) {
    const replay = fileOf(name, readFileSync(join(repository, "replays", name)));
    await viewer.choose(replay);
    await viewer.press("End");
    assert.deepEqual(
      [name, await viewer.hash(), await viewer.text("#verdict")],
      [name, hashesOf(replay).at(-1), "Matches the recording"],
    );
  }
});

pageTest("play, pause, step and scrub each show the recorded hash", {}, async (viewer) => {
  const replay = record(rink({ ticks: 20_000 }), "long.replay");
  const hashes = hashesOf(replay);
  const assertAt = async (tick) => {
    assert.deepEqual([await viewer.tick(), await viewer.hash()], [tick, hashes[tick]]);
    assert.equal((await viewer.rows("#hash-details")).recorded, hashes[tick]);
  };
  await viewer.choose(replay);
  await assertAt(0);
  await viewer.click("Play");
  await viewer.waitForTick((tick) => tick >= 10);
  await viewer.use("Pause");
  const paused = await viewer.tick();
  await assertAt(paused);
  await viewer.use("Step forward");
  await assertAt(paused + 1);
  await viewer.use("Step back");
  await assertAt(paused);
  for (const tick of [15_000, 129, 128, 19_999, 1]) {
    await viewer.scrubTo(tick);
    await assertAt(tick);
  }
  await viewer.use("To the end");
  await viewer.use("Step forward");
  await assertAt(20_000);
  await viewer.use("To the start");
  await viewer.use("Step back");
  await assertAt(0);
});

function countEngineCalls() {
  const instantiate = WebAssembly.instantiate;
  const counted =
    (call) =>
    (...values) => (++window.engineCalls, call(...values));
  window.engineCalls = 0;
  WebAssembly.instantiate = async (...values) => {
    const exports = Object.entries((await instantiate(...values)).exports);
    return { exports: Object.fromEntries(exports.map(([name, each]) => [name, each.call ? counted(each) : each])) };
  };
}

pageTest(
  "going back in a long replay plays only a little of it again",
  { script: countEngineCalls },
  async (viewer) => {
    const callsTo = async (tick) => {
      await viewer.page.evaluate(() => (window.engineCalls = 0));
      await viewer.scrubTo(tick);
      return viewer.page.evaluate(() => window.engineCalls);
    };
    await viewer.choose(record(rink({ ticks: 20_000 }), "long.replay"));
    await viewer.use("Run in a worker"); // Back to the page's thread, where the calls are counted.
    const wholeWay = await callsTo(20_000);
    for (const tick of [19_999, 9_000, 18_000]) assert.ok((await callsTo(tick)) < wholeWay / 50);
  },
);

pageTest("play stops at the first bad tick, which is marked", {}, async (viewer) => {
  const lines = linesOf(record(rink(), "good.replay"));
  const simulated = lines[37].hash;
  lines[37].hash = lines[90].hash = "0123456789abcdef";
  const replay = replayOf("bad.replay", lines);
  assert.equal(fixstep("verify", replay).replays[0].first_bad_tick, 37);
  await viewer.choose(replay);
  assert.deepEqual(await viewer.verdicts(), ["neutral: Matches up to tick 0 of 120"]);
  await viewer.use("Play");
  assert.deepEqual([await viewer.tick(), await viewer.text("#verdict")], [37, "Out of sync from tick 37"]);
  assert.equal((await viewer.rows("#hash-details"))["at 37"], `recorded 0123456789abcdef, simulated ${simulated}`);
  await viewer.use("To the end");
  await viewer.use("First bad tick: 37");
  assert.equal(await viewer.tick(), 37);
});

pageTest("the last line is checked too, and a cut or foreign replay says what it is", {}, async (viewer) => {
  const lines = linesOf(record(rink(), "good.replay"));
  await viewer.choose(replayOf("end.replay", lines.with(-1, { ...lines.at(-1), end_hash: "0123456789abcdef" })));
  await viewer.use("To the end");
  assert.equal(await viewer.text("#verdict"), "Out of sync from tick 120");

  await viewer.choose(replayOf("cut.replay", lines.slice(0, 51)));
  await viewer.use("To the end");
  assert.deepEqual(await viewer.verdicts(), ["warning: Cut short after tick 50. Matches up to tick 50"]);

  await viewer.choose(replayOf("foreign.replay", lines.with(0, { ...lines[0], simulation: 999 })));
  await viewer.use("To the end");
  assert.deepEqual([await viewer.tick(), await viewer.text("#verdict")], [120, "Not checked"]);
  assert.match(await viewer.text("#hint"), /simulation 999/);

  const earlier = lines.with(0, { ...lines[0], simulation: 1 }).with(37, { ...lines[37], hash: "0123456789abcdef" });
  await viewer.choose(replayOf("earlier.replay", earlier));
  await viewer.use("To the end");
  assert.equal(await viewer.text("#verdict"), "Out of sync from tick 37");
  assert.match(await viewer.text("#hint"), /simulation 1,/);
});

pageTest("two replays open at their first difference, with the body marked", {}, async (viewer) => {
  const a = record(rink(), "a.replay");
  const b = record(rink({ commands: [{ tick: 59, do: "set_velocity", body: "puck", value: [3, 0.25] }] }), "b.replay");
  await viewer.choose([a, b]);
  const { tick, body, field, value_a, value_b } = fixstep("diff", a, b);
  assert.deepEqual([tick, body], [60, "puck"]);
  const rows = await viewer.rows("#difference-details");
  const compared = await viewer.compared();
  assert.deepEqual([await viewer.tick(), rows.body, compared[field].map(JSON.parse)], [tick, body, [value_a, value_b]]);
  assert.match(compared.command[1], /set_velocity/);
  assert.ok(await viewer.isOnScreen("#body-details"), "the body's panel is above the fold");
  assert.equal((await viewer.rows("#hash-details"))["B: recorded"], hashesOf(b)[60]);
  assert.equal(await viewer.text("#body-name"), "puck");
  assertNear((await viewer.body("puck")).position, [-1, 0], 1e-6);
  const marked = await viewer.countColor(markColor, await viewer.pixel([-1, 0]), 75);
  assert.ok(marked > 1000);
  assert.equal(await viewer.countColor(markColor, await viewer.pixel([-5, 3]), 75), 0);

  await viewer.use("Play");
  assert.deepEqual(
    [await viewer.hash(), (await viewer.rows("#hash-details"))["B: recorded"]],
    [hashesOf(a)[120], hashesOf(b)[120]],
  );
  await viewer.page.locator(".mark.difference").click();
  await viewer.idle();
  assert.equal(await viewer.tick(), 60);

  await viewer.choose({ ...a, name: "copy.replay" }, "Compare with…");
  assert.equal((await viewer.verdicts())[0], "neutral: A and B record the same game");

  const forged = linesOf(a).with(20, { tick: 20, hash: "0123456789abcdef" });
  await viewer.choose(replayOf("forged.replay", forged), "Compare with…");
  assert.deepEqual(
    [await viewer.tick(), (await viewer.rows("#hash-details"))["B: recorded"]],
    [20, "0123456789abcdef"],
  );
  assert.equal((await viewer.rows("#difference-details")).body, undefined, "the files hold too little to name one");
});

pageTest("a compressed replay opens under any name, and is the same game as the plain one", {}, async (viewer) => {
  const [plain, packed] = ["a.replay", "a.replay.zst"].map((name) => record(rink(), name));
  assert.equal(packed.buffer.toString("hex", 0, 4), "28b52ffd");
  await viewer.choose({ ...packed, name: "download" });
  await viewer.use("To the end");
  assert.deepEqual(
    [await viewer.hash(), await viewer.verdicts()],
    [hashesOf(plain)[120], ["good: Matches the recording"]],
  );
  await viewer.choose(plain, "Compare with…");
  assert.equal((await viewer.verdicts())[0], "neutral: A and B record the same game");
});
