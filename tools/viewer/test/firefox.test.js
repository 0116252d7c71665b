// Playwright drives only its own build of Firefox. So the system's opens a page that works the viewer in a frame.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { findProgram, patience, serveSite } from "./browser.js";
import { folder, hashesOf, readBack, repository } from "./support.js";

/** Runs in Firefox. Plays each replay to its end, the last in a worker, and posts what the viewer shows. */
async function playAll(names) {
  const frame = document.querySelector("iframe");
  const find = (id) => frame.contentDocument.getElementById(id);
  async function idle() {
    do await new Promise(frame.contentWindow.requestAnimationFrame);
    while (find("canvas").ariaBusy !== "false" || !find("hash").textContent);
  }
  const shown = [];
  for (const name of names) {
    await idle();
    if (name === names.at(-1) && !find("worker").checked) find("worker").click();
    const files = new DataTransfer();
    files.items.add(new File([await (await fetch(`/replay/${name}`)).blob()], name));
    find("open-files").files = files.files;
    find("open-files").dispatchEvent(new Event("change"));
    await idle();
    find("finish").click();
    await idle();
    shown.push(["headline", "verdict", "hash", "message-text"].map((id) => find(id).textContent));
  }
  await fetch("/shown", { method: "POST", body: JSON.stringify(shown) });
}

/** All that Firefox sends to another machine goes to a proxy that hangs up, and it looks up no names. */
async function makeProfile(t) {
  const proxy = createServer((socket) => socket.destroy());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": proxy.address().port,
    "network.proxy.socks5_remote_dns": true,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "ui.prefersReducedMotion": 1,
  };
  const profile = join(folder, "firefox");
  mkdirSync(profile);
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  return profile;
}

test("replays verify in Firefox, on the page and in a worker", { timeout: 2 * patience }, async (t) => {
  const names = ["eight-ball.replay", "cloth.replay", "machines.replay"];
  const replays = new Map(names.map((name) => [name, readBack(join(repository, "replays", name))]));
  let report;
  const shown = new Promise((resolve) => (report = resolve));
  const server = await serveSite((request, response, next) => {
    const [, route, name] = request.url.split("/");
    if (route === "replay") return response.end(replays.get(name).buffer);
    if (route === "shown")
      return json(request)
        .then(report)
        .then(() => response.end());
    if (route !== "driver") return next();
    const script = `onload = () => (${playAll})(${JSON.stringify(names)})`;
    response.setHeader("Content-Type", "text/html");
    response.end(
      `<!doctype html><iframe src="/some/folder/" width="1100" height="600"></iframe><script>${script}</script>`,
    );
  });

  const profile = await makeProfile(t);
  const address = new URL("/driver", server.resolvedUrls.local[0]).href;
  const firefox = spawn(
    findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    ["--headless", "--no-remote", "--profile", profile, address],
    {
      env: { ...process.env, HOME: profile },
      stdio: "ignore",
    },
  );
  const exited = once(firefox, "exit");
  t.after(() => (firefox.kill(), Promise.all([exited, server.close()])));
  assert.deepEqual(
    await Promise.race([shown, exited]),
    names.map((name) => [name, "Matches the recording", hashesOf(replays.get(name)).at(-1), ""]),
  );
});
