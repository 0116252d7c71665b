import assert from "node:assert/strict";
import { assertNear, commandsOf, downloadAndVerify, hashesOf, pageTest } from "./support.js";

const fullPower = 190;

pageTest("pool: the aiming line shows where the shot goes, and a miss passes the turn", {}, async (viewer) => {
  assert.equal(await viewer.text("#headline"), "Player 1 to break");
  const { pixel } = await viewer.view();
  const lineAt = async (point) => (await viewer.countColor("#ffffff", pixel(point), 8)) > 0;
  // The ball's center comes no nearer the cushion than its radius, 0.033, so it turns at y = 0.527.
  const bounce = [-0.033, 0.527];
  assert.ok(!(await lineAt([-0.36, 0.2])));
  await viewer.aim("cue ball", [-0.36, 0.2], 12 + 0.2 * 140);
  assert.deepEqual([await lineAt([-0.36, 0.2]), await lineAt([-0.36, -0.2])], [true, false]);
  assert.ok((await viewer.countColor("#ffffff", pixel(bounce), 16)) > 30);
  await viewer.press("Escape");
  await viewer.release();
  assert.deepEqual([await lineAt([-0.36, 0.2]), await viewer.tick()], [false, 0]);

  await viewer.flick("cue ball", [0, 0], 22);
  assert.equal(await viewer.text("#headline"), "Player 2 to shoot");
  const [
    {
      value: [speed],
    },
  ] = commandsOf(await downloadAndVerify(viewer));
  assertNear((await viewer.body("cue ball")).position, [-0.56 + speed ** 2 / (2 * 0.32), 0], 0.03);
});

pageTest("pool: a scratch puts the cue ball back on its spot", {}, async (viewer) => {
  await viewer.flick("cue ball", [-1.13, 0.57], 70);
  assert.equal(await viewer.text("#headline"), "Scratch. Player 2 to shoot");
  const { position, state } = await viewer.body("cue ball");
  assert.deepEqual([position, state], [[-0.56, 0], "asleep"]);
  const replay = await downloadAndVerify(viewer);

  await viewer.choose(replay);
  assert.ok((await viewer.countColor("#1f9468")) > 10_000, "its replay is shown on the felt");
});

pageTest("Chapayev: a clean take scores and earns another flick, and a miss does not", {}, async (viewer) => {
  await viewer.click("Chapayev");
  await viewer.waitForText("#headline", "White to flick");
  await viewer.flick("white d", [-0.5, 3.5], 22 + 0.75 * 140);
  assert.deepEqual([await viewer.scores(), await viewer.text("#headline")], [[8, 7], "White flicks again"]);
  assert.equal((await viewer.body("black d")).state, "disabled");

  const tick = await viewer.tick();
  await viewer.flick("black a", [0, 0], 100);
  assert.equal(await viewer.tick(), tick, "it is not Black's turn");
  await viewer.use("Fit");
  await viewer.flick("white a", [-9, -3.5], 80);
  assert.deepEqual([await viewer.scores(), await viewer.text("#headline")], [[7, 7], "Black to flick"]);
  await downloadAndVerify(viewer);
});

pageTest(
  "a flick can be made with the keys, and one made in the past replaces the rest",
  { demo: "chapayev" },
  async (viewer) => {
    await viewer.press("n", "ArrowDown", "ArrowDown", "Enter");
    assert.notDeepEqual((await viewer.body("white a")).position, [-3.5, -3.5]);
    await viewer.scrubTo(10);
    assert.equal(await viewer.text("#verdict"), "Matches the first time through");
    await viewer.use("To the start");
    assert.equal(await viewer.text("#headline"), "White to flick");
    await viewer.page.locator("canvas").focus();
    await viewer.press("n", "n", "ArrowDown", "ArrowDown", "Enter");
    assert.deepEqual((await viewer.body("white a")).position, [-3.5, -3.5]);
    const flicks = commandsOf(await downloadAndVerify(viewer));
    assert.equal(flicks.length, 1);
    assertNear(
      flicks[0].value,
      [2.5, 3.5].map((part) => (part * 0.4 * 15) / Math.hypot(2.5, 3.5)),
      1e-6,
    );
  },
);

