import assert from "node:assert/strict";
import { join } from "node:path";
import { assertNear, commandsOf, downloadAndVerify, fixstep, pageTest, record, repository, rink } from "./support.js";
import { sceneOf } from "./support.js";

const yellow = "#ffe45c";
const square = (z) => [-1, 1].flatMap((y) => [-1, 1].map((x) => [x, y, z]));
// prettier-ignore
const forms = {
  sphere: { type: "sphere", radius: 1 },
  box: { type: "box", size: [2, 1, 0.5] },
  capsule: { type: "capsule", radius: 0.5, length: 3 },
  cylinder: { type: "cylinder", radius: 1, length: 1 },
  hull: { type: "hull", points: [...square(-1), [0, 0, 1]] },
  "flat hull": { type: "hull", points: square(0) },
  mesh: { type: "mesh", points: square(0), triangles: [[0, 1, 3], [0, 3, 2]] },
  heightmap: { type: "heightmap", cell: 1, heights: [[0, 0, 0], [0, 0.3, 0], [0, 0, 0]] },
};

const body = (name, volume, more) => ({ name, type: "kinematic", volumes: [volume], ...more });
const yard = (bodies, commands = []) => sceneOf("yard.json", { bodies, commands, run: { ticks: 60 } });

/** How many pixels of the canvas are painted, and the middle and the size of the box round them, on the page. */
function painted(viewer) {
  return viewer.page.locator("canvas").evaluate((canvas) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const { left, top } = canvas.getBoundingClientRect();
    let [count, x0, x1, y0, y1] = [0, width, 0, height, 0];
    for (let i = 0; i < width * height; ++i) {
      if (data[4 * i + 3] < 32) continue;
      const [x, y] = [i % width, Math.floor(i / width)];
      [count, x0, x1, y0, y1] = [count + 1, Math.min(x0, x), Math.max(x1, x), Math.min(y0, y), Math.max(y1, y)];
    }
    return { count, middle: [left + (x0 + x1) / 2, top + (y0 + y1) / 2], width: x1 - x0, height: y1 - y0 };
  });
}

async function nameAt(viewer, pixel) {
  await viewer.page.mouse.click(...pixel);
  await viewer.idle();
  return (await viewer.page.locator("#body-name").isVisible()) ? viewer.text("#body-name") : undefined;
}

async function dragBy(viewer, [x, y], [across, down]) {
  await viewer.page.mouse.move(x, y);
  await viewer.page.mouse.down();
  await viewer.page.mouse.move(x + across, y + down, { steps: 2 });
  await viewer.release();
}

pageTest("each form is drawn where the engine's ray finds it, far from the origin", {}, async (viewer) => {
  for (const [name, form] of Object.entries(forms)) {
    const volume = { ...form, offset: [3, 0, 1], rotation: [0, 0.1, 0, 1] };
    await viewer.choose(
      yard([body(name, volume, { position: [9e6, -9e6], elevation: 9e6, angle: 1, tilt: [0.1, 0, 0, 1] })]),
    );
    const { count, middle, width } = await painted(viewer);
    assert.ok(count > 10_000, `${name} has ${count} pixels`);
    assert.equal(await nameAt(viewer, middle), name);
    assert.equal((await viewer.rows("#body-details")).volume, form.type);
    assert.equal(await nameAt(viewer, [middle[0] - width / 2 - 8, middle[1]]), undefined, name);
  }
  await viewer.choose(yard([body("point", { type: "point" })]));
  assertNear((await painted(viewer)).width, 7, 2);
});

pageTest("a drag orbits, one with Shift pans, and Fit goes back", {}, async (viewer) => {
  await viewer.choose(yard([body("plate", { type: "cylinder", radius: 2, length: 0.01 })]));
  await viewer.press("-", "-");
  const first = await painted(viewer);
  assertNear(first.height / first.width, Math.sin(0.62), 0.03);
  await dragBy(viewer, first.middle, [0, 300]);
  const above = await painted(viewer);
  assertNear(above.height / above.width, 1, 0.02);
  await viewer.page.keyboard.down("Shift");
  await dragBy(viewer, above.middle, [70, 0]);
  await viewer.page.keyboard.up("Shift");
  assertNear((await painted(viewer)).middle, [above.middle[0] + 70, above.middle[1]], 3);
  await viewer.press("f", "-", "-");
  assert.deepEqual(await painted(viewer), first);
});

pageTest(
  "the picture follows a tilt, new volumes and a body that is disabled, also from a worker",
  {},
  async (viewer) => {
    const set = (tick, value) => ({ tick, do: "set_body", body: "pole", value });
    const commands = [
      set(10, { tilt: [0, 1, 0, 1] }),
      set(20, { volumes: [forms.sphere] }),
      set(30, { enabled: false }),
    ];
    await viewer.choose(
      record(yard([body("pole", { type: "capsule", radius: 0.2, length: 6 })], commands), "pole.replay"),
    );
    await viewer.use("Run in a worker");
    const shapeAt = async (tick) => {
      await viewer.typeTick(tick);
      const { count, width, height } = await painted(viewer);
      return count === 0 ? "nothing" : width > 2 * height ? "lying" : height > 2 * width ? "upright" : "round";
    };
    const seen = [await shapeAt(15), await shapeAt(25), await shapeAt(35), await shapeAt(5)];
    assert.deepEqual(seen, ["lying", "round", "nothing", "upright"]);
  },
);

