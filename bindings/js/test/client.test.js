// The client on a transport in memory. server.test.js has it on sockets.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, LockstepHost, World } from "fixstep";
import { createRace, Race } from "./match.js";
import { until } from "./support.js";

/** A host of one seat, and a transport to it that loses every third unreliable packet. */
function hostInMemory(context, more = {}) {
  const { world, game, options } = createRace({ playersToStart: 1, timeoutMs: 600_000, ...more });
  const host = new LockstepHost(world, game, options);
  const net = { host, game, listeners: [], down: false };
  let sent = 0;
  const passes = (reliable) => reliable || ++sent % 3 !== 0;
  net.transport = (url, listener) => {
    const connection = net.listeners.push(listener) - 1;
    if (net.down) listener.close("it is down");
    else listener.open();
    return {
      send: (bytes, reliable) => passes(reliable) && host.receive(connection, bytes),
      close: () => host.disconnect(connection),
    };
  };
  net.update = () => {
    host.update(5);
    for (const { connection, bytes, reliable, last } of host.takePackets()) {
      if (passes(reliable)) net.listeners[connection].message(bytes);
      if (last) net.listeners[connection].close("");
    }
  };
  const timer = setInterval(net.update, 5);
  context.after(() => clearInterval(timer));
  net.join = async (options, game = new Race()) => {
    const client = await connect("ws://localhost", new World(), game, {
      token: host.token(0),
      transport: net.transport,
      ...options,
    });
    context.after(() => client.dispose());
    return client;
  };
  return net;
}

test("orders act once, and a lost connection comes back", async (context) => {
  const net = hostInMemory(context);
  const client = await net.join({ input: () => ({ bytes: Uint8Array.of(2) }) });
  client.order("first");
  await until(() => net.game.state.orders.length === 1);
  net.down = true;
  net.listeners[0].close("cut");
  await until(() => net.listeners.length === 3);
  assert.ok(client.reconnecting);
  net.down = false;
  await until(() => !client.reconnecting);
  client.order("second");
  await until(() => net.game.state.orders.length === 2);
  net.host.finish();
  await client.finished;
  assert.deepEqual([net.game.state.orders, client.session.world.hash()], [["first", "second"], net.host.world.hash()]);
  assert.deepEqual([client.active, client.update()], [false, 1]);
});

test("a page that was frozen while it reconnected still has its patience", async (context) => {
  const net = hostInMemory(context);
  const client = await net.join({ patienceMs: 600_000 });
  net.down = true;
  net.listeners[0].close("cut");
  await until(() => client.reconnecting);
  const now = performance.now.bind(performance);
  context.mock.method(performance, "now", () => now() + 3_600_000);
  const tries = net.listeners.length;
  await Promise.race([client.finished, until(() => !client.active || net.listeners.length >= tries + 2)]);
  net.down = false;
  await until(() => !client.reconnecting);
  assert.ok(client.active);
});

test("orders that do not fit one input are spread over several", async (context) => {
  const net = hostInMemory(context, { maxInputBytes: 64 });
  const client = await net.join();
  assert.throws(() => client.command({ do: "set_velocity" }), { message: "body: is missing" });
  const orders = Array.from({ length: 50 }, (_, place) => `order ${place}`);
  for (const order of orders) client.order(order);
  await until(() => net.game.state.orders.length >= orders.length);
  assert.deepEqual(net.game.state.orders, orders);
});

test("with neither frames nor timers, as in a hidden tab, messages keep it playing", async (context) => {
  const net = hostInMemory(context);
  const timers = context.mock.method(globalThis, "setInterval", () => undefined);
  const client = await net.join();
  timers.mock.restore();
  await until(() => client.session.confirmedTick > 60);
  assert.equal(net.listeners.length, 1);
});

test("a paused world is drawn still", async (context) => {
  const net = hostInMemory(context);
  const client = await net.join();
  await until(() => client.update() < 1);
  net.host.pause();
  let still = 0;
  await until(() => (still = client.update() === 1 ? still + 1 : 0) === 20);
});

test("each way to fail has its message", async (context) => {
  const net = hostInMemory(context);
  await assert.rejects(net.join({ token: "wrong" }), { code: "invalid_state", message: /^the host refused: .*token/ });
  await assert.rejects(net.join({ signal: AbortSignal.abort() }), { message: /closed before it joined/ });
  await assert.rejects(net.join({ tokn: "" }), { message: "tokn: is not a known key" });

  const error = new Error("oops");
  const beforeStep = () => {
    throw error;
  };
  await assert.rejects((await net.join({}, Object.assign(new Race(), { beforeStep }))).finished, error);

  const client = await net.join({ patienceMs: 300 });
  net.down = true;
  net.listeners.at(-1).close("cut");
  await assert.rejects(client.finished, { code: "io", message: /^lost ws:\/\/localhost, and gave up .*: it is down/ });
  await assert.rejects(net.join(), { code: "io", message: "cannot connect to ws://localhost: it is down" });
});

test("a token is not sent in the clear", async () => {
  const dialed = [];
  const transport = (url, listener) => (dialed.push(url), listener.close("mock"), { close() {} });
  const join = (url, more) => connect(url, new World(), {}, { transport, ...more });
  for (const url of [
    "ws://game.invalid",
    "http://game.invalid",
    "ws://127.0.0.1.invalid",
    "ws://localhost@game.invalid",
  ]) {
    await assert.rejects(join(url), { code: "invalid_value", message: /in the clear/ });
  }
  await assert.rejects(join("game.invalid:80"), { message: /^url: must be a ws/ });
  assert.deepEqual(dialed, []);
  for (const url of ["wss://game.invalid", "ws://[::1]:1", "ws://127.1"])
    await assert.rejects(join(url), { code: "io" });
  await assert.rejects(join("ws://game.invalid", { allowUnencrypted: true }), { code: "io" });
  assert.equal(dialed.length, 4);
});
