import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { overlapDepth } from "../bench/quality.js";
import { assertNear, root } from "./support.js";

test("the benchmark measures overlaps truly", () => {
  const disc = (x, y) => ({ core: [[x, y]], radius: 1 });
  const square = (x) => ({
    core: [
      [x, 0],
      [x + 2, 0],
      [x + 2, 2],
      [x, 2],
    ],
    radius: 0,
  });
  assertNear(overlapDepth(disc(0, 0), disc(0.9, 1.2)), 0.5);
  assertNear(overlapDepth(square(0), square(1.75)), 0.25);
  assertNear(overlapDepth(square(0), disc(2.3, 2.4)), 0.5);
});

test("the benchmark runs, and gives both engines the same physics", () => {
  const words = [join(root, "bindings/js/bench/main.js"), "--json", "--repeats", "1", "crowd-30", "gas-30", "pile-30"];
  const { size, rows } = JSON.parse(execFileSync("node", words, { encoding: "utf8", stdio: "pipe" }));
  assert.ok(size.gzipped < 780_000, `the module is ${size.gzipped} bytes gzipped`);
  assert.equal(rows.length, 6);
  for (const row of rows) assert.ok(row.tick > 0 && row.escapes === 0 && row.meanOverlap < 0.1, JSON.stringify(row));
  const [, , gas, , pile, peerPile] = rows;
  assertNear(gas.energyDrift, 0);
  assertNear(pile.energyDrift, peerPile.energyDrift, 0.05);
});
