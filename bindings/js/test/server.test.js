import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createConnection, Server, Socket } from "node:net";
import { syncBuiltinESMExports } from "node:module";
import { hostname } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { formatHash, LockstepSession, World } from "fixstep";
import { connect, serve } from "fixstep/node";
import { WebSocket } from "ws";
import { createRace, Race } from "./match.js";
import { fixstep, nativeCommand, root, temporaryFolder, until } from "./support.js";

async function start(context, options = {}) {
  const errors = [];
  const server = await serve({
    port: 0,
    folder: false,
    createMatch: (setup) => createRace({ timeoutMs: 600_000, ...setup }),
    onError: (error, id) => errors.push({ error, id }),
    ...options,
  });
  context.after(() => server.close());
  return Object.assign(server, { errors });
}

async function player(context, url, options) {
  const game = new Race();
  const client = await connect(url, new World(), game, { input: () => ({ bytes: Uint8Array.of(1) }), ...options });
  context.after(() => client.dispose());
  return Object.assign(client, { game });
}

const seatBoth = (context, { url }, { host }, options) =>
  Promise.all([0, 1].map((seat) => player(context, url, { token: host.token(seat), ...options })));

async function assertFinishes({ host }, clients) {
  const hash = host.world.hash();
  host.finish();
  await Promise.all(clients.map((client) => client.finished));
  for (const { session } of clients) assert.equal(session.world.hash(), hash);
}

/** A bare WebSocket. Given a token, it takes that seat. */
async function socketTo(server, { token, ...options } = {}) {
  const socket = new WebSocket(server.url, "fixstep", options);
  await once(socket, "open");
  socket.on("error", () => {});
  if (token === undefined) return socket;
  socket.send(new LockstepSession(new World(), {}, { token }).takePackets()[0].bytes);
  await once(socket, "message");
  return socket;
}

