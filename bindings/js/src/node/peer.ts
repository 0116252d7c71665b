import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import type { Packet } from "../lockstep/game.js";
import { congestedBytes } from "../lockstep/transport.js";

export interface PeerLimits {
  maxQueuedBytes: number;
  pingIntervalMs: number;
}

/** A first message holds a token of 128 bytes at most. */
const firstMessageBytes = 1024;
/** What a masked control frame adds to its data. */
const controlHeaderBytes = 6;
const closingMs = 4000;

/** One WebSocket connection, held to its limits. */
export class Peer {
  onMessage: (bytes: Uint8Array) => void = () => {};
  onClose: () => void = () => {};
  /** The longest message that it may send now. */
  maxMessageBytes: () => number = () => firstMessageBytes;

  readonly #socket: WebSocket;
  readonly #limits: PeerLimits;
  readonly #onSeated: () => void;
  #closing: NodeJS.Timeout | undefined;

  constructor(socket: WebSocket, stream: Socket, limits: PeerLimits, onSeated: () => void) {
    this.#socket = socket;
    this.#limits = limits;
    this.#onSeated = onSeated;
    let heard = true;
    // ws has one size limit for all connections, so the bytes of an unfinished message are counted here.
    let unfinished = 0;
    stream.prependListener("data", (chunk: Buffer) => {
      heard = true;
      unfinished += chunk.length;
    });
    stream.on("data", () => {
      // Twice the limit leaves room for the headers of a message's fragments.
      if (unfinished > firstMessageBytes && unfinished > 2 * this.maxMessageBytes()) this.cut();
    });
    const onControl = (data: Buffer) => {
      unfinished = Math.max(0, unfinished - data.length - controlHeaderBytes);
      if (socket.bufferedAmount > limits.maxQueuedBytes) this.cut();
    };
    socket.on("ping", onControl).on("pong", onControl);
    socket.on("message", (data: Buffer, isBinary) => {
      unfinished = 0;
      if (!isBinary) this.#close(1003);
      else if (socket.readyState === socket.OPEN) this.onMessage(data);
    });

    const pinging = setInterval(() => {
      if (heard) socket.ping();
      else this.cut();
      heard = false;
    }, limits.pingIntervalMs);
    // ws has sent a close frame with the cause.
    socket.on("error", () => this.#close());
    socket.on("close", () => {
      clearInterval(pinging);
      clearTimeout(this.#closing);
      this.onClose();
    });
  }

  send({ bytes, reliable, last }: Packet): void {
    const queued = this.#socket.bufferedAmount;
    if (queued > this.#limits.maxQueuedBytes) return this.cut();
    if (reliable || queued <= congestedBytes) this.#socket.send(bytes);
    if (last) this.#close(1000);
    else this.#onSeated();
  }

  cut(): void {
    this.#socket.terminate();
  }

  #close(code?: number): void {
    this.#socket.close(code);
    this.#closing ??= setTimeout(() => this.cut(), closingMs).unref();
  }
}
