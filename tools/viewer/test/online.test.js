import assert from "node:assert/strict";
import { join } from "node:path";
import { assertNear, fixstep, pageTest, readBack, repository, start, visit } from "./support.js";

const online = { demo: "online", viewport: { width: 880, height: 520 } };

async function serve(t, scene, ...options) {
  const server = start(
    t,
    "serve",
    join(repository, scene),
    "--port",
    0,
    "--websocket-port",
    0,
    "--timeout",
    120,
    ...options,
  );
  return { server, address: `127.0.0.1:${(await server.next("listening")).websocket_port}` };
}

async function joinAt(viewer, address) {
  await viewer.page.getByRole("textbox", { name: "The server's address" }).fill(address);
  await viewer.click("Join");
}

/** Nothing on the rink but a correction has less green than both red and blue. */
function showsPink() {
  const canvas = document.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  for (let i = 0; i < data.length; i += 4)
    if (data[i + 3] === 255 && Math.min(data[i], data[i + 2]) > data[i + 1] + 40) return true;
  return false;
}

/** Steers a mallet until both pages show it there. */
async function steer(viewer, other, seat, place) {
  await viewer.page.mouse.move(...(await viewer.pixel(place)));
  for (const each of [viewer, other]) {
    const isThere = async () =>
      Math.hypot(...(await each.body(`player${seat} mallet`)).position.map((x, i) => x - place[i])) < 0.15;
    while (!(await isThere()));
  }
}

pageTest("two pages play through fixstep serve, roll back on a bad network, and end with its hash", online, (one, t) =>
  visit(online, async (two) => {
    const { server, address } = await serve(
      t,
      "tools/viewer/hockey.json",
      "--ticks",
      1_000_000,
      "--max-prediction",
      20,
    );
    assert.equal(await one.page.evaluate(showsPink), false);
    await joinAt(one, address);
    await one.waitForText("#headline", "Waiting for the other player");
    await joinAt(two, address);
    await two.waitForText("#verdict", "Matches the server");
    assert.match(await one.text("#scores"), /^Coral · you/);
    assert.match(await two.text("#scores"), /Blue · you/);
    assert.ok((await two.pixel([6, 0]))[0] < (await two.pixel([-6, 0]))[0], "each sees its own end on the left");

    await one.page.getByRole("slider", { name: "Delay" }).fill("200");
    await one.page.getByRole("slider", { name: "Loss" }).fill("20");
    await one.waitForText("#network-details", /ping([2-9]\d\d|\d{4,}) mslost going up[1-9]/);
    await steer(one, two, 0, [-3, 2]);
    let isDrawn = false;
    const drawn = one.page.waitForFunction(showsPink).finally(() => (isDrawn = true));
    for (let side = 1; !isDrawn; side = -side) await two.page.mouse.move(200, 290 + 70 * side, { steps: 8 });
    await drawn;
    assert.ok(Number(await one.text("#rollbacks")) > 0);
    assert.match(await one.page.locator("#rollback-bars").getAttribute("d"), /^M/);
    await steer(two, one, 1, [4, -1]);

    await one.click("New game");
    await one.click("Keep it");
    server.stop();
    const { hash, replay } = await server.next("finished");
    for (const viewer of [one, two]) {
      await viewer.page.locator("#outcome").waitFor();
      assert.deepEqual([await viewer.hash(), await viewer.verdicts()], [hash, ["good: Matches the server"]]);
    }
    assert.deepEqual(await one.scores(), await two.scores());
    assert.equal(fixstep("verify", replay).replays[0].status, "ok");
    await two.choose(readBack(replay));
    await two.use("To the end");
    assertNear((await two.body("player1 mallet")).position, [4, -1], 1.5);
  }),
);

pageTest(
  "a server that is of another game, or gone, gets a message",
  { ...online, expected: /WebSocket/ },
  async (viewer, t) => {
    const { server, address } = await serve(t, "examples/scenes/carrom.json");
    await joinAt(viewer, address);
    await viewer.waitForText("#join-failure", "not one of hockey.json");
    server.stop();
    await server.closed;
    await joinAt(viewer, address);
    await viewer.waitForText("#join-failure", `cannot connect to ws://${address}`);
  },
);

pageTest(
  "a missing player is named, and a killed server is given up",
  { ...online, expected: /WebSocket/ },
  async (viewer, t) => {
    const { server, address } = await serve(
      t,
      "tools/viewer/hockey.json",
      "--ticks",
      1_000_000,
      "--players-to-start",
      1,
      "--folder",
      "killed",
    );
    await joinAt(viewer, address);
    await viewer.waitForText("#headline", "Blue is away.");
    await viewer.waitForText("#verdict", "Matches the server");
    server.stop("SIGKILL");
    await viewer.waitForText("#verdict .warning", "Matched the server up to tick");
    await viewer.waitForText("#join-failure", "gave up after");
    assert.deepEqual(await viewer.verdicts(), ["neutral: No match is in play"]);
    assert.ok(await viewer.isOnScreen("#address"));
  },
);
