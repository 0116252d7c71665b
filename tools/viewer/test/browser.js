// The built site in a real Chromium.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { preview } from "vite";
import { Viewer } from "./viewer.js";

/** In milliseconds. Nothing waits this long unless it has failed. */
export const patience = Number(process.env.PATIENCE ?? 120_000);

export function findProgram(variable, names) {
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return (
    process.env[variable] || places.find(existsSync) || assert.fail(`Put ${names[0]} on the PATH, or set ${variable}.`)
  );
}

const launchChromium = () =>
  chromium.launch({
    executablePath: findProgram("CHROMIUM", [
      "chromium-headless-shell",
      "chromium",
      "chromium-browser",
      "google-chrome",
    ]),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });

function speedUpTheClock(speed) {
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => request((time) => callback(speed * time));
}

/** Serves the site from a sub-path, since it must work from any. `first` may answer a request in its place. */
export function serveSite(first = (request, response, next) => next()) {
  return preview({
    root: fileURLToPath(new URL("..", import.meta.url)),
    base: "/some/folder/",
    appType: "mpa",
    logLevel: "error",
    preview: { port: 0 },
    plugins: [{ name: "first", configurePreviewServer: ({ middlewares }) => void middlewares.use(first) }],
  });
}

export async function startBrowser() {
  const browser = await launchChromium();
  const server = await serveSite();
  const [address] = server.resolvedUrls.local;

  /**
   * Gives `use` a fresh page, and fails if that logs an error that is not `expected`, or asks for anything outside the site.
   * The page prefers reduced motion, so whatever it opens starts paused. It plays at `speed` times real time.
   */
  async function visit({ demo = "", speed = 8, script, expected, ...options }, use) {
    const context = await browser.newContext({
      viewport: { width: 1200, height: 760 },
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(patience);
    const faults = [];
    context.on(
      "console",
      (message) => message.type() === "error" && !expected?.test(message.text()) && faults.push(message.text()),
    );
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("request", (request) => request.url().startsWith(address) || faults.push(`asked for ${request.url()}`));
    try {
      await context.addInitScript(speedUpTheClock, speed);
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
