// Test files, and the native command as the judge of what the page shows.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { patience, startBrowser } from "./browser.js";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "fixstep-viewer-"));
const command = resolve(repository, process.env.FIXSTEP || "build-gcc/bin/fixstep");
let browser;

export const visit = async (options, use) => (await (browser ??= startBrowser())).visit(options, use);

after(async () => {
  await (await browser)?.stop();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

/** A test that gets a Viewer, and the test's context. The options are those of `visit`. */
export function pageTest(name, options, use) {
  test(name, { timeout: 4 * patience }, (t) => visit(options, (viewer) => use(viewer, t)));
}

export const fileOf = (name, content) => ({ name, buffer: Buffer.from(content) });

/** Files among the arguments are written out first. */
export function fixstep(...words) {
  const files = words.filter((word) => word.buffer);
  for (const { name, buffer } of files) writeFileSync(join(folder, name), buffer);
  const result = spawnSync(command, [...words.map((word) => word.name ?? word), "--json"], {
    cwd: folder,
    maxBuffer: 1e8,
  });
  assert.ok(result.status === 0 || result.status === 1, `${result.error ?? result.stderr}`);
  return JSON.parse(result.stdout);
}

/** Starts a command that prints events. `next` gives the next one of a kind, and `closed` its end. */
export function start(test, ...words) {
  const child = spawn(command, [...words.map(String), "--json"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  test.after(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function next(kind) {
    for (let line; !(line = await lines.next()).done;) {
      if (JSON.parse(line.value).event === kind) return JSON.parse(line.value);
    }
    assert.fail(`fixstep ${words[0]} ended without a "${kind}" event`);
  }
  return { next, closed: once(child, "exit"), stop: (signal) => child.kill(signal) };
}

export const readBack = (path) => fileOf(basename(path), readFileSync(resolve(folder, path)));

export function sceneOf(name, keys) {
  return fileOf(name, JSON.stringify({ format: "fixstep-scene", version: 1, ...keys }));
}

/** A puck that slides along y = 0 at 3 units a second, past a post. */
export function rink({ name = "puck", ticks = 120, commands = [] } = {}) {
  return sceneOf("rink.json", {
    bodies: [
      { name: "floor", type: "static", position: [0, -3], shape: { type: "box", width: 16, height: 1 } },
      { name: "post", type: "static", position: [-5, 3], shape: { type: "circle", radius: 0.5 } },
      { name, position: [-4, 0], velocity: [3, 0], mass: 2.5, shape: { type: "circle", radius: 0.5 } },
    ],
    commands,
    run: { ticks },
  });
}

export function record(scene, name, ...options) {
  fixstep("run", scene, "--record", name, ...options);
  return readBack(name);
}

export function snapshotOf(scene, name, ticks) {
  fixstep("run", scene, "--ticks", String(ticks), "--save", name);
  return readBack(name);
}

export const linesOf = ({ buffer }) => buffer.toString().trim().split("\n").map(JSON.parse);
export const replayOf = (name, lines) => fileOf(name, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
/** By tick, for a replay that starts at 0. */
export const hashesOf = (replay) => linesOf(replay).map((line) => line.start_hash ?? line.hash ?? line.end_hash);
export const commandsOf = (replay) => linesOf(replay).flatMap((line) => line.commands ?? []);

export function assertNear(actual, expected, tolerance) {
  const gaps = [actual].flat().map((value, i) => value - [expected].flat()[i]);
  assert.ok(Math.hypot(...gaps) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Downloads what was played, and has the native command come to the hash that the page shows. */
export async function downloadAndVerify(viewer) {
  const replay = await viewer.download();
  const [{ status, ticks }] = fixstep("verify", replay).replays;
  assert.deepEqual([status, ticks, hashesOf(replay).at(-1)], ["ok", await viewer.tick(), await viewer.hash()]);
  return replay;
}
