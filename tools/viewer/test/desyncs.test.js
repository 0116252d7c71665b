import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { field, init, Recorder, saveState, World } from "fixstep";
import * as support from "./support.js";
import { fileOf, fixstep, folder, linesOf, pageTest, record, replayOf, rink, sceneOf, snapshotOf } from "./support.js";

const markColor = "#f08bd8";
const push = (tick, value) => ({ tick, do: "set_velocity", body: "puck", value });

pageTest("the files of a real match show its desync: all together, or the snapshots alone", {}, async (viewer, t) => {
  const scene = join(support.repository, "examples/scenes/carrom.json");
  const server = support.start(t, "serve", scene, "--players", 1, "--port", 0, "--ticks", 120, "--timeout", 120);
  const { port } = await server.next("listening");
  support.start(t, "join", `127.0.0.1:${port}`, "--corrupt-at", 60);
  const { tick, body, field, expected, actual, host_dump, player_dump } = await server.next("desync");
  await server.closed;
  const files = readdirSync(join(folder, "matches"))
    .filter((name) => name.startsWith("match-1."))
    .map((name) => support.readBack(`matches/${name}`));
  const dumps = [host_dump, player_dump].map(support.readBack);
  const title = `Seat 0 out of sync at tick ${tick}`;

  async function assertShown() {
    assert.deepEqual([await viewer.tick(), (await viewer.verdicts())[0]], [tick, `bad: ${title}`]);
    assert.deepEqual((await viewer.compared())[field].map(JSON.parse), [expected, actual]);
    assert.equal(await viewer.text("#body-name"), body);
    const rows = await viewer.rows("#body-details");
    assert.deepEqual([rows[field], rows["in player"]].map(Number), [expected, actual]);
    const at = await viewer.pixel(rows.position.split(", ").map(Number));
    assert.ok((await viewer.countColor(markColor, at, 40)) > 150, "the body is ringed");
  }
  await viewer.choose(files);
  await assertShown();
  await viewer.use("To the end");
  assert.deepEqual(await viewer.verdicts(), [`bad: ${title}`, "neutral: The replay: Matches the recording"]);
  await viewer.page.locator(".mark", { hasText: title }).click();
  await viewer.idle();
  await assertShown();

  await viewer.choose(dumps);
  await assertShown();
  await viewer.choose(files.filter(({ name }) => name.includes(".replay")));
  assert.match(await viewer.text("#hint"), /open its \.snap files with it/);
  await viewer.choose(dumps[1], "Compare with…");
  await assertShown();
  await viewer.use("To the end");
  await viewer.choose(files, "Compare with…");
  await assertShown();
  await viewer.choose({ ...dumps[1], name: dumps[1].name.replace("match-1", "match-2") }, "Compare with…");
  assert.match(await viewer.text("#message-text"), /^Those are files of match-1 and of match-2\./);
});