pageTest("a volume rises between ticks", { speed: 1 }, async (viewer) => {
  await viewer.choose(yard([body("balloon", forms.sphere, { vertical_velocity: 3 })]));
  await viewer.setRate(2);
  await viewer.click("Play");
  const picturesByTick = new Map();
  while (![...picturesByTick.values()].some(({ size }) => size >= 3)) {
    const [tick, picture] = await viewer.page.evaluate(() => [
      document.getElementById("tick").value,
      document.querySelector("canvas").toDataURL(),
    ]);
    assert.notEqual(tick, "60", "no tick had three pictures");
    picturesByTick.set(tick, (picturesByTick.get(tick) ?? new Set()).add(picture));
  }
});

pageTest("only a world with volumes fetches the 3D code, and one with shapes too has a switch", {}, async (viewer) => {
  const scripts = () =>
    viewer.page.evaluate(
      () => performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".js")).length,
    );
  const toggle = viewer.page.getByRole("checkbox", { name: "3D" });
  await viewer.choose(rink());
  assert.deepEqual([await scripts(), await toggle.isVisible()], [1, false]);
  await viewer.choose(yard([body("both", forms.sphere, { shape: { type: "box", width: 8, height: 1 } })]));
  assert.deepEqual([await scripts(), await viewer.text("#counts")], [2, "1 body"]);
  const ball = await painted(viewer);
  assertNear(ball.width / ball.height, 1, 0.03);
  await viewer.press("v");
  const plank = await painted(viewer);
  assertNear(plank.width / plank.height, 8, 0.3);
  assert.equal(await nameAt(viewer, plank.middle), "both");
});

pageTest("two replays that differ in elevation show the second one's volume beside the first", {}, async (viewer) => {
  const jump = { tick: 9, do: "set_body", body: "crate", value: { elevation: 1 } };
  const [a, b] = [[], [jump]].map((commands, i) => record(yard([body("crate", forms.box)], commands), `${i}.replay`));
  await viewer.choose([a, b]);
  await viewer.use("Zoom out");
  await viewer.use("Zoom out");
  assert.ok((await viewer.countColor("#f08bd8")) > 200, "it is marked");
  const both = await painted(viewer);
  await viewer.typeTick(5);
  assert.ok(both.count > 1.5 * (await painted(viewer)).count);
});

function countTriangles() {
  const { clear, drawElementsInstanced } = WebGL2RenderingContext.prototype;
  Object.assign(WebGL2RenderingContext.prototype, {
    clear(...all) {
      window.triangles = 0;
      clear.apply(this, all);
    },
    drawElementsInstanced(mode, count, type, offset, instances) {
      window.triangles += (count / 3) * instances;
      drawElementsInstanced.call(this, mode, count, type, offset, instances);
    },
  });
}

pageTest(
  "a terrain of two million triangles is drawn with few, from afar and from near",
  { script: countTriangles },
  async (viewer) => {
    const samples = Array.from({ length: 1025 }, (_, i) => i);
    const heights = samples.map((y) => samples.map((x) => Math.round(30 * Math.sin(x / 50) * Math.cos(y / 70))));
    await viewer.choose(yard([body("land", { type: "heightmap", cell: 1, heights })]));
    const triangles = () => viewer.page.evaluate(() => window.triangles);
    const far = await triangles();
    assert.ok(far > 0 && far < 200_000, `${far} from afar`);
    const { middle } = await painted(viewer);
    await viewer.page.mouse.move(...middle);
    await viewer.page.mouse.wheel(0, -1200);
    await viewer.page.waitForFunction((before) => window.triangles > before, far);
    assert.ok((await triangles()) < 1_000_000, `${await triangles()} from near`);
    assert.equal(await nameAt(viewer, middle), "land");
  },
);

function withoutWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
  };
}

pageTest(
  "without WebGL the page says so, and shows the shapes",
  { script: withoutWebGl, expected: /WebGL/ },
  async (viewer) => {
    await viewer.choose(yard([body("both", forms.sphere, { shape: { type: "circle", radius: 1 } })]));
    assert.match(await viewer.text("#message-text"), /^The volumes cannot be drawn: .*WebGL/);
    assert.ok((await painted(viewer)).count > 10_000);
  },
);

pageTest(
  "Sight: the scout walks up a hill to a tap, and the game's replay has the same lines",
  { demo: "sight" },
  async (viewer) => {
    await viewer.idle();
    // A wall, a rock and the hills hide the third of each squad.
    assert.deepEqual(await viewer.scores(), [2, 2]);
    assert.ok((await viewer.countColor(yellow)) > 500);
    const { middle, width, height } = await painted(viewer);
    await viewer.page.mouse.click(middle[0] - 0.25 * width, middle[1] - 0.2 * height);
    await viewer.waitForTick((tick) => tick > 270);
    await viewer.use("Pause");
    const lines = await viewer.countColor(yellow);
    const replay = await downloadAndVerify(viewer);
    const scout = await viewer.body("Coral scout");
    assert.deepEqual(scout.velocity, [0, 0]);
    assert.ok(Number(scout.elevation) > 2, `it is at ${scout.position}, ${scout.elevation}`);
    assert.deepEqual(new Set(commandsOf(replay).map((command) => command.do)), new Set(["set_body", "set_velocity"]));

    await viewer.choose(replay);
    await viewer.use("To the end");
    assertNear(await viewer.countColor(yellow), lines, lines / 5);
  },
);

pageTest("the demo's scene plays as it does in the command", {}, async (viewer) => {
  const scene = join(repository, "examples/scenes/line-of-sight.json");
  await viewer.choose(scene);
  assert.ok((await viewer.countColor(yellow)) > 500);
  await viewer.use("To the end");
  assert.equal(await viewer.hash(), fixstep("run", scene).hash);
});
