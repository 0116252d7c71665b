import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { init } from "fixstep";

await init();

export const root = fileURLToPath(new URL("../../../", import.meta.url));

export const circle = (radius) => ({ type: "circle", radius });
export const box = (width, height) => ({ type: "box", width, height });

export function assertNear(actual, expected, margin = 1e-6) {
  assert.ok(Math.abs(actual - expected) <= margin, `${actual} is not within ${margin} of ${expected}`);
}

export function assertRefused(call, code, message) {
  assert.throws(call, { name: "FixstepError", code, message });
}

export function play(world, ticks) {
  for (let tick = 0; tick < ticks; ++tick) world.step();
}

export const nativeCommand = resolve(root, process.env.FIXSTEP ?? "build-gcc/bin/fixstep");

/** Runs the native command, and gives what it prints as JSON. */
export function fixstep(...words) {
  return JSON.parse(execFileSync(nativeCommand, [...words, "--json"], { encoding: "utf8", stdio: "pipe" }));
}

export function temporaryFolder(context) {
  const folder = mkdtempSync(join(tmpdir(), "fixstep-test-"));
  context.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Waits for a condition, however slow the machine is. */
export async function until(done) {
  for (const start = Date.now(); !done(); await setTimeout(5))
    assert.ok(Date.now() - start < 120_000, `never: ${done}`);
}
