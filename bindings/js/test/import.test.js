import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { fixed, mergeTiles, ScenePlayer, World } from "fixstep";
import { importTiled } from "fixstep/import";
import { box, fixstep, root, temporaryFolder } from "./support.js";

const folder = join(root, "examples/tiled");
const readSample = (path) => readFile(join(folder, path));

test("a map imports as it does in the command", async (context) => {
  const level = await importTiled("level.tmx", (path) => readFile(join(folder, path)), { pixelsPerUnit: 16 });
  const { world } = new ScenePlayer(level.text);
  assert.deepEqual(world.state(world.findByName("start")).position, { x: 2.5, y: -7 });

  const file = join(temporaryFolder(context), "level.json");
  fixstep("import", join(folder, "level.tmx"), "-o", file, "--pixels-per-unit", "16");
  assert.equal(level.text, readFileSync(file, "utf8"));
  assert.match(level.notes.join("\n"), /no tile is solid in the layers: "Sky"/);

  const options = { yDown: true, solidLayers: ["Sky"], skippedLayers: ["Things"], propertyPrefix: "fx_" };
  const flags = ["--y-down", "--solid", "Sky", "--skip", "Things", "--property-prefix", "fx_"];
  fixstep("import", join(folder, "level.tmx"), "-o", file, ...flags);
  assert.equal((await importTiled("level.tmx", readSample, options)).text, readFileSync(file, "utf8"));
});

test("each file is asked for once, and a missing one is named", async () => {
  const asked = [];
  await importTiled("./level.tmx", (path) => (asked.push(path), readSample(path)));
  assert.deepEqual(asked.sort(), ["./level.tmx", "crate.tj", "tiles.tsx"]);

  const without = (name) => (path) => (path === name ? undefined : readSample(path));
  await assert.rejects(importTiled("level.tmx", without("tiles.tsx")), {
    code: "io",
    message: /level.tmx:.*tiles.tsx/,
  });
  await assert.rejects(importTiled("level.tmx", without("level.tmx")), { code: "io", message: /no such file/ });
});

test("bad input is refused", async () => {
  const isometric = () => '<map orientation="isometric"/>';
  await assert.rejects(importTiled("a.tmx", isometric), { name: "FixstepError", message: /"isometric"/ });
  await assert.rejects(importTiled("level.tmx", readSample, { scale: 2 }), { message: /scale: is not a known key/ });
  await assert.rejects(importTiled("level.tmx", readSample, { pixelsPerUnit: 0 }), { code: "out_of_range" });
  await assert.rejects(importTiled("level.tmx", readSample, { project: "a.json" }), { message: /a.json/ });
});

test("the engine's module holds no importer", () => {
  const engine = readFileSync(new URL(import.meta.resolve("fixstep/fixstep.wasm")));
  assert.ok(engine.includes("fxs_merge_tiles") && !engine.includes("objectgroup"));
});

test("tiles merge", () => {
  const { bodies } = mergeTiles({
    cellSize: [2, 2],
    tiles: [{ shapes: [box(2, 2)] }],
    runs: [
      { x: 0, y: 0, tile: 0, count: 3 },
      { x: 3, y: 0, tile: 0 },
    ],
  });
  const world = new World();
  const [shape, ...others] = world.definition(world.add(bodies[0])).shapes;
  assert.deepEqual([shape.width, shape.height, shape.offset, others], [8, 2, { x: 3, y: 0 }, []]);
  assert.equal(bodies[0].shapes[0].width, 8n * fixed.one);
});
