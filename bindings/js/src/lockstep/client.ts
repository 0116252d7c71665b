/// <reference lib="esnext.disposable" preserve="true" />
import { scoped } from "../engine.js";
import { FixstepError, refuse } from "../error.js";
import { commandForm } from "../generated/forms.js";
import { putRecord } from "../records.js";
import type { Bytes, Command } from "../types.js";
import { toBool, toBytes, toObject } from "../values.js";
import type { World } from "../world.js";
import type { LockstepGame, Notice, PlayerInput } from "./game.js";
import { LockstepSession, type SessionOptions } from "./session.js";
import { type Connection, serverUrl, type Transport, webSocketTransport } from "./transport.js";

export interface ClientOptions extends SessionOptions {
  /** Gives what the player holds now. It is asked before each tick of play, and the answer may go unused. */
  input?: (session: LockstepSession) => PlayerInput;
  onNotice?: (notice: Notice) => void;
  /** How long to go on trying after a connection is lost. Left out: 60,000. */
  patienceMs?: number;
  /** Lets `ws://` go to a host that is not this machine, so that anyone on the way can read the token. */
  allowUnencrypted?: boolean;
  /** Left out: `webSocketTransport`. */
  transport?: Transport;
  /** An `AbortSignal` that closes the client, also while it is still connecting. */
  signal?: { readonly aborted: boolean; addEventListener(type: "abort", listener: () => void): void };
}

/** The client plays on by itself once `update` has not been called for this long, as in a hidden tab. */
const unattendedMs = 100;
const timerMs = 10;
const firstRetryMs = 200;
const longestRetryMs = 2000;

/**
 * Joins a match, and resolves once the world and the game hold the host's state. It rejects with a `FixstepError` if the
 * server cannot be reached ("io") or refuses the player ("invalid_state").
 */
export function connect(
  url: string,
  world: World,
  game: LockstepGame,
  options: ClientOptions = {},
): Promise<LockstepClient> {
  return new Promise((resolve, reject) => {
    const client: LockstepClient = new LockstepClient(url, world, game, options, {
      resolve: () => resolve(client),
      reject,
    });
  });
}

interface Outcome {
  resolve(): void;
  reject(error: unknown): void;
}

/** A session with its connection and its clock. `connect` makes one. */
export class LockstepClient implements Disposable {
  readonly session: LockstepSession;
  /**
   * Resolves when the match is over or the client is closed. It rejects if the host sends the player away, patience runs
   * out, or the game throws.
   */
  readonly finished: Promise<void>;

  readonly #url: string;
  readonly #options: ClientOptions;
  readonly #patienceMs: number;
  readonly #timer: ReturnType<typeof setInterval>;
  /** Until the first join. */
  #joining: Outcome | undefined;
  /** Until the end. */
  #playing: Outcome | undefined;
  #connection: Connection | undefined;
  /** Counts connections, so that an old one is not heard. */
  #attempt = 0;
  #open = false;
  #everOpened = false;
  #closeReason = "";
  /** From a loss until the next join. */
  #loss: { triedMs: number; retryMs: number; retryAt: number | undefined } | undefined;
  /** Commands and orders that no input has taken yet. */
  #waiting: PlayerInput[] = [];
  #lastRun = performance.now();
  #lastUpdate = -Infinity;
  #running = false;