/** Starts the native command, and gives a function that waits for one of its events. */
function nativeEvents(context, ...words) {
  const child = spawn(nativeCommand, [...words, "--json"], { stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => child.kill());
  const events = {};
  createInterface(child.stdout).on("line", (line) => (events[JSON.parse(line).event] = JSON.parse(line)));
  return (name) => until(() => events[name]).then(() => events[name]);
}

const closeOf = (socket) => new Promise((resolve) => socket.on("close", resolve));

test("matches share a port, and one that fails leaves the other", async (context) => {
  const server = await start(context);
  const [good, bad] = [server.open({ maxSpectators: 1, spectatorToken: "eye" }), server.open()];
  const [goodPlayers, badPlayers] = await Promise.all([good, bad].map((match) => seatBoth(context, server, match)));
  const watcher = await player(context, server.url, { spectate: true, token: "eye" });
  const error = new Error("a secret detail");
  bad.game.beforeStep = () => {
    throw error;
  };
  const message = "the host refused: the game failed on the server";
  await Promise.all(badPlayers.map((client) => assert.rejects(client.finished, { message })));
  assert.deepEqual([server.errors, server.matches()], [[{ error, id: bad.id }], [good]]);

  goodPlayers[1].order("go");
  await until(() => watcher.game.state.orders.length > 0);
  await assertFinishes(good, [...goodPlayers, watcher]);
  await assert.rejects(player(context, server.url, { token: "old" }), { message: /refused: .*token/ });
});

test("players with no token are paired, up to the limit", async (context) => {
  const server = await start(context, { openOnDemand: true, maxMatches: 2, gameVersion: 3, idleTimeoutMs: 500 });
  await assert.rejects(player(context, server.url), { message: /version/ });
  const clients = [];
  while (clients.length < 4) clients.push(await player(context, server.url, { gameVersion: 3 }));
  assert.deepEqual(
    clients.map(({ session }) => session.player),
    [0, 1, 0, 1],
  );
  await assert.rejects(player(context, server.url, { gameVersion: 3 }), { message: /^the host refused/ });

  const [deserted, kept] = server.matches();
  await until(() => deserted.host.started);
  for (const client of clients.slice(0, 2)) client.close();
  await until(() => server.matches().length === 1);
  assert.deepEqual(server.matches(), [kept]);
});

test("a match that was opened on demand and never played gives up its place", async (context) => {
  const server = await start(context, { openOnDemand: true, idleTimeoutMs: 100 });
  const invited = server.open();
  (await player(context, server.url)).close();
  await until(() => server.matches().length === 1);
  assert.deepEqual(server.matches(), [invited]);
});

test("a new server goes on with a match whose replay ends in a torn line", async (context) => {
  const folder = join(temporaryFolder(context), "matches");
  const first = await start(context, { folder });
  await assert.rejects(start(context, { folder }), { message: /another server uses/ });
  const { id, replayPath, ...match } = first.open({ maxPrediction: 4 });
  const clients = await seatBoth(context, first, match);
  clients[0].order("before");
  await until(() => clients[1].game.state.orders.length > 0 && clients[1].session.confirmedTick > 20);
  await first.close();
  const confirmed = Math.max(...clients.map(({ session }) => session.confirmedTick));
  assert.equal(fs.statSync(join(folder, `${id}.seats`)).mode & 0o777, 0o600);
  assert.ok(!fs.readFileSync(replayPath, "latin1").includes(clients[0].session.token));
  fs.appendFileSync(replayPath, '{"tick":');
  fs.writeFileSync(join(folder, "damaged.seats"), "{");

  const second = await start(context, { folder, port: first.port });
  const [resumed] = second.matches();
  assert.deepEqual([resumed.id, resumed.setup, resumed.game.state.orders], [id, { maxPrediction: 4 }, ["before"]]);
  assert.ok(resumed.host.world.tick >= confirmed);
  assert.deepEqual(
    second.errors.map((each) => each.id),
    ["damaged"],
  );
  await until(() => clients.every(({ session }) => session.confirmedTick > confirmed + 30));
  await assertFinishes(resumed, clients);
  await second.close();
  assert.equal(fixstep("verify", replayPath).replays[0].status, "ok");
  assert.deepEqual(fs.readdirSync(folder).sort(), [`${id}.replay`, "damaged.seats"]);
});

test("a tick that cannot be stored is never sent", async (context) => {
  const folder = temporaryFolder(context);
  const first = await start(context, { folder });
  const clients = await seatBoth(context, first, first.open());
  await until(() => clients[0].session.confirmedTick > 10);
  const full = context.mock.method(fs, "writeFileSync", () => assert.fail("the disk is full"));
  syncBuiltinESMExports();
  await until(() => first.errors.length > 0);
  full.mock.restore();
  syncBuiltinESMExports();
  assert.match(first.errors[0].error.message, /until the server restarts: the disk is full/);
  await until(() => clients.every((client) => client.reconnecting));
  const confirmed = Math.max(...clients.map(({ session }) => session.confirmedTick));
  await first.close();

  const second = await start(context, { folder, port: first.port });
  assert.ok(second.matches()[0].host.world.tick >= confirmed);
  await until(() => clients.every((client) => !client.reconnecting));
  await assertFinishes(second.matches()[0], clients);
  await second.close();
});

test("a recording that has stopped stops its match", async (context) => {
  const server = await start(context, { folder: temporaryFolder(context) });
  const { world } = server.open().host;
  world.loadSnapshot(world.saveSnapshot());
  await until(() => server.errors.length > 0);
  assert.match(server.errors[0].error.message, /^the match stops .*restore/);
});

test("the native command joins a match, and serves one", async (context) => {
  // The command runs no rules.
  const createMatch = () => ({ ...createRace({ lastTick: 90, timeoutMs: 600_000 }), game: {} });
  const server = await start(context, { createMatch });
  const match = server.open();
  const native = nativeEvents(context, "join", server.url, "--token", match.host.token(0));
  const guest = await connect(server.url, new World(), {}, { token: match.host.token(1) });
  context.after(() => guest.dispose());
  await until(() => !guest.active);
  assert.equal((await native("finished")).hash, formatHash(guest.session.world.hash()));

  const options = ["--players", "1", "--ticks", "90", "--port", "0", "--websocket-port", "0"];
  const scene = join(root, "examples/scenes/carrom.json");
  const served = nativeEvents(context, "serve", scene, ...options, "--folder", temporaryFolder(context));
  const client = await connect(`ws://127.0.0.1:${(await served("listening")).websocket_port}`, new World(), {});
  client.command({ do: "set_velocity", body: client.session.ownBodies()[0], value: [0, 1] });
  await client.finished;
  assert.equal((await served("finished")).hash, formatHash(client.session.world.hash()));
});

test("a folder has one server, whatever its process number, and a dead one's is taken", async (context) => {
  const folder = temporaryFolder(context);
  const locks = () => fs.readdirSync(folder).filter((name) => name.endsWith(".lock"));
  const other = join(folder, "server-other.lock");
  // As a server in another container, where it has the same number.
  fs.writeFileSync(other, `${process.pid}\n${hostname()}\n`);
  const renewing = setInterval(() => fs.utimesSync(other, new Date(), new Date()), 20);
  await assert
    .rejects(start(context, { folder }), { message: /another server uses/ })
    .finally(() => clearInterval(renewing));
  assert.deepEqual(locks(), ["server-other.lock"]);

  fs.utimesSync(other, 1, 1);
  const server = await start(context, { folder });
  assert.equal(locks().length, 1);
  assert.ok(!fs.existsSync(other));
  await server.close();
});

test("a server that lost its folder while it stood still writes no more", async (context) => {
  const folder = temporaryFolder(context);
  const server = await start(context, { folder });
  const match = server.open();
  const clients = await seatBoth(context, server, match);
  await until(() => clients[0].session.confirmedTick > 10);

  const lock = fs.readdirSync(folder).find((name) => name.endsWith(".lock"));
  fs.rmSync(join(folder, lock));
  const now = Date.now;
  context.mock.method(Date, "now", () => now() + 11_000);
  const files = () => [`${match.id}.replay`, `${match.id}.seats`].map((name) => fs.readFileSync(join(folder, name)));
  const before = files();
  await until(() => server.errors.some(({ id }) => id === match.id));
  assert.match(server.errors[0].error.message, /another server has taken/);
  assert.throws(() => server.open(), { message: /another server has taken/ });
  await server.close();
  assert.deepEqual(files(), before);
});

test("the client has the system probe a silent connection", async (context) => {
  const server = await start(context);
  const probing = context.mock.method(Socket.prototype, "setKeepAlive");
  await player(context, server.url, { token: server.open().host.token(0) });
  const ofClient = probing.mock.calls.filter((call) => call.this.remotePort === server.port);
  assert.deepEqual(ofClient.at(-1)?.arguments, [true, 15_000]);
});

test("wss:// works with a certificate that the client trusts", async (context) => {
  const words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test";
  const cwd = temporaryFolder(context);
  execFileSync("openssl", [...words.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], { cwd, stdio: "pipe" });
  const [cert, key] = ["cert", "key"].map((file) => fs.readFileSync(join(cwd, file), "utf8"));
  await assert.rejects(start(context, { tls: { cert: "cert.pem", key } }), { message: /^tls: .* PEM/ });
  const server = await start(context, { tls: { cert, key } });
  const match = server.open();
  assert.match(server.url, /^wss:/);
  await assert.rejects(seatBoth(context, server, match), { code: "io", message: /self-signed/ });
  const clients = await seatBoth(context, server, match, { ca: cert });

  // The deadline that ends a silent handshake has passed for the players too.
  await closeOf(createConnection(server.port, "127.0.0.1").resume());
  assert.deepEqual([0, 1].map((seat) => match.host.seat(seat).connection).sort(), [0, 1]);
  await assertFinishes(match, clients);
});

test("off loopback it needs TLS or a proxy", async (context) => {
  const listen = context.mock.method(Server.prototype, "listen", () => assert.fail("mock"));
  for (const host of ["0.0.0.0", "::", "game.invalid"]) {
    await assert.rejects(start(context, { host }), { code: "invalid_value", message: /in the clear/ });
  }
  await assert.rejects(start(context, { tsl: {} }), { message: "tsl: is not a known key" });
  assert.equal(listen.mock.callCount(), 0);
  await assert.rejects(start(context, { host: "0.0.0.0", behindProxy: true }), { message: "cannot listen: mock" });
});

test("only the allowed pages connect", async (context) => {
  const allows = (server, origin) =>
    socketTo(server, { origin }).then(
      (socket) => (socket.terminate(), true),
      () => false,
    );
  const origins = ["http://localhost:8000", "https://game.invalid", "null"];
  for (const [options, expected] of [
    [{}, [true, false, false]],
    [{ origins: ["https://game.invalid/"] }, [false, true, false]],
    [{ behindProxy: true }, [true, true, true]],
  ]) {
    const server = await start(context, options);
    assert.deepEqual(await Promise.all(origins.map((origin) => allows(server, origin))), expected);
    await assert.rejects(once(new WebSocket(server.url), "open"), /400/);
  }
});

test("connections that are idle, dead, too wordy or too slow are cut", async (context) => {
  const server = await start(context, { maxQueuedBytes: 1000 });
  const idle = [createConnection(server.port, "127.0.0.1").resume(), await socketTo(server)].map(closeOf);
  const token = () => server.open().host.token(0);
  const closeAfter = async (send, options) => {
    const socket = await socketTo(server, options);
    send(socket);
    return closeOf(socket);
  };
  assert.equal(await closeAfter((socket) => socket.send("text")), 1003);
  assert.equal(await closeAfter((socket) => socket.send(Buffer.from("junk"))), 1000);
  // A message is cut once it passes its match's limit, and so before its end.
  assert.equal(await closeAfter((socket) => socket.send(Buffer.alloc(1e6), { fin: false }), { token: token() }), 1006);
  await Promise.all(idle);

  const { host } = server.open();
  const slow = await socketTo(server, { token: host.token(0) });
  const backlog = context.mock.getter(WebSocket.prototype, "bufferedAmount", () => 1001);
  await closeOf(slow);
  backlog.mock.restore();
  await until(() => host.connectedPlayers === 0);

  const strict = await socketTo(await start(context, { maxMessageBytes: 100 }));
  strict.send(Buffer.alloc(101));
  assert.equal(await closeOf(strict), 1009);

  const pinging = await start(context, { pingIntervalMs: 1000 });
  assert.equal(await closeOf(await socketTo(pinging, { token: pinging.open().host.token(0), autoPong: false })), 1006);
  assert.deepEqual([server.errors, pinging.errors], [[], []]);
});
