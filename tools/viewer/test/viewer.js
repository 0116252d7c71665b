import { readFile } from "node:fs/promises";

/** Works the page as a user would, and reads only what it shows. */
export class Viewer {
  constructor(page) {
    this.page = page;
  }

  text(selector) {
    return this.page.locator(selector).textContent();
  }

  async waitForText(selector, wanted) {
    await this.page.locator(selector).filter({ hasText: wanted }).waitFor();
  }

  async tick() {
    return Number(await this.page.locator("#tick").inputValue());
  }

  async typeTick(tick) {
    await this.page.getByRole("textbox", { name: "Go to a tick" }).fill(String(tick));
    await this.press("Enter");
  }

  async waitForTick(isWanted) {
    while (!isWanted(await this.tick())) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** Each line under the hash, after its tone. */
  verdicts() {
    return this.page.locator("#verdict p").evaluateAll((all) => all.map((p) => `${p.className}: ${p.textContent}`));
  }

  marks() {
    return this.page.locator(".mark").evaluateAll((all) => all.map((mark) => mark.ariaLabel));
  }

  /** The two sides' values in the panel of differences, by label. `part` narrows each down. */
  compared(part = "") {
    const read = (all, part) =>
      all.map((each) => [
        each.querySelector("h3").textContent,
        [...each.querySelectorAll(`dd ${part}`)].map((value) => value.textContent),
      ]);
    return this.page.locator(".compared").evaluateAll(read, part).then(Object.fromEntries);
  }

  /** Whether all of an element shows, without scrolling, and nothing lies over its middle. */
  isOnScreen(selector) {
    return this.page.locator(selector).evaluate((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const inFront = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && element.contains(inFront);
    });
  }

  hash() {
    return this.text("#hash");
  }

  /** A definition list, as an object. */
  rows(selector) {
    return this.page
      .locator(`${selector} dt`)
      .evaluateAll((terms) =>
        Object.fromEntries(terms.map((term) => [term.textContent, term.nextElementSibling.textContent])),
      );
  }

  scores() {
    return this.page.locator(".score b").evaluateAll((all) => all.map((score) => Number(score.textContent)));
  }

  /** Waits until the page has drawn the outcome of all that was asked of it, and nothing moves. */
  async idle() {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.waitForFunction(() => document.querySelector("canvas").ariaBusy === "false");
  }

  /** Works a button or a switch by its label, without waiting for what follows. */
  click(name) {
    const [button, checkbox, toggle] = ["button", "checkbox", "switch"].map((role) =>
      this.page.getByRole(role, { name, exact: true }),
    );
    return button.or(checkbox).or(toggle).click();
  }

  async use(name) {
    await this.click(name);
    await this.idle();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.idle();
  }

  /** Each file is a path, or a name with bytes. */
  async choose(files, button = "Open…") {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.click(button)]);
    const given = [files].flat().map((file) => (file.name ? { ...file, mimeType: "application/octet-stream" } : file));
    await chooser.setFiles(given);
    await this.idle();
  }

  async scrubTo(tick) {
    await this.page.getByRole("slider", { name: "Tick", exact: true }).fill(String(tick));
    await this.idle();
  }

  async setRate(rate) {
    await this.page
      .getByRole("slider", { name: "Tick rate" })
      .fill(String([2, 5, 10, 15, 20, 30, 60, 120, 240].indexOf(rate)));
    await this.waitForText("#rate-text", new RegExp(`^${rate} Hz`));
  }

  async download() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click("Download replay")]);
    return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
  }

  /** What the inspector shows of a body, with its vectors as numbers. */
  async body(name) {
    await this.page.getByRole("searchbox").fill(name);
    await this.page.locator("#body-name").filter({ hasText: name, visible: true }).waitFor();
    await this.page.getByRole("searchbox").blur();
    const rows = await this.rows("#body-details");
    const [position, velocity] = [rows.position, rows.velocity].map((text) => text.split(", ").map(Number));
    return { ...rows, position, velocity };
  }

  /** Works out, from the pointer's readout, how the world lies on the page. */
  async view() {
    const box = await this.page.locator("canvas").boundingBox();
    const [left, top, span] = [Math.round(box.x + 30), Math.round(box.y + 140), Math.round(box.width - 60)];
    const worldAt = async (x) => {
      await this.page.mouse.move(x, top);
      return (await this.text("#cursor")).split(", ").map(Number);
    };
    const [[x0, y0], [x1, y1]] = [await worldAt(left), await worldAt(left + span)];
    const [dx, dy] = [(x1 - x0) / span, (y1 - y0) / span];
    const scale = 1 / Math.hypot(dx, dy);
    const pixel = ([x, y]) => [
      left + ((x - x0) * dx + (y - y0) * dy) * scale ** 2,
      top + ((x - x0) * dy - (y - y0) * dx) * scale ** 2,
    ];
    return { scale, pixel };
  }

  async pixel(point) {
    return (await this.view()).pixel(point);
  }

  /** Presses at one point of the world and drags to another, without letting go. */
  async drag(from, to) {
    const { pixel } = await this.view();
    await this.page.mouse.move(...pixel(from));
    await this.page.mouse.down();
    await this.page.mouse.move(...pixel(to), { steps: 2 });
  }

  /** Aims with the mouse, at a power from 0 to 1. */
  async aim(name, target, power) {
    const pull = 14 + 140 * power;
    const [x, y] = (await this.body(name)).position;
    const back = pull / (await this.view()).scale / Math.hypot(target[0] - x, target[1] - y);
    await this.drag([x, y], [x - back * (target[0] - x), y - back * (target[1] - y)]);
    await this.idle();
  }

  async release() {
    await this.page.mouse.up();
    await this.idle();
  }

  async flick(name, target, power) {
    await this.aim(name, target, power);
    await this.release();
  }

  /** Each step holds the pixel of each finger. */
  async touch(...steps) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const [number, fingers] of [...steps, []].entries()) {
      const type = number === 0 ? "touchStart" : fingers.length ? "touchMove" : "touchEnd";
      await session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
      });
    }
    await this.idle();
  }

  /** How many of the canvas's pixels have about this color: in all, or within `radius` of a pixel of the page. */
  countColor(hex, [x, y] = [0, 0], radius = 5000) {
    const count = (canvas, [hex, x, y, radius]) => {
      const wanted = hex.match(/\w\w/g).map((part) => parseInt(part, 16));
      const { left, top } = canvas.getBoundingClientRect();
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let found = 0;
      for (let i = 0; i < data.length / 4; ++i) {
        if (data[4 * i + 3] < 128 || wanted.some((value, part) => Math.abs(data[4 * i + part] - value) > 40)) continue;
        const [across, down] = [(i % width) / devicePixelRatio, Math.floor(i / width) / devicePixelRatio];
        if (Math.hypot(left + across - x, top + down - y) <= radius) ++found;
      }
      return found;
    };
    return this.page.locator("canvas").evaluate(count, [hex, x, y, radius]);
  }
}
