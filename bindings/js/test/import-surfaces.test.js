import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Heightmap, Mesh } from "fixstep";
import { importHeightmap, importMesh } from "fixstep/import";
import { fixstep, root, temporaryFolder } from "./support.js";

test("meshes and heightmaps import as they do in the command", async (context) => {
  const scene = join(temporaryFolder(context), "level.json");
  const samples = join(root, "examples/meshes");
  const read = (path) => readFile(join(samples, path));
  const command = (name, ...flags) => {
    fixstep("import", join(samples, name), "-o", scene, "--name", "it", ...flags);
    return JSON.parse(readFileSync(scene, "utf8")).surfaces.it;
  };

  const rocks = await importMesh("rocks.gltf", read, { scale: 3, zUp: true, object: "small" });
  const { points, triangles } = command("rocks.gltf", "--scale", "3", "--z-up", "--object", "small");
  assert.equal(rocks.hash(), new Mesh(points.flat(), triangles.flat()).hash());

  const hills = await importHeightmap("hills.png", read, { cell: 2, low: -1, high: 12, yDown: true });
  const { heights } = command("hills.png", "--low", "-1", "--high", "12", "--y-down");
  assert.equal(hills.hash(), new Heightmap(2, 17, heights.flat()).hash());

  await assert.rejects(importMesh("hut.obj", read, { object: "rof" }), /did you mean "roof"/);
  await assert.rejects(importHeightmap("hut.obj", read, { high: 1 }), /not a PNG/);
  await assert.rejects(importHeightmap("hills.png", read, {}), /high/);
});
