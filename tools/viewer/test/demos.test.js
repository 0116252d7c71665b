import assert from "node:assert/strict";
import { assertNear, commandsOf, downloadAndVerify, fixstep, hashesOf, pageTest, rink } from "./support.js";

pageTest("Chapayev: a clean take scores and earns another flick, and a miss does not", {}, async (viewer) => {
  await viewer.click("Chapayev");
  await viewer.waitForText("#headline", "White to flick");
  await viewer.use("vs computer");
  await viewer.flick("white d", [-0.5, 3.5], 0.75);
  assert.deepEqual([await viewer.scores(), await viewer.text("#headline")], [[8, 7], "White flicks again"]);
  assert.equal((await viewer.body("black d")).state, "disabled");

  const tick = await viewer.tick();
  await viewer.flick("black a", [0, 0], 0.6);
  assert.equal(await viewer.tick(), tick, "it is not Black's turn");
  await viewer.use("Fit");
  await viewer.flick("white a", [-9, -3.5], 0.4);
  assert.deepEqual([await viewer.scores(), await viewer.text("#headline")], [[7, 7], "Black to flick"]);
  await downloadAndVerify(viewer);
});

pageTest(
  "a flick can be made with the keys, and one made in the past replaces the rest, if the user agrees",
  { demo: "chapayev" },
  async (viewer) => {
    await viewer.use("vs computer");
    await viewer.press("n", "ArrowDown", "ArrowDown", "Enter");
    assert.notDeepEqual((await viewer.body("white a")).position, [-3.5, -3.5]);
    await viewer.scrubTo(10);
    assert.equal(await viewer.text("#verdict"), "Matches the first time through");
    await viewer.use("To the start");
    assert.equal(await viewer.text("#headline"), "White to flick");
    const lastTick = await viewer.text("#last-tick");
    await viewer.press("n", "n", "Enter");
    assert.match(await viewer.text("#question"), new RegExp(`The ${lastTick} ticks that came after are lost`));
    await viewer.use("Keep it");
    assert.deepEqual([await viewer.tick(), await viewer.text("#last-tick")], [0, lastTick]);
    await viewer.press("n", "n", "ArrowDown", "ArrowDown", "Enter");
    await viewer.click("Play from here");
    await viewer.waitForText("#headline", "Black to flick");
    await viewer.idle();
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

pageTest("Chapayev: the computer answers", { demo: "chapayev" }, async (viewer) => {
  await viewer.flick("white a", [-3.5, 0], 0.1);
  await viewer.page.getByRole("button", { name: "Turn 2" }).waitFor();
  await viewer.use("Pause");
  const [, { body, value }] = commandsOf(await downloadAndVerify(viewer));
  assert.ok(body[0] >= 8 && value[1] < 0, "one of Black's, toward White");
});

pageTest("crowd: the line holds, and every unit arrives", { demo: "crowd" }, async (viewer) => {
  await viewer.use("Play");
  assert.deepEqual([await viewer.scores(), await viewer.text("#headline")], [[240, 240], "All 480 have arrived"]);
  assertNear((await viewer.body("coral 126")).position, [20, 3], 9);
  const replay = await downloadAndVerify(viewer);
  await viewer.scrubTo(70);
  const { bodies } = fixstep("inspect", replay, "--tick", "70");
  const atTheLine = bodies.filter(
    ({ name, position: [x, y] }) => /coral|teal/.test(name) && Math.abs(x) < 1 && Math.abs(y) < 7,
  );
  assert.ok(atTheLine.length > 10, "the crowd presses on it");
  for (const { name, position } of atTheLine) assert.equal(position[0] < 0, name.startsWith("coral"), name);
  assert.deepEqual((await viewer.body("guard 9")).position, [0, 0]);
});

pageTest("crowd: a squad follows its flag", { demo: "crowd" }, async (viewer) => {
  await viewer.drag([20, 3], [-20, -8]);
  await viewer.release();
  assert.deepEqual(await viewer.scores(), [240, 240]);
  assertNear((await viewer.body("coral 126")).position, [-20, -8], 10);
});

pageTest(
  "pinball: the plunger launches the ball, and a key swings a flipper on its hinge",
  { demo: "pinball" },
  async (viewer) => {
    const { page } = viewer;
    await viewer.body("left flipper");
    // It hangs at -0.5, and its hinge's limit is 0.95 above that.
    await page.keyboard.down("ArrowLeft");
    await viewer.waitForText("#body-details", /angle0\.4[4-6]/);
    assertNear((await viewer.body("left flipper")).position, [-3.6, 3.3], 0.01);
    await page.keyboard.up("ArrowLeft");
    await viewer.waitForText("#body-details", /angle-0\.(49|5)/);

    await viewer.click("Plunger");
    await page.getByRole("button", { name: "Turn 1" }).waitFor();
    const launched = await viewer.tick();
    await viewer.waitForTick((tick) => tick > launched + 60);
    await viewer.use("Turn 1");
    await viewer.typeTick((await viewer.tick()) + 45);
    assert.ok((await viewer.body("ball")).position[1] > 15);
    await viewer.use("To the end");
    const kinds = commandsOf(await downloadAndVerify(viewer)).map((command) => command.do);
    assert.ok(kinds.includes("set_joint") && !kinds.includes("set_velocity"), "only motors moved them");
  },
);

pageTest("the end of a game is announced, and a new one can be started", { demo: "stack" }, async (viewer) => {
  await viewer.setRate(20);
  for (let shot = 1; shot <= 5; ++shot) {
    assert.ok(await viewer.page.locator("#outcome").isHidden());
    await viewer.aim(`cannonball ${shot}`, [-30, 3], 1);
    await viewer.page.mouse.up();
    if (shot === 5) break;
    await viewer.page.getByRole("searchbox").fill(`cannonball ${shot + 1}`);
    await viewer.waitForText("#body-details", /awake|asleep/);
  }
  await viewer.page.locator("#outcome").waitFor();
  assert.ok(await viewer.isOnScreen("#outcome"));
  assert.equal(await viewer.text("#outcome-reason"), "You knocked down 0 of 67 pieces.");
  assert.deepEqual(await viewer.marks(), ["Turn 1", "Turn 2", "Turn 3", "Turn 4", "Turn 5"]);
  await viewer.use("Look back");
  assert.deepEqual(await viewer.scores(), [67, 1]);
  await viewer.use("Turn 3");
  assert.deepEqual(await viewer.scores(), [67, 3]);
  await viewer.use("To the end");
  await viewer.use("Play again");
  assert.deepEqual([await viewer.scores(), await viewer.text("#last-tick"), await viewer.marks()], [[67, 5], "0", []]);
});

pageTest("no tab, file or slider wipes a game, and New game asks first", { demo: "chapayev" }, async (viewer) => {
  const shown = async () => [await viewer.text("#last-tick"), await viewer.hash()];
  await viewer.use("vs computer");
  await viewer.flick("white a", [-3.5, 0], 0.2);
  const game = await shown();
  for (const leave of [() => viewer.use("Pool"), () => viewer.choose(rink()), () => {}]) {
    await leave();
    await viewer.use("Chapayev");
    assert.deepEqual(await shown(), game);
  }
  await viewer.scrubTo(5);
  await viewer.setRate(10);
  await viewer.use("To the end");
  assert.deepEqual(await shown(), game);

  await viewer.use("New game");
  await viewer.use("Keep it");
  assert.deepEqual(await shown(), game);
  await viewer.use("New game");
  await viewer.page.locator("#yes").click();
  await viewer.waitForText("#last-tick", /^0$/);
});

pageTest("stack: it stands and sleeps until a cannonball knocks it down", { demo: "stack" }, async (viewer) => {
  await viewer.use("Play");
  assert.deepEqual([await viewer.scores(), (await viewer.body("crate 55")).state], [[67, 5], "asleep"]);
  await viewer.aim("cannonball 1", [8, 6], 1);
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

pageTest(
  "character: it climbs steps, stops at a wall and jumps over a pier",
  { demo: "character", speed: 2 },
  async (viewer) => {
    const { page } = viewer;
    const waitForHero = (x, y) =>
      page.waitForFunction(
        ([x, y]) => {
          const row = [...document.querySelectorAll("#body-details dt")].find(
            (term) => term.textContent === "position",
          );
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
  },
);

pageTest("a demo's world takes up the slider's tick rate", { demo: "chapayev" }, async (viewer) => {
  await viewer.setRate(10);
  await viewer.use("vs computer");
  await viewer.press("n", "ArrowDown", "ArrowDown", "Enter");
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
  const flick = () => viewer.press("n", "ArrowDown", "ArrowDown", "Enter");
  await viewer.use("vs computer");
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
