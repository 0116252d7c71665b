// Where the keys go, and how it plays on a phone.
import assert from "node:assert/strict";
import { assertNear, pageTest, rink } from "./support.js";

const phone = (width, height) => ({
  viewport: { width, height },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
});
const [upright, sideways] = [phone(390, 664), phone(844, 340)];

pageTest("after a click on any control, the keys still go to the game", {}, async (viewer) => {
  const { page } = viewer;
  const counts = { download: 0, filechooser: 0 };
  for (const event of Object.keys(counts)) page.on(event, () => ++counts[event]);
  await viewer.use("vs computer");
  await viewer.download();
  await viewer.press("Enter", "ArrowDown", ...Array(8).fill("ArrowDown"), "Enter");
  assert.deepEqual([counts.download, await viewer.marks()], [1, ["Turn 1"]]);

  await viewer.choose(rink({ ticks: 10 }));
  await viewer.press("Space");
  assert.deepEqual([counts.filechooser, await viewer.tick()], [1, 10]);
  await viewer.use("Contacts");
  await viewer.press("Home", "Space");
  assert.deepEqual([await page.locator("#show-contacts").isChecked(), await viewer.tick()], [true, 10]);

  await viewer.use("Character");
  await viewer.body("hero");
  await page.locator("#scrub").click();
  await page.keyboard.down("ArrowLeft");
  await viewer.waitForText("#body-details", /position-13\./);
  await page.keyboard.up("ArrowLeft");
});

pageTest("a control that is reached with Tab keeps its keys", {}, async (viewer) => {
  await viewer.use("Contacts");
  await viewer.press("Tab", "Space");
  assert.deepEqual([await viewer.page.locator("#show-sleep").isChecked(), await viewer.tick()], [true, 0]);
});

pageTest("arrows do not stop a shot, and a pause says that it is one", { speed: 1 }, async (viewer) => {
  const { page } = viewer;
  await viewer.setRate(5);
  await viewer.aim("cue ball", [0.5, 0], 1);
  await page.mouse.up();
  await viewer.waitForTick((tick) => tick > 0);
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator("#play").getAttribute("aria-label"), "Pause");
  const pressedAt = await viewer.tick();
  await viewer.waitForTick((tick) => tick > pressedAt);
  assert.ok(await page.locator("#paused").isHidden());
  await viewer.use("Turn 1");
  await viewer.press(".");
  assert.ok(await viewer.isOnScreen("#paused"));
  await page.locator("#paused").click();
  await viewer.waitForTick((tick) => tick > 1);
});

pageTest("on a phone a wobble fires nothing, and a shot is cancelled by coming back", upright, async (viewer) => {
  await viewer.use("vs computer");
  const [x, y] = await viewer.pixel([-0.5, 0]);
  for (const wobble of [6, 20]) await viewer.touch([[x, y]], [[x, y + wobble]]);
  await viewer.touch([[x, y]], [[x, y + 90]], [[x + 15, y + 15]]);
  await viewer.touch(
    [[x, y]],
    [[x, y + 90]],
    [
      [x, y + 90],
      [x + 60, y - 100],
    ],
  );
  assert.equal(await viewer.tick(), 0);

  await viewer.touch([[x + 60, y - 150]], [[x + 60, y - 150 + 50]]);
  assert.deepEqual(await viewer.marks(), ["Turn 1"], "a drag may begin away from the ball");
  const { position } = await viewer.body("cue ball");
  assert.ok(position[0] > -0.45);
  assertNear(position[1], 0, 0.01);
});

pageTest(
  "on an upright phone the table stands upright, is sharp, and takes taps and pinches",
  upright,
  async (viewer) => {
    const { page } = viewer;
    assert.equal(await page.locator("canvas").evaluate((canvas) => canvas.width), 2 * 390);
    const { pixel, scale } = await viewer.view();
    const cueBall = pixel([-0.5, 0]);
    assertNear(pixel([0.5, 0])[0], cueBall[0], 1);
    assert.ok(0.07 * scale > 13, `a ball is ${0.07 * scale} pixels wide`);
    await viewer.touch([cueBall]);
    assert.equal(await viewer.text("#body-name"), "cue ball");
    await viewer.touch(
      [
        [60, 250],
        [120, 250],
      ],
      [
        [30, 250],
        [150, 250],
      ],
    );
    assertNear((await viewer.view()).scale / scale, 2, 0.02);
  },
);

for (const options of [upright, sideways, phone(360, 600)]) {
  const { width, height } = options.viewport;
  pageTest(`at ${width} by ${height} each demo's controls are all on the first screen`, options, async (viewer) => {
    const { page } = viewer;
    for (const demo of ["Pinball", "Online", "Chapayev", "Crowd", "Stack", "Character", "Pool"]) {
      await viewer.use(demo);
      assert.deepEqual(await page.evaluate(() => [scrollY, document.documentElement.scrollWidth]), [0, width]);
      const controls = ":is(#stage, #network) :is(button, input, #spin-face):visible";
      const count = await page.locator(controls).count();
      assert.ok(count >= (demo === "Character" ? 6 : 2));
      for (let i = 0; i < count; ++i) assert.ok(await viewer.isOnScreen(`${controls} >> nth=${i}`), `${demo}, ${i}`);
      const scores = await page.locator("#scores").boundingBox();
      assert.ok(scores.x >= 0 && scores.x + scores.width <= width, demo);
    }
  });
}

pageTest("End in a running game goes to its very last tick", { demo: "character" }, async (viewer) => {
  await viewer.use("Run in a worker");
  await viewer.click("Play");
  await viewer.waitForTick((tick) => tick > 0);
  // The click comes when the worker has just been asked for more ticks.
  await viewer.page.evaluate(() => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (...message) {
      Worker.prototype.postMessage = send;
      this.postMessage(...message);
      document.querySelector("#finish").click();
    };
  });
  await viewer.idle();
  assert.equal(await viewer.tick(), Number(await viewer.text("#last-tick")));
});
