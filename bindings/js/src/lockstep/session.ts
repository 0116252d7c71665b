import { ask, c, check, scoped } from "../engine.js";
import { layouts, sessionStatuses } from "../generated/abi.js";
import { handleOf } from "../owner.js";
import { type Form, putRecord } from "../records.js";
import { Resource } from "../resource.js";
import type { Body, Bytes } from "../types.js";
import * as v from "../values.js";
import type { World } from "../world.js";
import type { LinkStats, LockstepGame, Mover, Notice, Packet, PlayerInput } from "./game.js";
import { serveRequests, skippedRequests } from "./requests.js";
import { getLink, getMover, getSeat, putInputs, takeNotices, takePackets, toSeconds } from "./values.js";

export interface SessionOptions {
  /** The seat's secret. Without one the session asks for an open seat. */
  token?: string;
  /** The host refuses a player whose number is not its own. */
  gameVersion?: number | bigint;
  /** Takes no seat. `token` is then the host's `spectatorToken`. */
  spectate?: boolean;
}

export type SessionStatus = (typeof sessionStatuses)[number];

const { sessionOptions, sessionInfo: info } = layouts;
const optionsForm: Form = {
  name: "options",
  size: sessionOptions.sizeof,
  fields: {
    token: { kind: "string", at: sessionOptions.token },
    gameVersion: { kind: "uint64", at: sessionOptions.gameVersion },
    spectate: { kind: "bool", at: sessionOptions.spectate },
  },
};

/** One player's end of a match. It opens no socket and reads no clock. The host's state replaces the world's and the game's. */
export class LockstepSession extends Resource {
  readonly world: World;
  readonly #game: LockstepGame;
  #serving = false;

  constructor(world: World, game: LockstepGame, options: SessionOptions = {}) {
    const create = (out: number) => {
      const given = putRecord(optionsForm, options);
      v.setU32(given + sessionOptions.skip, skippedRequests(game));
      return c.fxs_session_create(handleOf(world, "world"), given, out);
    };
    super("session", ask(8, create, v.getU64));
    this.world = world;
    this.#game = game;
  }

  receive(bytes: Bytes): void {
    scoped(() => check(c.fxs_session_receive(this.handle, ...v.putBytes(bytes, "bytes"))));
    // From within one of the game's methods, the poll that is under way takes it.
    if (!this.#serving) this.#serve();
  }

  /** Says that the connection has closed. The session is "lost", unless it has all that it needs to finish. */
  disconnect(): void {
    check(c.fxs_session_disconnect(this.handle));
  }

  /** Asks for the same seat again, on a new connection. */
  reconnect(): void {
    check(c.fxs_session_reconnect(this.handle));
  }

  /** A clock that keeps in step with the match. Give it each frame's time, and call `advance` as often as it says. */
  ticksDue(elapsedMs: number): number {
    return ask(4, (out) => c.fxs_session_ticks_due(this.handle, toSeconds(elapsedMs), out), v.getU32);
  }

  /**
   * Takes in what has arrived, rolls back if it must, and steps. False means that it has not taken the input. In a
   * turn-based match it takes only an input that is not empty, in this player's turn.
   */
  advance(input: PlayerInput = {}): boolean {
    scoped(() => check(c.fxs_session_advance(this.handle, putInputs([input]))));
    return this.#serve();
  }

  /** Makes the packets that are due, and watches for silence. Call it after `advance`, or more often. */
  update(elapsedMs: number): void {
    check(c.fxs_session_update(this.handle, toSeconds(elapsedMs)));
  }

  takePackets(): Packet[] {
    return takePackets(c.fxs_session_take_packets, this.handle);
  }

  takeNotices(): Notice[] {
    return takeNotices(c.fxs_session_take_notices, this.handle);
  }

  get status(): SessionStatus {
    return sessionStatuses[this.#info(info.status, v.getU32)];
  }

  /** Why it is "lost" or "refused". */
  get reason(): string {
    return this.#info(info.reason, v.getText);
  }

  /** The seat, once the session has joined. A spectator has none. */
  get player(): number | undefined {
    return this.playerCount === 0 ? undefined : this.#info(info.player, getSeat);
  }

  get playerCount(): number {
    return this.#info(info.playerCount, v.getU32);
  }

  /** Keep it to come back to an open seat. */
  get token(): string {
    return this.#info(info.token, v.getText);
  }

  /** The bodies that this player may move. */
  ownBodies(): Body[] {
    return this.#info(0, (at) =>
      v.getAll(v.getU32(at + info.ownBodies), v.getU32(at + info.ownBodyCount), 8, v.getBody),
    );
  }

  /** The world is final up to this tick count, and predicted beyond it. */
  get confirmedTick(): number {
    return this.#info(info.confirmedTick, v.getCount);
  }

  /** The tick that the next input will act in, unless it is late. */
  get inputTick(): number {
    return this.#info(info.inputTick, v.getCount);
  }

  /** How many ticks this player's inputs are ahead of the match. */
  get lead(): number {
    return this.#info(info.lead, v.getU32);
  }

  get rollbacks(): number {
    return this.#info(info.rollbacks, v.getCount);
  }

  /** How far the clock of `ticksDue` is into the next tick, from 0 to 1. Draw with it. */
  get tickFraction(): number {
    return this.#info(info.tickFraction, v.getNumber);
  }

  get inputDelay(): number {
    return this.#info(info.inputDelay, v.getU32);
  }

  get link(): LinkStats {
    return this.#info(info.link, getLink);
  }

  get paused(): boolean {
    return this.#info(info.paused, v.getBool);
  }

  /** In a turn-based match: who may move now. It is undefined while a move plays out. */
  get turn(): Mover {
    return this.#info(info.turn, getMover);
  }

  #serve(): boolean {
    this.#serving = true;
    try {
      return serveRequests(this.handle, this.world, this.#game);
    } finally {
      this.#serving = false;
    }
  }

  #info<T>(offset: number, read: (at: number) => T): T {
    const call = (out: number) => c.fxs_session_get_info(this.handle, out, info.sizeof);
    return ask(info.sizeof, call, (at) => read(at + offset));
  }
}
