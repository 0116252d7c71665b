// The port: TLS, who may connect, and the WebSocket handshake.
import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { WebSocketServer } from "ws";
import { FixstepError, refuse } from "../error.js";
import { isLoopback, subprotocol } from "../lockstep/transport.js";
import { toBool, toInteger, toList } from "../values.js";
import { Peer, type PeerLimits } from "./peer.js";

export interface ListenOptions {
  /** 0 takes any free port. */
  port: number;
  /** The address to listen on. Left out: "127.0.0.1". One that others can reach needs `tls` or `behindProxy`. */
  host?: string;
  /** A certificate chain and its private key, as PEM. */
  tls?: { cert: string | Uint8Array; key: string | Uint8Array };
  /** Says that a proxy in front of this server ends TLS. */
  behindProxy?: boolean;
  /**
   * The pages that may connect, such as "https://example.com". Left out: any, except that a server which only this machine
   * can reach takes only this machine's pages.
   */
  origins?: readonly string[];
  /** Left out: 10,000. */
  maxConnections?: number;
  /** No message may be longer, whatever its match allows. Left out: 16 MiB. */
  maxMessageBytes?: number;
  /** A connection with more than this waiting to be sent is cut. Left out: 32 MiB. */
  maxQueuedBytes?: number;
  /** A connection that is silent from one ping to the next is cut. Left out: 15,000. */
  pingIntervalMs?: number;
}

/** From the TCP handshake to a seat. */
const seatDeadlineMs = 4000;

function originOf(text: unknown): URL | undefined {
  return typeof text === "string" && /^[a-z-]+:\/\//.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

const originText = (url: URL) => `${url.protocol}//${url.host}`;
const addressOf = (socket: Socket) => `${socket.remoteAddress} ${socket.remotePort} ${socket.localAddress}`;

/** @internal */
export class Gateway {
  readonly #server: http.Server;
  readonly #sockets: WebSocketServer;
  readonly #host: string;
  readonly #port: number;
  readonly #secure: boolean;
  readonly #limits: PeerLimits;
  readonly #allows: (origin: URL | undefined) => boolean;
  /** Each TCP connection with its deadline, by an address that its TLS socket shares. */
  readonly #accepted = new Map<string, { socket: Socket; deadline: NodeJS.Timeout }>();

  /** Checks the options, and opens nothing. */
  constructor(options: ListenOptions, onPeer: (peer: Peer) => void) {
    const { port, host = "127.0.0.1", tls, behindProxy = false, origins } = options;
    const limit = (key: keyof ListenOptions, usual: number) => toInteger(options[key] ?? usual, key, 1, 2 ** 31 - 1);
    this.#host = typeof host === "string" && host !== "" ? host : refuse("host", "an address", host);
    this.#port = toInteger(port, "port", 0, 65535);
    this.#secure = tls !== undefined;
    const local = !toBool(behindProxy, "behindProxy") && isLoopback(host);
    if (!local && !behindProxy && !tls) {
      const advice = "give tls a certificate and a key, or set behindProxy if a proxy ends TLS";
      throw new FixstepError("invalid_value", `host: on ${host} tokens would cross in the clear: ${advice}`);
    }
    const listed =
      origins &&
      toList(origins, "origins").map((each) =>
        originText(originOf(each) ?? refuse("origins", "like https://example.com", each)),
      );
    // Without the last rule, any page that this machine's browser opens could take a seat.
    this.#allows = (origin) =>
      listed ? !!origin && listed.includes(originText(origin)) : !local || isLoopback(origin?.hostname ?? "");
    this.#limits = {
      maxQueuedBytes: limit("maxQueuedBytes", 32 << 20),
      pingIntervalMs: limit("pingIntervalMs", 15_000),
    };
    this.#sockets = new WebSocketServer({
      noServer: true,
      clientTracking: false,
      maxPayload: limit("maxMessageBytes", 16 << 20),
      handleProtocols: () => subprotocol,
    });

    this.#server = tls === undefined ? http.createServer() : createSecureServer(tls);
    this.#server.maxConnections = limit("maxConnections", 10_000);
    this.#server.on("connection", (socket) => this.#accept(socket));
    this.#server.on("request", (_request, response) => {
      response
        .writeHead(426, { Upgrade: "websocket", Connection: "close" })
        .end("This is a game's WebSocket server.\n");
    });
    this.#server.on("upgrade", (request, socket, head) => this.#upgrade(request, socket as Socket, head, onPeer));
  }

  async listen(onError: (error: unknown) => void): Promise<{ port: number; url: string }> {
    try {
      await once(this.#server.listen(this.#port, this.#host), "listening");
    } catch (cause) {
      throw new FixstepError("io", `cannot listen: ${(cause as Error).message}`, { cause });
    }
    this.#server.on("error", onError);
    const { port } = this.#server.address() as AddressInfo;
    const host = this.#host.includes(":") ? `[${this.#host}]` : this.#host;
    return { port, url: `${this.#secure ? "wss" : "ws"}://${host}:${port}` };
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    for (const { socket } of this.#accepted.values()) socket.destroy();
    await closed;
  }

  #accept(socket: Socket): void {
    const address = addressOf(socket);
    const deadline = setTimeout(() => socket.destroy(), seatDeadlineMs);
    this.#accepted.set(address, { socket, deadline });
    socket.on("close", () => {
      clearTimeout(deadline);
      if (this.#accepted.get(address)?.socket === socket) this.#accepted.delete(address);
    });
  }

  #upgrade(request: http.IncomingMessage, socket: Socket, head: Buffer, onPeer: (peer: Peer) => void): void {
    const { origin, "sec-websocket-protocol": protocols = "" } = request.headers;
    const turnAway = (status: string) =>
      socket.on("error", () => {}).end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`);
    // Only browsers send an origin.
    if (origin !== undefined && !this.#allows(originOf(origin))) return void turnAway("403 Forbidden");
    if (!protocols.split(",").some((each) => each.trim() === subprotocol)) return void turnAway("400 Bad Request");
    const deadline = this.#accepted.get(addressOf(socket))?.deadline;
    this.#sockets.handleUpgrade(request, socket, head, (webSocket) => {
      onPeer(new Peer(webSocket, socket, this.#limits, () => clearTimeout(deadline)));
    });
  }
}

function createSecureServer(tls: NonNullable<ListenOptions["tls"]>): https.Server {
  if (!tls?.cert || !tls.key) throw new FixstepError("invalid_value", "tls: needs a cert and a key");
  const pem = (content: string | Uint8Array) => (typeof content === "string" ? content : Buffer.from(content));
  try {
    return https.createServer({ cert: pem(tls.cert), key: pem(tls.key) });
  } catch (cause) {
    const message = `tls: the cert and the key must be the PEM text of a pair: ${(cause as Error).message}`;
    throw new FixstepError("invalid_value", message, { cause });
  }
}
