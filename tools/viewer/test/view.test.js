import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { assertNear, pageTest, repository, rink, sceneOf } from "./support.js";

const colors = { dynamic: "#6cc7c0", contact: "#ff3b5c", sleep: "#5b7cfa", grid: "#3fe0f0" };

test("scripts/viewer serves the site on the loopback address", async (t) => {
  const server = spawn(join(repository, "scripts/viewer"), ["--port", "0"], { env: { ...process.env, NO_COLOR: "1" } });
  t.after(() => server.kill());
  let address;
  for await (const line of createInterface(server.stdout)) if ((address = /http:\S+/.exec(line)?.[0])) break;
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.match(await (await fetch(address)).text(), /<h1>Fixstep<\/h1>/);
});

pageTest("the wheel zooms about the pointer, a drag pans, and fit undoes both", {}, async (viewer) => {
  await viewer.choose(rink());
  const fitted = await viewer.view();
  const puck = fitted.pixel([-4, 0]);
  await viewer.page.mouse.move(...puck);
  await viewer.page.mouse.wheel(0, -400);
  await viewer.idle();
  const zoomed = await viewer.view();
  assertNear(zoomed.scale / fitted.scale, 2, 0.01);
  assertNear(zoomed.pixel([-4, 0]), puck, 2);

  await viewer.drag([-3, 1], [-1, 0.5]);
  await viewer.release();
  const moved = [puck[0] + 2 * zoomed.scale, puck[1] + 0.5 * zoomed.scale];
  assertNear(await viewer.pixel([-4, 0]), moved, 3);
  assert.ok((await viewer.countColor(colors.dynamic, moved, 0.55 * zoomed.scale)) > 200);
  assert.equal(await viewer.countColor(colors.dynamic, puck, 0.55 * zoomed.scale), 0);

  await viewer.use("Fit");
  assertNear(await viewer.pixel([-4, 0]), puck, 0.5);
  await viewer.use("Zoom out");
  assertNear((await viewer.view()).scale / fitted.scale, 1 / 1.5, 0.01);
});

pageTest("a click inspects a body, which is followed through time", {}, async (viewer) => {
  await viewer.choose(rink({ commands: [{ tick: 100, do: "remove_body", body: "puck" }] }));
  const clickAt = async (point) => {
    await viewer.page.mouse.click(...(await viewer.pixel(point)));
    await viewer.idle();
  };
  await clickAt([6, -3]);
  assert.deepEqual([await viewer.text("#body-name"), (await viewer.rows("#body-details")).type], ["floor", "static"]);
  await clickAt([0, 2]);
  assert.ok(await viewer.page.locator("#body-name").isHidden());
  await clickAt([-4.2, 0.2]);
  const { position, velocity, mass, shape } = await viewer.rows("#body-details");
  assert.deepEqual(
    [await viewer.text("#body-name"), position, velocity, mass, shape],
    ["puck", "-4, 0", "3, 0", "2.5", "circle"],
  );
  await viewer.scrubTo(80);
  assertNear(parseFloat((await viewer.rows("#body-details")).position), 0, 1e-6);
  await viewer.scrubTo(110);
  assert.equal(await viewer.text("#body-note"), "No body has this name at this tick.");
});

pageTest("the view finds small bodies that are added late and far from the origin", {}, async (viewer) => {
  const speck = (name, x) => ({ name, position: [x, 9e6], shape: { type: "circle", radius: 0.01 } });
  const commands = [speck("left", 9e6), speck("right", 9e6 + 0.1)].map((body) => ({ tick: 3, do: "add_body", body }));
  await viewer.choose(sceneOf("far.json", { commands }));
  await viewer.scrubTo(4);
  const { pixel, scale } = await viewer.view();
  assert.ok(scale > 1000);
  assert.ok((await viewer.countColor(colors.dynamic, pixel([9e6 + 0.1, 9e6]), 0.011 * scale)) > 200);
});