pageTest("crowd: a squad follows its flag", { demo: "crowd" }, async (viewer) => {
  assert.deepEqual(await viewer.scores(), [0, 0]);
  await viewer.drag([20, -6], [-20, -8]);
  await viewer.page.mouse.up();
  await viewer.page
    .locator(".score b")
    .first()
    .filter({ hasText: /^(1[5-9]|2\d)\d$/ })
    .waitFor();
  await viewer.use("Pause");
  assertNear((await viewer.body("coral 126")).position, [-20, -8], 10);
  await downloadAndVerify(viewer);
});

pageTest("stack: it stands and sleeps until a cannonball knocks it down", { demo: "stack" }, async (viewer) => {
  await viewer.use("Play");
  assert.deepEqual([await viewer.scores(), (await viewer.body("crate 55")).state], [[67, 0], "asleep"]);
  await viewer.aim("cannonball 1", [8, 6], fullPower);
  await viewer.page.mouse.up();
  await viewer.page
    .locator(".score b")
    .first()
    .filter({ hasText: /^[1-4]?\d$/ })
    .waitFor();
  await viewer.page.getByRole("searchbox").fill("cannonball 2");
  await viewer.waitForText("#body-details", /awake|asleep/);
  await viewer.use("Pause");
  assertNear((await viewer.body("cannonball 2")).position, [-12, 3.05], 0.05);
  await downloadAndVerify(viewer);
});

pageTest("character: it climbs steps, stops at a wall and jumps over a pier", { demo: "character" }, async (viewer) => {
  const { page } = viewer;
  const waitForHero = (x, y) =>
    page.waitForFunction(
      ([x, y]) => {
        const row = [...document.querySelectorAll("#body-details dt")].find((term) => term.textContent === "position");
        const [atX, atY] = row.nextElementSibling.textContent.split(", ");
        return Math.abs(atX - x) < 0.001 && Math.abs(atY - y) < 0.001;
      },
      [x, y],
    );
  await viewer.body("hero");
  // The hero is 0.9 by 1.5. The wall is at x = -14 and the top step at y = 1.2.
  await page.keyboard.down("ArrowLeft");
  await waitForHero(-13.55, 1.95);
  await page.keyboard.up("ArrowLeft");
  assert.deepEqual(await viewer.scores(), [7]);

  // The pier is at x = 9.6, on a terrace at y = 1.4.
  await page.getByRole("button", { name: "Walk right" }).hover();
  await page.mouse.down();
  await waitForHero(9.15, 2.15);
  await page.keyboard.press("ArrowUp");
  await page.waitForFunction(() => /position1[0-3]\./.test(document.getElementById("body-details").textContent));
  await page.mouse.up();
  await viewer.use("Pause");
  await downloadAndVerify(viewer);
});

pageTest("a demo's world takes up the slider's tick rate", { demo: "chapayev" }, async (viewer) => {
  await viewer.setRate(10);
  await viewer.press("n");
  await viewer.page.locator("canvas").focus();
  await viewer.press("ArrowDown", "ArrowDown", "Enter");
  // A flick of 6 against a drag of 6 takes a second, and then the demo waits one more.
  assertNear(await viewer.tick(), 20, 2);
  assert.equal(commandsOf(await downloadAndVerify(viewer))[0].value.tick_rate, 10);
});

pageTest("a game moves into a worker and back, and keeps its hashes", { demo: "chapayev" }, async (viewer) => {
  const { page } = viewer;
  const shown = async () => [
    await viewer.tick(),
    await viewer.hash(),
    await viewer.text("#headline"),
    await viewer.scores(),
  ];
  const flick = async () => {
    await page.locator("canvas").focus();
    await viewer.press("n", "ArrowDown", "ArrowDown", "Enter");
  };
  await flick();
  const first = await downloadAndVerify(viewer);
  const before = await shown();
  assert.equal(page.workers().length, 0);
  await viewer.use("Run in a worker");
  assert.deepEqual([page.workers().length, await shown()], [1, before]);
  assert.equal(await viewer.text("#verdict"), "Matches the first time through");

  await flick();
  assert.equal(await viewer.text("#headline"), "White to flick");
  const second = await downloadAndVerify(viewer);
  assert.deepEqual(hashesOf(second).slice(0, before[0] + 1), hashesOf(first).slice(0, -1));

  await viewer.scrubTo(30);
  const closed = page.workers()[0].waitForEvent("close");
  await viewer.use("Run in a worker");
  await closed;
  assert.equal(await viewer.hash(), hashesOf(second)[30]);
  await viewer.use("To the end");
  assert.deepEqual(
    [await viewer.hash(), await viewer.text("#verdict")],
    [hashesOf(second).at(-1), "Matches the first time through"],
  );
});
