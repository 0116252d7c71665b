// Plays a break, lines up the next shot, and saves the page as docs/images/viewer.png. It needs pngquant.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { startBrowser } from "./test/browser.js";

const { visit, stop } = await startBrowser();
try {
  await visit({ viewport: { width: 1360, height: 800 } }, async (viewer) => {
    await viewer.use("vs computer");
    await viewer.flick("cue ball", [0.5, 0.012], 1);
    await viewer.press("s", "s", "s", "s", "s");
    await viewer.aim("cue ball", [-0.175, -0.005], 0.8);
    const picture = execFileSync("pngquant", ["--speed", "1", "--nofs", "--posterize", "2", "--strip", "-"], {
      input: await viewer.page.screenshot(),
    });
    writeFileSync(new URL("../../docs/images/viewer.png", import.meta.url), picture);
  });
} finally {
  await stop();
}
