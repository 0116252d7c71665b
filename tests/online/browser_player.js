// Plays examples/online/rink.hpp in Chromium, and prints what examples/online/player.cpp does.
// usage: node browser_player.js ADDRESS TOKEN
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { launchChromium } from "../../bindings/js/test/chromium.js";

async function playInPage([address, token]) {
  const { connect, field, init, loadState, saveState, World } = await import("/index.js");
  await init();
  const layout = field.record({ touches: field.list(field.int) });
  let state = { touches: [0, 0, 0] };
  const game = {
    beforeStep(world, { players }) {
      players.forEach(({ bytes }, seat) => {
        const value = [1, 2].map((bit) => (bytes[0] & bit ? 20 : -20));
        if (bytes.length > 0) world.apply({ do: "apply_force", body: world.findByKey(seat + 1), value });
      });
    },
    afterStep(world) {
      for (const { type, a, b } of world.events()) {
        if (type === "contact_begin" && b.key === 100n && a.key !== 0n) state.touches[Number(a.key) - 1]++;
      }
    },
    save: () => saveState(layout, state),
    load: (bytes) => (state = loadState(layout, bytes)),
  };
  const world = new World();
  let asked = 0;
  const client = await connect(address, world, game, { token, input: () => ({ bytes: Uint8Array.of(asked++ >> 5) }) });
  requestAnimationFrame(function frame() {
    client.update();
    if (client.active) requestAnimationFrame(frame);
  });
  await client.finished;
  return `hash ${world.hash()}\ntouches ${state.touches.join(" ")}\nrollbacks ${client.session.rollbacks}`;
}

const files = createServer(({ url }, response) => {
  const script = new URL(`../../bindings/js/dist${url}`, import.meta.url);
  const isScript = url.endsWith(".js") && existsSync(script);
  response.setHeader("content-type", isScript ? "text/javascript" : "text/html");
  response.end(isScript ? readFileSync(script) : "<!doctype html>");
}).listen(0, "127.0.0.1");
const browser = await launchChromium();
try {
  // The game server's certificate is self-signed.
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  page.on("console", (message) => console.error(message.text()));
  await page.goto(`http://127.0.0.1:${files.address().port}/`);
  console.log(await page.evaluate(playInPage, process.argv.slice(2)));
} finally {
  await browser.close();
  files.close();
}
