// The built site in a real Chromium.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { preview } from "vite";
import { Viewer } from "./viewer.js";

/** In milliseconds. Nothing waits this long unless it has failed. */
const patience = 120_000;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.CHROMIUM || places.find(existsSync) || assert.fail("Put chromium on the PATH, or set CHROMIUM.");
}

/** Serves the site from a sub-path, since it must work from any. */
export async function startBrowser() {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  const root = fileURLToPath(new URL("..", import.meta.url));
  const server = await preview({
    root,
    base: "/some/folder/",
    appType: "mpa",
    logLevel: "error",
    preview: { port: 0 },
  });
  const [address] = server.resolvedUrls.local;

  /**
   * Gives `use` a fresh page, and fails if that logs an error or asks for anything outside the site.
   * The page prefers reduced motion, so whatever it opens starts paused.
   */
  async function visit({ demo = "", script, ...options }, use) {
    const context = await browser.newContext({
      viewport: { width: 1200, height: 760 },
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(patience);
    const faults = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("request", (request) => request.url().startsWith(address) || faults.push(`asked for ${request.url()}`));
    try {
      if (script) await context.addInitScript(script);
      const viewer = new Viewer(await context.newPage());
      await viewer.page.goto(`${address}#${demo}`);
      await viewer.waitForText("#hash", /^[0-9a-f]{16}$/);
      await use(viewer);
    } finally {
      await context.close();
      assert.deepEqual(faults, []);
    }
  }

  return { visit, stop: () => Promise.all([browser.close(), server.close()]) };
}
