import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fixstep, root } from "./support.js";
import { projectWithTarball } from "./tarball.js";

test("the tarball works in a clean project", async (context) => {
  const { project, run } = projectWithTarball(context);
  const tsc = (...words) => run("node", join(root, "node_modules/typescript/bin/tsc"), "--strict", ...words);

  for (const file of ["first-game.ts", "recorded-game.ts"]) {
    cpSync(join(root, "bindings/js/examples", file), join(project, file));
  }

  await context.test("it brings its license and no other package", () => {
    assert.deepEqual(readdirSync(join(project, "node_modules")), [".package-lock.json", "fixstep"]);
    for (const file of ["LICENSE", "NOTICE.md"]) {
      assert.deepEqual(readFileSync(join(project, "node_modules/fixstep", file)), readFileSync(join(root, file)));
    }
  });

  await context.test("its types need neither the DOM nor Node, and catch mistakes", () => {
    const misuse = `import { field, fixed, loadState, Mesh, quaternion, ReplayPlayer, saveState, World } from "fixstep";
      import { importTiled } from "fixstep/import";
      import { serve } from "fixstep/node";
      void importTiled("level.tmx", () => "", { solidLayers: ["Walls"] }).then(({ text }) => text.length);
      void serve({ port: 0, createMatch: () => ({ world, game: {}, options: { seats: [{}] } }) });
      const score = field.record({ goals: field.list(field.int), puck: field.optional(field.body) });
      export const goals: number[] = loadState(score, "").goals;
      // @ts-expect-error
      saveState(score, { goals: ["one"], puck: undefined });
      const world = new World();
      const body = world.add({ mass: fixed.one, position: [1, 2] });
      export const x: number = world.definition(body).position!.x;
      world.add(world.exact.definition(body));
      for (const joint of world.joints()) world.replaceJoint(joint, world.exact.jointDefinition(joint));
      world.apply({ do: "set_world", value: world.settings() });
      world.apply(new ReplayPlayer("").commands(0)[0].command);
      const system = world.addParticleSystem({ linearDamping: 1, pins: [{ particle: 0, body }] });
      world.apply({ do: "set_particle_system", system, value: world.exact.particleSettings(system) });
      world.apply({ do: "add_link", system, link: world.particleLinks(system)[0] });
      const ground = world.exact.groundUnder([0, 0, 9]);
      world.set(body, { tilt: quaternion.between([0, 0, 1], ground!.normal) });
      world.add({ volumes: [{ type: "mesh", mesh: new Mesh([], []) }, { type: "box", size: [1, 2, 3] }] });
      // @ts-expect-error
      world.overlap3d({ type: "mesh", mesh: new Mesh([], []) }, [0, 0, 0]);
      // @ts-expect-error
      world.particles(body);
      // @ts-expect-error
      world.add({ mass: fixed.one * fixed.one });
      // @ts-expect-error
      world.removeJoint(body);`;
    writeFileSync(join(project, "misuse.ts"), misuse);
    tsc("--noEmit", "--module", "nodenext", "--lib", "es2022", "misuse.ts");
  });

  const nodeTypes = ["--types", "node", "--typeRoots", join(root, "node_modules/@types"), "--skipLibCheck"];
  tsc("--module", "nodenext", ...nodeTypes, "first-game.ts", "recorded-game.ts");

  await context.test("the first game plays to rest", () => {
    assert.match(run("node", "first-game.js"), /^[1-9]\d{1,3} [0-9a-f]{16}\n$/);
  });

  await context.test("the native command verifies a game that TypeScript recorded", () => {
    const { ticks, hash, hits } = JSON.parse(run("node", "recorded-game.js", "game.replay"));
    assert.ok(ticks === 240 && hits > 0);
    fixstep("verify", join(project, "game.replay"));
    const lastLine = readFileSync(join(project, "game.replay"), "utf8").trim().split("\n").at(-1);
    assert.deepEqual(JSON.parse(lastLine), { end_tick: ticks, end_hash: hash });
  });
});