pageTest("each of a match's desyncs can be chosen, and shows the game's own fields", {}, async (viewer) => {
  const layout = field.record({
    round: field.int,
    units: field.list(field.record({ hp: field.int, name: field.text })),
  });
  const army = (hurt) => {
    const units = Array.from({ length: 500 }, (_, i) => ({ hp: i === hurt ? 40 : 55, name: "<u>orc" }));
    return saveState(layout, { round: 3, units });
  };
  const desync = (seat, tick, ...states) =>
    ["host", "player"].flatMap((side, i) => {
      const stem = `match-1.seat-${seat}.tick-${tick}.${side}`;
      return [snapshotOf(rink(), `${stem}.snap`, tick), fileOf(`${stem}.state`, states[i])];
    });
  const files = [...desync(0, 90, [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 255]), ...desync(1, 30, army(), army(417))];
  const differing = () => viewer.page.locator("#game-fields .differs > *").allTextContents();

  for (const more of [[record(rink(), "match-1.replay")], []]) {
    await viewer.choose([...files, ...more]);
    assert.deepEqual([await viewer.tick(), await differing()], [30, ["units[417].hp", "55", "40"]]);
    assert.match(await viewer.text("#difference-reason"), /worlds agree, but the game's own state differs/);
    assert.match(await viewer.text("#game-fields"), /round33units\[0\]\.hp5555units\[0\]\.name"<u>orc"/);
    await viewer.page.locator("#differences button").last().click();
    await viewer.idle();
    assert.deepEqual([await viewer.tick(), await differing()], [90, ["byte 4", "05 06", "05 ff"]]);
    await viewer.page.locator("#differences button").first().click();
    await viewer.idle();
    assert.equal(await viewer.tick(), 30);
  }
});

pageTest("a replay of inputs alone says what it needs, and does not hide its match's desync", {}, async (viewer) => {
  await init();
  const recorder = new Recorder(new World(), { inputsOnly: true });
  const replay = fileOf("match-2.replay", recorder.finish());
  await viewer.choose(replay);
  assert.match(await viewer.text("#message-text"), /^match-2\.replay holds only a match's inputs/);
  const scenes = { host: rink(), player: rink({ commands: [push(4, [0, 0])] }) };
  const dumps = Object.entries(scenes).map(([side, scene]) =>
    snapshotOf(scene, `match-2.seat-1.tick-5.${side}.snap`, 5),
  );
  await viewer.choose([replay, ...dumps]);
  assert.deepEqual(await viewer.verdicts(), ["bad: Seat 1 out of sync at tick 5"]);
  assert.match(await viewer.text("#hint"), /needs the game's code/);
});

pageTest("one snapshot opens, and two are compared", {}, async (viewer) => {
  const a = snapshotOf(rink(), "a.bin", 40);
  await viewer.choose(a);
  assert.deepEqual([await viewer.tick(), await viewer.hash()], [40, fixstep("inspect", a).hash]);
  await viewer.choose(snapshotOf(rink({ commands: [push(39, [3, 1])] }), "b.bin", 40), "Compare with…");
  assert.deepEqual(await viewer.verdicts(), ["bad: A and B differ at tick 40"]);
  assert.deepEqual((await viewer.compared()).velocity.map(JSON.parse), [
    [3, 0],
    [3, 1],
  ]);
});

pageTest("a command that is edited in a copy puts B out of sync, and the number is picked out", {}, async (viewer) => {
  const points = Array.from({ length: 200 }, (_, i) => [i / 8, 5 + (i % 3)]);
  const fence = { tick: 30, do: "add_body", body: { name: "fence", type: "static", shape: { type: "chain", points } } };
  const a = record(rink({ commands: [fence] }), "a.replay");
  const b = fileOf("b.replay", a.buffer.toString().replace("[18.125,", "[18.1875,"));
  assert.equal(fixstep("verify", b).replays[0].first_bad_tick, 31);
  await viewer.choose([a, b]);
  assert.deepEqual(await viewer.verdicts(), [
    "bad: A and B differ from tick 31",
    "neutral: A: Matches up to tick 31 of 120",
    "bad: B: Out of sync from tick 31",
  ]);
  assert.ok((await viewer.marks()).includes("B: First bad tick: 31"));
  assert.deepEqual((await viewer.compared("mark")).command, ["18.125", "18.1875"]);
  assert.ok(await viewer.isOnScreen(".compared mark >> nth=-1"));
  assert.ok(await viewer.isOnScreen("#body-details"));
});

pageTest("a B that is longer than A plays to its own end, and is checked there", {}, async (viewer) => {
  const lines = linesOf(record(rink({ ticks: 200, commands: [push(150, [3, 1])] }), "long.replay"));
  const b = replayOf("b.replay", lines.with(151, { ...lines[151], commands: undefined }));
  await viewer.choose([record(rink(), "a.replay"), b]);
  assert.deepEqual([await viewer.tick(), await viewer.hash()], [121, lines[121].hash]);
  assert.equal(await viewer.text("#hint"), "A ends at tick 120. This is B alone.");
  await viewer.use("Play");
  assert.deepEqual([await viewer.tick(), (await viewer.verdicts())[2]], [151, "bad: B: Out of sync from tick 151"]);
  for (const tick of [200, 60, 120, 140]) {
    await viewer.typeTick(tick);
    assert.equal(await viewer.hash(), fixstep("inspect", b, "--tick", String(tick)).hash);
  }
  await viewer.typeTick(110);
  await viewer.use("Play");
  assert.equal(await viewer.tick(), 121);
});

pageTest("a snapshot that is added keeps the replay that it is compared with", {}, async (viewer) => {
  await viewer.choose([snapshotOf(rink(), "a.snap", 40), record(rink(), "a.replay")]);
  await viewer.choose(snapshotOf(rink({ commands: [push(50, [3, 1])] }), "b.snap", 70), "Compare with…");
  assert.deepEqual(await viewer.verdicts(), [
    "neutral: A and B are the same",
    "bad: A and B differ at tick 70",
    "neutral: The replay: Matches up to tick 70 of 120",
  ]);
});

pageTest("a replay with a damaged keyframe is not green, though all its hashes are right", {}, async (viewer) => {
  const keyed = (commands) => linesOf(record(rink({ commands }), "keyed.replay", "--keyframes", "20"));
  const [lines, others] = [keyed([]), keyed([push(5, [1, 1])])];
  const flipped = Buffer.from(lines[40].snapshot, "base64").map((byte, at) => byte ^ (at === 75));
  const cases = [
    [others[40].snapshot, /does not have the recorded hash/],
    [flipped.toString("base64"), /checksum/],
  ];
  for (const [snapshot, reason] of cases) {
    await viewer.choose(replayOf("bad.replay", lines.with(40, { ...lines[40], snapshot })));
    await viewer.use("Play");
    assert.deepEqual([await viewer.tick(), await viewer.marks()], [40, ["Damaged keyframe: 40"]]);
    await viewer.use("To the end");
    assert.deepEqual(await viewer.verdicts(), ["bad: The keyframe of tick 40 is damaged"]);
    assert.match((await viewer.rows("#hash-details"))["at 40"], reason);
    assert.equal(await viewer.hash(), lines[120].hash);
  }
});

pageTest("where a keyframe is not what the commands give, the keyframe is shown", {}, async (viewer) => {
  const lines = linesOf(record(rink({ commands: [push(24, [3, 1])] }), "whole.replay", "--keyframes", "10"));
  const replay = replayOf("lost.replay", lines.with(25, { ...lines[25], commands: undefined }));
  await viewer.choose(replay);
  await viewer.typeTick(27);
  assert.equal((await viewer.rows("#hash-details")).shown, "a simulation, not the recorded state");
  for (const tick of [27, 30, 95, 31, 29]) {
    await viewer.typeTick(tick);
    const { hash, bodies } = fixstep("inspect", replay, "--tick", String(tick));
    assert.deepEqual([await viewer.hash(), (await viewer.body("puck")).position], [hash, bodies[2].position]);
  }
  assert.deepEqual(await viewer.verdicts(), ["bad: Out of sync from tick 25"]);
  await viewer.page.locator("#differences button").click();
  await viewer.idle();
  assert.deepEqual([await viewer.tick(), (await viewer.rows("#hash-details")).shown], [30, "the recorded state"]);
  assert.deepEqual((await viewer.compared()).velocity.map(JSON.parse), [
    [3, 1],
    [3, 0],
  ]);
});

pageTest("a particle that differs is ringed, and drawn where the other side has it", {}, async (viewer) => {
  const beads = (name, commands) => {
    const particles = [-4, -2, 0, 2, 4].map((x) => ({ position: [x, x / 2] }));
    return record(sceneOf("beads.json", { particle_systems: [{ name: "beads", particles }], commands }), name);
  };
  const shove = { tick: 9, do: "set_particle", system: "beads", particle: 3, value: { velocity: [0, -1] } };
  await viewer.choose([beads("a.replay", []), beads("b.replay", [shove])]);
  const { pixel } = await viewer.view();
  const marked = (point, radius) => viewer.countColor(markColor, pixel(point), radius);
  assert.ok((await marked([2, 1], 14)) > 60);
  assert.equal(await marked([-2, -1], 30), 0);
  await viewer.typeTick(129);
  assert.ok((await marked([2, -1], 10)) > 10);
});

pageTest("a typed name follows whatever body has it, and a wrong one is told so", {}, async (viewer) => {
  const puck = { name: "puck", position: [1, 2], vertical_velocity: 1.5, shape: { type: "circle", radius: 0.5 } };
  const commands = [
    { tick: 10, do: "remove_body", body: "puck" },
    { tick: 20, do: "add_body", body: puck },
    { tick: 50, do: "add_body", body: { ...puck, name: "late", position: [4, 2] } },
  ];
  await viewer.choose(rink({ commands }));
  const type = async (name) => {
    await viewer.page.getByRole("searchbox").fill(name);
    await viewer.idle();
    return viewer.text("#body-note");
  };
  const shown = async (tick) => {
    await viewer.scrubTo(tick);
    const { position, vertical_velocity } = await viewer.rows("#body-details");
    return [position, vertical_velocity];
  };
  assert.equal(await type("Puk"), "No body has this name at this tick.");
  assert.equal(await type("PUCK"), "No body has this name at this tick. There is puck.");
  assert.equal(await type("puck"), "");
  assert.deepEqual(
    [await shown(15), await shown(30), await shown(0)],
    [
      [undefined, undefined],
      ["1, 2", "1.5"],
      ["-4, 0", "0"],
    ],
  );
  await type("late");
  assert.deepEqual(await shown(60), ["4, 2", "1.5"]);
});

pageTest("a tick can be typed, and one that is not there is refused", {}, async (viewer) => {
  await viewer.choose(record(rink({ ticks: 2000 }), "a.replay"));
  await viewer.typeTick("1,500");
  for (const text of ["2001", "soon", "-3", "1.5"]) {
    await viewer.typeTick(text);
    assert.equal(await viewer.text("#message-text"), `There is no tick "${text}". The timeline runs from 0 to 2000.`);
    assert.equal(await viewer.tick(), 1500);
  }
});