pageTest("the switches show contacts, sleep and the grid", {}, async (viewer) => {
  const floor = { type: "static", position: [0, -0.5], shape: { type: "box", width: 100, height: 1 } };
  const crates = Array.from({ length: 40 }, (_, i) => ({
    position: [2.5 * i - 49, 0.5],
    shape: { type: "box", width: 1, height: 1 },
  }));
  await viewer.choose(
    sceneOf("row.json", { world: { preset: "rigid" }, bodies: [floor, ...crates], run: { ticks: 200 } }),
  );
  await viewer.scrubTo(5);
  const drawn = async (thing) => (await viewer.countColor(colors[thing])) > 50;
  for (const thing of ["contact", "sleep", "grid"]) assert.ok(!(await drawn(thing)), thing);

  for (const name of ["Contacts", "Sleep", "Grid"]) await viewer.use(name);
  assert.equal(await viewer.text("#counts"), "41 bodies · 80 contacts · 0 asleep · 40 cells");
  assert.deepEqual([await drawn("contact"), await drawn("sleep"), await drawn("grid")], [true, false, true]);
  await viewer.scrubTo(200);
  assert.equal(await viewer.text("#counts"), "41 bodies · 80 contacts · 40 asleep · 0 cells");
  assert.deepEqual([await drawn("contact"), await drawn("sleep"), await drawn("grid")], [true, true, false]);
});

/** Watches a file play for some ticks, and gives the most pictures that any one tick had. */
function mostPicturesInATick(canvas, { ticks, enough }) {
  const pictures = new Map();
  return new Promise(function watch(resolve) {
    const tick = document.getElementById("tick").value;
    const row = canvas
      .getContext("2d")
      .getImageData(0, canvas.height / 2, canvas.width, 1)
      .data.join();
    pictures.set(tick, (pictures.get(tick) ?? new Set()).add(row));
    const most = Math.max(...[...pictures.values()].map(({ size }) => size));
    if (most >= enough || pictures.size > ticks) resolve(most);
    else requestAnimationFrame(() => watch(resolve));
  });
}

pageTest("a file plays at the slider's pace, smoothly only with interpolation", { speed: 1 }, async (viewer) => {
  await viewer.choose(rink());
  await viewer.setRate(2);
  assert.equal(await viewer.text("#rate-text"), "2 Hz · 0.033× speed");
  const started = Date.now();
  await viewer.click("Play");
  const canvas = viewer.page.locator("canvas");
  assert.equal(await canvas.evaluate(mostPicturesInATick, { ticks: 100, enough: 3 }), 3);
  await viewer.click("Interpolation");
  await viewer.page.evaluate(() => new Promise(requestAnimationFrame));
  assert.equal(await canvas.evaluate(mostPicturesInATick, { ticks: 3, enough: 2 }), 1);
  // However slow the machine, no more ticks can have passed than the rate allows.
  assert.ok((await viewer.tick()) <= 1 + (2 * (Date.now() - started)) / 1000);
});

pageTest("the keys work the controls, and every control has a name", {}, async (viewer) => {
  await viewer.choose(rink());
  await viewer.page.locator("canvas").focus();
  const steps = [
    [[".", ".", "ArrowRight", ","], 2],
    [["End", "ArrowLeft"], 119],
    [["Space"], 120],
    [["Home"], 0],
  ];
  for (const [keys, tick] of steps) {
    for (const key of keys) await viewer.press(key);
    assert.equal(await viewer.tick(), tick);
  }
  const { scale } = await viewer.view();
  await viewer.press("+", "+", "-");
  assertNear((await viewer.view()).scale / scale, 1.5, 0.01);
  await viewer.press("f", "c", "z", "g", "i", "t");
  assertNear((await viewer.view()).scale / scale, 1, 0.01);
  const checked = () => viewer.page.locator(":checked").evaluateAll((all) => all.map(({ id }) => id));
  assert.deepEqual(await checked(), ["computer", "show-contacts", "show-sleep", "show-grid", "in-space", "worker"]);
  await viewer.page.getByRole("searchbox").pressSequentially("cg.");
  await viewer.idle();
  assert.deepEqual([(await checked()).length, await viewer.tick()], [6, 0]);

  const controls = (await viewer.page.locator("body").ariaSnapshot()).match(
    /- '?(button|slider|checkbox|switch|searchbox|textbox).*/g,
  );
  assert.ok(controls.length > 20);
  assert.deepEqual(
    controls.filter((control) => !/^- '?\w+ "/.test(control)),
    [],
  );
});
