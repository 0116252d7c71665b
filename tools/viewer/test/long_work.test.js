// Progress, cancelling, and what is measured along the way.
import assert from "node:assert/strict";
import { assertNear, hashesOf, pageTest, record, rink, sceneOf } from "./support.js";

/** Lets a test keep every worker from hearing the page, so that work in it lasts for as long as the test likes. */
function makeWorkersStallable() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message.path?.[0] !== window.stall) postMessage.call(this, message, ...rest);
  };
}

pageTest(
  "replays are compared in a worker, which can be cancelled",
  { script: makeWorkersStallable },
  async (viewer) => {
    const { page } = viewer;
    const files = ["a.replay", "b.replay"].map((name) => record(rink(), name));
    await viewer.choose(files[0]);
    await page.evaluate(() => (window.stall = "open"));
    const started = page.waitForEvent("worker");
    await page.locator("#open-files").setInputFiles(files.map((file) => ({ ...file, mimeType: "text/plain" })));
    const closed = (await started).waitForEvent("close");
    await page.getByRole("progressbar").waitFor();
    await viewer.use("Cancel");
    await closed;
    await viewer.press(".");
    assert.deepEqual([await viewer.text("#headline"), await viewer.tick()], ["a.replay", 1]);
    assert.deepEqual([await page.getByRole("progressbar").count(), await page.getByRole("alert").count()], [0, 0]);

    await page.evaluate(() => (window.stall = "nothing"));
    await viewer.choose(files);
    assert.deepEqual([page.workers().length, await page.locator("#worker").isChecked()], [1, true]);
  },
);

/** Makes each slice of time end at once, so that long work takes a turn of the event loop for each tick. */
function hurryTheClock() {
  const now = performance.now.bind(performance);
  let extra = 0;
  performance.now = () => now() + (window.hurry ? (extra += 100) : extra);
}

pageTest(
  "seeking, plotting and recording show progress, and stop when cancelled",
  { script: hurryTheClock },
  async (viewer) => {
    const { page } = viewer;
    await viewer.choose(rink({ ticks: 100_000 }));
    await viewer.scrubTo(50_000);
    await page.evaluate(() => (window.hurry = true));
    const starts = {
      "Playing to tick 100000": () => viewer.click("To the end"),
      Recording: () => viewer.click("Download replay"),
      Plotting: () => page.getByText("Plots", { exact: true }).click(),
    };
    for (const [label, start] of Object.entries(starts)) {
      await start();
      await page.getByRole("progressbar", { name: label }).waitFor();
      await page.waitForFunction(() => document.querySelector("progress").value > 0);
      await viewer.use("Cancel");
      assertNear(await viewer.tick(), 55_000, 5000);
    }
    assert.equal(await page.getByRole("alert").count(), 0);
  },
);

pageTest("a move between threads shows progress, and can be cancelled", { script: hurryTheClock }, async (viewer) => {
  const replay = record(rink({ ticks: 50_000 }), "long.replay");
  await viewer.choose(replay);
  await viewer.use("To the end");
  await viewer.page.evaluate(() => (window.hurry = true));
  await viewer.click("Run in a worker");
  await viewer.page.getByRole("progressbar", { name: "Moving to the page" }).waitFor();
  await viewer.press("Escape", ",");
  assert.deepEqual(
    [await viewer.page.locator("#worker").isChecked(), await viewer.hash()],
    [true, hashesOf(replay)[49_999]],
  );
});

pageTest("the plots show a falling body's speed, and an energy that stays the same", {}, async (viewer) => {
  // Its center of mass is 1 above its origin, and the square of its radius of gyration is (4 + 4) / 12.
  const shape = { type: "box", width: 2, height: 2, offset: [0, 1] };
  const crate = { name: "crate", position: [0, 49], mass: 2, angular_velocity: 3, shape };
  await viewer.choose(sceneOf("fall.json", { world: { gravity: [0, -10] }, bodies: [crate], run: { ticks: 120 } }));
  await viewer.page.getByText("Plots", { exact: true }).click();
  await viewer.body("crate");
  const spinning = (2 * (8 / 12) * 3 ** 2) / 2;
  for (const seconds of [0, 1, 2]) {
    await viewer.scrubTo(60 * seconds);
    const values = (await viewer.page.locator("#plots output").allTextContents()).map(Number);
    assertNear(values, [10 * seconds, 2 * 10 * 50 + spinning, (10 * seconds) ** 2 + spinning], 0.6);
  }
  assert.equal(await viewer.text("#speed-plot .range"), "0 to 20");
  assert.match(
    await viewer.page.locator("#speed-plot .first >> nth=-1").getAttribute("d"),
    /^M0\.00 97\.00L.*L50\.00 50\.00L.*L100\.00 3\.00$/,
  );
});

pageTest("the profile times each stage, and counts the work", { demo: "crowd" }, async (viewer) => {
  await viewer.page.getByText("Profile", { exact: true }).click();
  await viewer.idle();
  await viewer.press(...".".repeat(50));
  assert.match(await viewer.text("#profile-note"), /µs a step: the mean of 50\./);
  const [stages, work] = [await viewer.rows("#stages"), await viewer.rows("#work")];
  assert.ok(Number(stages.crowd) > 0 && "continuous collision" in stages);
  assert.ok(Number(work["awake bodies"]) >= 480);
});