  /** @internal */
  constructor(url: string, world: World, game: LockstepGame, options: ClientOptions, joining: Outcome) {
    const {
      input,
      onNotice,
      patienceMs = 60_000,
      allowUnencrypted = false,
      transport,
      signal,
      ...rest
    } = toObject(options, "options") as ClientOptions;
    this.#url = serverUrl(url, toBool(allowUnencrypted, "allowUnencrypted"));
    this.#patienceMs =
      typeof patienceMs === "number" && patienceMs >= 0 ? patienceMs : refuse("patienceMs", "0 or more", patienceMs);
    this.#options = { input, onNotice, transport };
    this.session = new LockstepSession(world, game, rest);
    this.#joining = joining;
    this.finished = new Promise((resolve, reject) => (this.#playing = { resolve, reject }));
    this.#timer = setInterval(() => this.#runIfUnattended(), timerMs);
    signal?.addEventListener("abort", () => this.close());
    queueMicrotask(() => this.#guard(() => (signal?.aborted ? this.close() : this.#dial())));
  }

  /** Call it in each frame. It plays the ticks that are due, and gives the fraction of a tick at which to draw. */
  update(): number {
    this.#lastUpdate = performance.now();
    this.#run();
    return this.#playing ? this.session.tickFraction : 1;
  }

  /** These two act once, in the next input that the session takes. A lost connection drops those that still wait. */
  command(command: Command): void {
    // So that a mistake is thrown here, and does not end the client later.
    scoped(() => putRecord(commandForm, command));
    this.#waiting.push({ commands: [structuredClone(command)] });
  }

  order(bytes: Bytes): void {
    this.#waiting.push({ orders: [toBytes(bytes, "bytes").slice()] });
  }

  /** False once `finished` has settled. */
  get active(): boolean {
    return this.#playing !== undefined;
  }

  /** Whether the connection is lost, and the client is trying to get it back. */
  get reconnecting(): boolean {
    return this.#loss !== undefined && this.active;
  }

  /** Leaves the match. The session can still be read. */
  close(): void {
    if (this.#joining)
      this.#end({ error: new FixstepError("invalid_state", "the client was closed before it joined") });
    else this.#end();
  }

  /** Leaves the match, and frees the session. */
  dispose(): void {
    this.close();
    this.session.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #dial(): void {
    const attempt = ++this.#attempt;
    const hear = (work: () => void) => {
      if (attempt === this.#attempt) this.#guard(work);
    };
    this.#closeReason = "";
    this.#connection = (this.#options.transport ?? webSocketTransport)(this.#url, {
      open: () =>
        hear(() => {
          this.#open = this.#everOpened = true;
          // Not at once, since a transport may open before it returns its connection.
          queueMicrotask(() => this.#runIfUnattended());
        }),
      message: (bytes) =>
        hear(() => {
          this.session.receive(bytes);
          // A hidden tab's timers are slowed to one a second or one a minute, but its messages are not.
          this.#runIfUnattended();
        }),
      close: (reason) =>
        hear(() => {
          this.#open = false;
          if (this.session.status !== "lost") this.#closeReason = reason;
          this.session.disconnect();
          this.#runIfUnattended();
        }),
    });
  }

  #hangUp(): void {
    ++this.#attempt;
    this.#open = false;
    this.#connection?.close();
    this.#connection = undefined;
  }

  #guard(work: () => void): void {
    try {
      if (this.#playing) work();
    } catch (error) {
      this.#end({ error });
    }
  }

  #runIfUnattended(): void {
    if (performance.now() - this.#lastUpdate >= unattendedMs) this.#run();
  }

  #run(): void {
    if (this.#running) return;
    this.#running = true;
    this.#guard(() => {
      const now = performance.now();
      const elapsedMs = now - this.#lastRun;
      this.#lastRun = now;
      for (let due = this.session.ticksDue(elapsedMs); due > 0 && this.#playing; --due) this.#advance();
      this.session.update(elapsedMs);
      if (this.#open)
        for (const { bytes, reliable } of this.session.takePackets()) this.#connection?.send(bytes, reliable);
      for (const notice of this.session.takeNotices()) this.#tell(notice);
      if (this.#playing) this.#followStatus(now, elapsedMs);
    });
    this.#running = false;
  }

  #advance(): void {
    const { session } = this;
    const gives = session.status === "playing" && session.player !== undefined;
    const held = (gives ? this.#options.input?.(session) : undefined) ?? {};
    this.#give(toObject(held, "input"), this.#waiting.length);
  }

  /** Advances with the first `count` of what waits, or with as many of those as the host's size limit allows. */
  #give(held: PlayerInput, count: number): void {
    const parts = [...this.#waiting.slice(0, count), held];
    const commands = parts.flatMap((part) => part.commands ?? []);
    const orders = parts.flatMap((part) => part.orders ?? []);
    try {
      if (this.session.advance({ ...held, commands, orders })) this.#waiting.splice(0, count);
    } catch (error) {
      const tooLong =
        error instanceof FixstepError && error.code === "limit_exceeded" && error.message.startsWith("input:");
      if (!tooLong || count <= 1) throw error;
      this.#give(held, count >> 1);
    }
  }

  #tell(notice: Notice): void {
    if (notice.kind === "joined") {
      this.#loss = undefined;
      this.#joining?.resolve();
      this.#joining = undefined;
    }
    this.#options.onNotice?.(notice);
  }

  #followStatus(now: number, elapsedMs: number): void {
    // A frozen page or a sleeping machine has not been trying.
    if (this.#loss) this.#loss.triedMs += Math.min(elapsedMs, longestRetryMs);
    const { status } = this.session;
    if (status === "finished") this.#end();
    else if (status === "refused") throw new FixstepError("invalid_state", `the host refused: ${this.session.reason}`);
    else if (status === "lost") this.#recover(now);
  }

  #recover(now: number): void {
    const loss = (this.#loss ??= { triedMs: 0, retryMs: firstRetryMs, retryAt: undefined });
    if (loss.retryAt === undefined) {
      this.#hangUp();
      this.#waiting = [];
      // The path or the query may hold a secret.
      const { origin } = new URL(this.#url);
      if (!this.#everOpened) {
        const cause =
          this.#closeReason || "no server is there, its certificate is not trusted, or it refuses this page's origin";
        throw new FixstepError("io", `cannot connect to ${origin}: ${cause}`);
      }
      if (loss.triedMs >= this.#patienceMs) {
        const cause = this.#closeReason || this.session.reason;
        throw new FixstepError(
          "io",
          `lost ${origin}, and gave up after ${Math.round(loss.triedMs / 1000)} s: ${cause}`,
        );
      }
      // The jitter keeps a restarted server's players from all coming at once.
      loss.retryAt = now + (loss.retryMs * (1 + Math.random())) / 2;
      loss.retryMs = Math.min(2 * loss.retryMs, longestRetryMs);
    } else if (now >= loss.retryAt) {
      loss.retryAt = undefined;
      this.session.reconnect();
      this.#dial();
    }
  }

  #end(failure?: { error: unknown }): void {
    const outcome = this.#joining ?? this.#playing;
    if (!outcome) return;
    // One that never joined is never given out.
    if (this.#joining) this.session.dispose();
    this.#joining = this.#playing = undefined;
    clearInterval(this.#timer);
    this.#hangUp();
    if (failure) outcome.reject(failure.error);
    else outcome.resolve();
  }
}
