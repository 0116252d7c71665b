import assert from "node:assert/strict";
import { assertNear, commandsOf, downloadAndVerify, pageTest } from "./support.js";

const white = "#ffffff";

async function setTip(viewer, right, up) {
  const { x, y, width } = await viewer.page.locator("#spin-face").boundingBox();
  await viewer.page.mouse.click(x + (width / 2) * (1 + right), y + (width / 2) * (1 - up));
}

pageTest("the aiming line shows where the shot goes, and a miss gives ball in hand", {}, async (viewer) => {
  await viewer.use("vs computer");
  assert.equal(await viewer.text("#headline"), "Player 1 to break");
  const { pixel } = await viewer.view();
  const lineAt = async (point) => (await viewer.countColor(white, pixel(point), 8)) > 0;
  assert.ok(!(await lineAt([-0.3, 0.2])));
  await viewer.aim("cue ball", [-0.3, 0.2], 0.4);
  assert.deepEqual([await lineAt([-0.3, 0.2]), await lineAt([-0.3, -0.2])], [true, false]);
  // The ball's center comes no nearer the cushion than its radius, 0.035, so it turns at y = 0.465.
  assert.ok((await viewer.countColor(white, pixel([-0.1, 0.4]), 8)) > 0);
  await viewer.press("Escape");
  await viewer.release();
  assert.deepEqual([await lineAt([-0.3, 0.2]), await viewer.tick()], [false, 0]);

  await viewer.flick("cue ball", [0, 0], 0.15);
  assert.equal(await viewer.text("#headline"), "No ball hit. Player 2 has ball in hand");
  const [{ speed }] = commandsOf(await downloadAndVerify(viewer));
  // A cue of three times its mass sends it off at v. It slides until it has 5/7 of that, and then rolls.
  const v = (1.75 * speed) / (4 / 3);
  const way = (v ** 2 - ((5 * v) / 7) ** 2) / (2 * 0.2 * 9.81) + ((5 * v) / 7) ** 2 / (2 * 0.02 * 9.81);
  assertNear((await viewer.body("cue ball")).position, [-0.5 + way, 0], 0.005);

  await viewer.page.mouse.click(...pixel([0.1, -0.3]));
  await viewer.idle();
  assertNear((await viewer.body("cue ball")).position, [0.1, -0.3], 0.005);
});

pageTest("side spin on a raised cue curves the aiming line, and the ball follows it", {}, async (viewer) => {
  await viewer.use("vs computer");
  const { pixel, scale } = await viewer.view();
  await setTip(viewer, 0.9, 0);
  await viewer.page.getByRole("slider", { name: "Raise the cue" }).fill("45");
  assert.equal(await viewer.text("#spin-text"), "right, 45°");
  await viewer.aim("cue ball", [0, 0], 0.45);
  const [onTheAxis, aside] = [
    [0, 0],
    [0, -0.2],
  ].map(pixel);
  assert.equal(await viewer.countColor(white, onTheAxis, 8), 0, "the line has left the cue's direction");
  assert.ok((await viewer.countColor(white, aside, 0.17 * scale)) > 30);
  assert.ok((await viewer.countColor(white, pixel([-0.44, 0]), 5)) > 0, "in which it starts");
  await viewer.release();
  const [{ do: command, side, elevation }] = commandsOf(await downloadAndVerify(viewer));
  assert.equal(command, "strike");
  assertNear([side, elevation], [0.55, Math.PI / 4], 0.02);
  assert.ok((await viewer.body("cue ball")).position[1] < -0.1);
  assert.equal(await viewer.text("#spin-text"), "spin", "the next shot starts plain");
});

pageTest("a stripe is drawn where the ball's orientation has it", {}, async (viewer) => {
  await viewer.use("vs computer");
  await viewer.flick("cue ball", [0.5, 0.005], 1);
  const { pixel, scale } = await viewer.view();
  let checked = 0;
  for (let number = 9; number <= 15; ++number) {
    const { position, orientation, state } = await viewer.body(`ball ${number}`);
    const [x, y, z, w] = orientation.split(", ").map(Number);
    // The white caps are at the ends of the ball's own y, and its stripe crosses its own x.
    const cap = [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)];
    const stripe = [1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)];
    for (const [[right, up, toward], isWhite] of [
      [cap, true],
      [stripe, false],
    ]) {
      if (state === "disabled" || Math.abs(toward) < 0.75) continue;
      const offset = 0.035 * Math.sign(toward);
      const at = pixel([position[0] + offset * right, position[1] + offset * up]);
      const pixels = await viewer.countColor("#f0ebe0", at, 0.009 * scale);
      if (isWhite) assert.ok(pixels > 10, `ball ${number}`);
      else assert.ok(pixels < 10, `ball ${number}`);
      ++checked;
    }
  }
  assert.ok(checked >= 2);
});

pageTest(
  "after a scratch the cue ball comes back and the computer shoots, and the replay verifies",
  {},
  async (viewer) => {
    await viewer.use("vs computer");
    await viewer.flick("cue ball", [-1, 0.5], 0.4);
    assert.equal(await viewer.text("#headline"), "Scratch. Player 2 has ball in hand");
    await viewer.click("vs computer");
    await viewer.page.getByRole("button", { name: "Turn 2" }).waitFor();
    await viewer.use("Pause");
    const replay = await downloadAndVerify(viewer);
    const kinds = commandsOf(replay).map((command) => command.do);
    assert.deepEqual(kinds.slice(0, 3), ["strike", "set_body", "strike"]);
    await viewer.choose(replay);
    assert.ok((await viewer.countColor("#1f9468")) > 10_000, "its replay is shown on the felt");
  },
);
