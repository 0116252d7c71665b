// Follows docs/online-game.md from an empty folder, and plays the game in Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import * as esbuild from "esbuild";
import { launchChromium } from "./chromium.js";
import { fixstep, root, until } from "./support.js";
import { projectWithTarball } from "./tarball.js";

/** Each file as a reader would put it together from the tutorial's blocks. */
function tutorialFiles() {
  const files = {};
  const page = readFileSync(join(root, "docs/online-game.md"), "utf8");
  for (const [, file, text] of page.matchAll(/<!-- from: \S+\/air-hockey\/(\S+) -->\n```\w+\n(.*?)```/gs)) {
    files[file] = (files[file] ?? "") + text;
  }
  return files;
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

test("two pages play the tutorial's game to one hash, through a reload and a killed server", async (context) => {
  let server;
  context.after(() => server?.kill("SIGKILL"));
  // In place of its downloads, the tutorial gets the repository's copies of ws and esbuild.
  const { project, run } = projectWithTarball(context, ["ws"]);
  process.env.PATH += delimiter + join(root, "node_modules/.bin");
  const port = await freePort();
  for (const [file, text] of Object.entries(tutorialFiles())) {
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), text.replace("8080", port));
  }
  run("npm", "run", "build");
  assert.match(run("node", "out/check.js"), /^In step/);

  let log = "";
  async function startServer() {
    server = spawn("node", ["out/server.js"], { cwd: project, stdio: ["ignore", "pipe", "inherit"] });
    log = "";
    server.stdout.on("data", (text) => (log += text));
    await until(() => log.includes("Listening"));
  }
  await startServer();
  const files = await esbuild.context({});
  context.after(() => files.dispose());
  const served = await files.serve({ servedir: join(project, "public"), host: "127.0.0.1", port: await freePort() });

  const browser = await launchChromium();
  context.after(() => browser.close());
  const [hashes, pages] = [[], []];
  const says = (page, text) => page.getByText(text).waitFor();
  for (const status of ["Waiting for the other player", "You are Blue"]) {
    const page = await browser.newPage({ viewport: { width: 960, height: 700 } });
    page.setDefaultTimeout(120_000);
    page.on("console", (message) => hashes.push(...(message.text().match(/(?<=Final hash: )\w+/) ?? [])));
    await page.goto(`http://127.0.0.1:${served.port}`);
    await says(page, status);
    pages.push(page);
  }
  const [red, blue] = pages;
  const { y: top } = await red.locator("canvas").boundingBox();
  const aim = (page, x, y) => page.mouse.move(480 + 400 * x, top + 240 - 400 * y);

  await blue.reload();
  await says(blue, "You are Blue");
  // Blue stands aside, where Red's page draws it. Red then scores from each face-off by aiming at the puck.
  await aim(blue, 0.8, 0.4);
  await red.waitForFunction(
    () => document.querySelector("canvas").getContext("2d").getImageData(800, 80, 1, 1).data[0] < 50,
  );
  await aim(red, 0, 0);
  await says(red, /^[1-4] : 0$/);
  await once((server.kill("SIGKILL"), server), "exit");
  await says(red, "Reconnecting");
  await startServer();
  assert.match(log, /1 matches resumed/);
  await Promise.all(pages.map((page) => says(page, "Red wins")));
  await until(() => log.includes("finished") && hashes.length === 2);
  const [, hash] = log.match(/finished +(\w+)/);
  assert.deepEqual(hashes, [hash, hash]);
  assert.doesNotMatch(log, /desync/);
  const replays = readdirSync(join(project, "matches")).filter((name) => name.endsWith(".replay"));
  assert.deepEqual(
    replays.map((name) => fixstep("verify", join(project, "matches", name)).replays[0].status),
    ["ok"],
  );
});
