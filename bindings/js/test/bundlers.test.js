// The packed package, through each bundler with no configuration, in a real Chromium.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import { formatHash, World } from "fixstep";
import * as vite7 from "vite";
import webpack from "webpack";
import { launchChromium } from "./chromium.js";
import { root } from "./support.js";
import { projectWithTarball } from "./tarball.js";

// This package's own Vite is version 7, and the repository's is 8.
const vite8 = await import(pathToFileURL(createRequire(join(root, "package.json")).resolve("vite")));

function playGame() {
  const world = new World({ preset: "flick" });
  world.add({ position: [0, -3], velocity: [0, 12], shape: { type: "circle", radius: 0.4 } });
  world.add({ position: [0.1, 2], shape: { type: "circle", radius: 0.4 } });
  world.runUntilSettled();
  return formatHash(world.hash());
}

// Each script makes `result` a promise of the game's hash.
const scripts = {
  "game.js": `import { formatHash, init, World } from "fixstep";
    export const play = (source) => init(source).then(${playGame});`,
  "worker.js": `import { play } from "./game.js";
    play().catch(String).then((hash) => postMessage(hash));`,
  "in-page.js": `import { play } from "./game.js";
    globalThis.result = play();`,
  "in-worker.js": `const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    globalThis.result = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));`,
  "by-url.js": `import url from "fixstep/fixstep.wasm?url";
    import { play } from "./game.js";
    globalThis.result = play(url);`,
};
const moduleTag = (file) => `<script type="module" src="./${file}"></script>`;
const classicTag = (file) => `<script src="./${file}"></script>`;

test("the tarball loads with no configuration", async (context) => {
  const { project, run } = projectWithTarball(context);
  const write = (file, text) => writeFileSync(join(project, file), text);
  for (const [file, text] of Object.entries(scripts)) write(file, text);
  const expected = playGame();
  const browser = await launchChromium();
  context.after(() => browser.close());

  /** Opens a page of one of Vite's servers, and closes both. */
  async function assertPlays(server, file = "") {
    const page = await browser.newPage();
    try {
      const failed = new Promise((_, reject) => page.on("pageerror", reject));
      const played = page
        .goto(server.resolvedUrls.local[0] + file)
        .then(() => page.waitForFunction("globalThis.result", null, { timeout: 120_000 }))
        .then((result) => result.jsonValue());
      assert.equal(await Promise.race([played, failed]), expected);
    } finally {
      await page.close();
      await server.close();
    }
  }

  const address = { host: "127.0.0.1", port: 0 };
  const options = { root: project, logLevel: "error", server: address, preview: address };

  /** Serves the project's folder as plain files. */
  async function assertStaticPagePlays(html) {
    write("static.html", html);
    await assertPlays(await vite8.preview({ ...options, appType: "mpa", build: { outDir: "." } }), "static.html");
  }

  for (const [major, vite] of Object.entries({ 7: vite7, 8: vite8 })) {
    assert.equal(vite.version.split(".")[0], major);
    for (const script of ["in-page.js", "in-worker.js", "by-url.js"]) {
      await context.test(`Vite ${major}'s dev server: ${script}`, async () => {
        write("index.html", moduleTag(script));
        await assertPlays(await (await vite.createServer(options)).listen());
      });
      await context.test(`Vite ${major}'s build: ${script}`, async () => {
        await vite.build(options);
        await assertPlays(await vite.preview(options));
      });
    }
  }

  const bundle = (more) => esbuild.build({ absWorkingDir: project, bundle: true, outdir: "esbuild", ...more });
  for (const [format, tag] of Object.entries({ iife: classicTag, esm: moduleTag })) {
    await context.test(`esbuild: ${format}`, async () => {
      const { warnings } = await bundle({ entryPoints: ["in-page.js"], format });
      assert.deepEqual(warnings, []);
      await assertStaticPagePlays(tag("esbuild/in-page.js"));
    });
  }

  await context.test("esbuild: for Node", async () => {
    write("in-node.js", 'import { play } from "./game.js"; play().then(console.log);');
    await bundle({ entryPoints: ["in-node.js"], platform: "node", outExtension: { ".js": ".cjs" } });
    assert.equal(run("node", "esbuild/in-node.cjs").trim(), expected);
  });

  for (const script of ["in-page.js", "in-worker.js"]) {
    await context.test(`webpack: ${script}`, async () => {
      const output = { path: join(project, "webpack") };
      const stats = await promisify(webpack)({ mode: "production", context: project, entry: `./${script}`, output });
      assert.deepEqual(stats.toJson().errors, []);
      await assertStaticPagePlays(classicTag("webpack/main.js"));
    });
  }

  await context.test("no bundler, with an import map", async () => {
    const map = '<script type="importmap">{"imports": {"fixstep": "./node_modules/fixstep/dist/index.js"}}</script>';
    await assertStaticPagePlays(map + moduleTag("in-page.js"));
  });
});
