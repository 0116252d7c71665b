import assert from "node:assert/strict";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileOf, folder, hashesOf, linesOf, pageTest, record, replayOf, rink, sceneOf, snapshotOf } from "./support.js";

function badFiles() {
  const replay = record(rink(), "good.replay");
  const huge = join(folder, "huge.replay");
  writeFileSync(huge, "");
  truncateSync(huge, 129 * 2 ** 20);
  const snapshot = snapshotOf(rink(), "good.snap", 50);
  const foreign = snapshotOf(rink({ commands: [{ tick: 1, do: "remove_body", body: "post" }] }), "m.host.snap", 50);
  return [
    [fileOf("empty.json", ""), /^empty\.json is empty/],
    [huge, /^huge\.replay is 129 MiB, and the viewer opens up to 128/],
    [
      fileOf("photo.png", [0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0]),
      /^photo\.png is not a Fixstep scene, replay or snapshot/,
    ],
    [fileOf("cut.snap", snapshot.buffer.subarray(0, 90)), /^cut\.snap: /],
    [fileOf("m.host.state", "hp"), /^m\.host\.state is a game's own state\. Open it with its \.snap/],
    [[snapshot, snapshot, snapshot], /^That is 3 snapshots/],
    [[replay, foreign], /^m\.host\.snap is not from the match in good\.replay/],
    [
      [replay, snapshotOf(rink(), "late.snap", 500)],
      /^late\.snap is of tick 500, and good\.replay holds ticks 0 to 120/,
    ],
    [[replay, replay, snapshot], /one match's files at a time/],
    [fileOf("package.json", '{"name": "game"}'), /^package\.json.*format/],
    [fileOf("cut.json", rink().buffer.subarray(0, 100)), /^cut\.json:1:/],
    [sceneOf("typo.json", { bodies: [{ positon: [0, 0] }] }), /^typo\.json:1:.*positon.*position/],
    [replayOf("torn.replay", linesOf(replay).with(7, { tick: 7, hash: "oops" })), /^torn\.replay:8:.*hash/],
    [[replay, rink()], /^rink\.json is a scene\. Only replays and snapshots/],
    [[replay, fileOf("junk.replay", "junk\n")], /^junk\.replay/],
    [[replay, replay, replay], /^That is 3 replays/],
  ];
}

for (const inWorker of [false, true]) {
  pageTest(
    `a bad file gets its cause and leaves what was open${inWorker ? ", in a worker" : ""}`,
    {},
    async (viewer) => {
      const replay = record(rink(), "open.replay");
      await viewer.choose(replay);
      if (inWorker) await viewer.use("Run in a worker");
      let tick = 0;
      for (const [files, cause] of badFiles()) {
        await viewer.choose(files);
        assert.match(await viewer.page.getByRole("alert").textContent(), cause);
        await viewer.press(".");
        assert.deepEqual(
          [await viewer.text("#headline"), await viewer.hash()],
          ["open.replay", hashesOf(replay)[++tick]],
        );
      }
      await viewer.use("Dismiss");
      assert.equal(await viewer.page.getByRole("alert").count(), 0);
    },
  );
}

pageTest("a command that the world refuses stops a scene with a message", {}, async (viewer) => {
  await viewer.choose(rink({ commands: [{ tick: 5, do: "add_body", body: { name: "puck" } }] }));
  await viewer.use("Play");
  assert.match(await viewer.page.getByRole("alert").textContent(), /puck/);
});

pageTest("files with a byte-order mark or in UTF-16 open", {}, async (viewer) => {
  const name = "шайба 🏒";
  const replay = record(rink({ name }), "plain.replay");
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(text, "utf16le"),
    (text) => Buffer.from(text, "utf16le").swap16(),
  ];
  for (const [number, encode] of encodings.entries()) {
    for (const { buffer } of [rink({ name }), replay]) {
      await viewer.choose(fileOf(`${number}.txt`, encode(`\ufeff${buffer}`)));
      assert.deepEqual([await viewer.text("#headline"), await viewer.tick()], [`${number}.txt`, 0]);
      await viewer.press("End");
      assert.equal(await viewer.hash(), hashesOf(replay)[120]);
      assert.equal((await viewer.body(name)).mass, "2.5");
    }
  }
});

pageTest("markup in the names of bodies and files stays text", {}, async (viewer) => {
  const name = '<img src="x"><u>puck</u>&amp;';
  const a = { ...record(rink({ name }), "a.replay"), name: "<u>a.replay" };
  const b = record(rink({ name, commands: [{ tick: 3, do: "set_velocity", body: name, value: [0, 1] }] }), "b.replay");
  await viewer.choose([a, b]);
  await viewer.choose(fileOf("<u>empty.json", ""));
  const rows = await viewer.rows("#difference-details");
  assert.deepEqual(
    [
      await viewer.text("#body-name"),
      rows.body,
      rows.A,
      await viewer.text("#headline"),
      await viewer.text("#message-text"),
    ],
    [name, name, "<u>a.replay", "<u>a.replay against b.replay", "<u>empty.json is empty."],
  );
  assert.equal(await viewer.page.locator('u, img[src="x"]').count(), 0);
});

pageTest("a dropped file opens, and plays at once", { reducedMotion: "no-preference" }, async (viewer) => {
  const replay = record(rink({ ticks: 30 }), "dropped.replay");
  const session = await viewer.page.context().newCDPSession(viewer.page);
  const data = { items: [], files: [join(folder, replay.name)], dragOperationsMask: 1 };
  const drag = (type) => session.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  await drag("dragEnter");
  await drag("dragOver");
  await viewer.page.locator("#drop-zone").waitFor();
  await drag("drop");
  await viewer.waitForText("#hash", hashesOf(replay)[30]);
  assert.ok(await viewer.page.locator("#drop-zone").isHidden());
});
