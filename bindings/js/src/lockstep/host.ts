import { ask, c, check, scoped } from "../engine.js";
import { layouts } from "../generated/abi.js";
import { handleOf } from "../owner.js";
import type { Recorder } from "../recorder.js";
import { Resource } from "../resource.js";
import type { Bytes } from "../types.js";
import * as v from "../values.js";
import type { World } from "../world.js";
import type { HostHooks, LinkStats, LockstepGame, Mover, Notice, Packet } from "./game.js";
import { type HostOptions, putHostOptions } from "./host-options.js";
import { askedRequests, putGameBytes, serveRequests, skippedRequests } from "./requests.js";
import { getLink, getMover, noSeat, takeNotices, takePackets, toSeconds } from "./values.js";

export interface SeatStatus {
  /** Undefined while nobody is connected to the seat. */
  connection: number | undefined;
  inputDelay: number;
  /** How many of the seat's inputs have missed the deadline. */
  filledIn: number;
  link: LinkStats;
}

export interface SpectatorStatus {
  connection: number;
  link: LinkStats;
}

const info = layouts.hostInfo;
const toPlayer = (player: number) => v.toInteger(player, "player", 0, noSeat - 1);
const toConnection = (connection: number) => v.toInteger(connection, "connection");

/**
 * The authority of a match: it orders the inputs, plays them, and checks the players' hashes against its own. It opens
 * no socket and reads no clock. A connection is a whole number of your choice.
 */
export class LockstepHost extends Resource {
  readonly world: World;
  readonly #game: LockstepGame;
  readonly #hooks: HostHooks;

  constructor(world: World, game: LockstepGame, options: HostOptions) {
    const { permit, permitBytes, director } = v.toObject(options, "options") as HostHooks;
    const hooks = { permit, permitBytes, director };
    const create = (out: number) => {
      const given = putHostOptions(options, skippedRequests(game), askedRequests(hooks));
      return c.fxs_host_create(handleOf(world, "world"), given, ...putGameBytes(game), out);
    };
    super("host", ask(8, create, v.getU64));
    this.world = world;
    this.#game = game;
    this.#hooks = hooks;
  }

  /** Safe for untrusted bytes. A connection that breaks the rules is refused, and the match goes on without it. */
  receive(connection: number, bytes: Bytes): void {
    scoped(() => check(c.fxs_host_receive(this.handle, toConnection(connection), ...v.putBytes(bytes, "bytes"))));
  }

  /** Says that a connection has closed. Its seat can be claimed again. */
  disconnect(connection: number): void {
    check(c.fxs_host_disconnect(this.handle, toConnection(connection)));
  }

  /**
   * Drops players who have timed out, plays each tick whose inputs are in or late, and makes the packets that are due.
   * `mayPlay` is asked before each of those ticks; false leaves the rest for a later call.
   */
  update(elapsedMs: number, mayPlay?: () => boolean): void {
    check(c.fxs_host_update(this.handle, toSeconds(elapsedMs)));
    serveRequests(this.handle, this.world, this.#game, { ...this.#hooks, mayPlay });
  }

  takePackets(): Packet[] {
    return takePackets(c.fxs_host_take_packets, this.handle);
  }

  takeNotices(): Notice[] {
    return takeNotices(c.fxs_host_take_notices, this.handle);
  }

  /** Ends the match at the present tick. Of the game's methods, only `onEvents` may call it. */
  finish(): void {
    check(c.fxs_host_finish(this.handle));
  }

  /** Ends a match that cannot go on. Each player's session becomes "refused", with this reason. */
  abandon(reason: string): void {
    scoped(() => check(c.fxs_host_abandon(this.handle, v.putText(reason, "reason"))));
  }

  /** No tick is played until `resume`. Players stay connected, and may come and go. */
  pause(): void {
    check(c.fxs_host_pause(this.handle));
  }

  resume(): void {
    check(c.fxs_host_resume(this.handle));
  }

  /** Sends a seat's player away, and closes the seat until `handOver`. */
  kick(player: number, reason: string): void {
    scoped(() => check(c.fxs_host_kick(this.handle, toPlayer(player), v.putText(reason, "reason"))));
  }

  kickSpectator(connection: number, reason: string): void {
    scoped(() => check(c.fxs_host_kick_spectator(this.handle, toConnection(connection), v.putText(reason, "reason"))));
  }

  /** Sends a seat's player away, and keeps the seat for a new token, which it returns. Left out, that is random. */
  handOver(player: number, token = ""): string {
    scoped(() => check(c.fxs_host_hand_over(this.handle, toPlayer(player), v.putText(token, "token"))));
    return this.token(player);
  }

  /** A seat's present token. */
  token(player: number | "spectators"): string {
    const seat = player === "spectators" ? noSeat : toPlayer(player);
    return ask(4, (out) => c.fxs_host_token(this.handle, seat, out), v.getText);
  }

  setInputDelay(player: number, ticks: number): void {
    check(c.fxs_host_set_input_delay(this.handle, toPlayer(player), v.toInteger(ticks, "ticks")));
  }

  /** Gives every machine these bytes in `hostOrders`: from the director in its tick, or else in the next. */
  sendOrder(bytes: Bytes): void {
    scoped(() => check(c.fxs_host_send_order(this.handle, ...v.putBytes(bytes, "bytes"))));
  }

  /** Adds the inputs and the game's state to a recording of the host's world. `undefined` stops that. */
  record(recorder: Recorder | undefined): void {
    check(c.fxs_host_record(this.handle, recorder === undefined ? 0n : handleOf(recorder, "recorder")));
  }

  /** What a restarted host needs besides the world, the game and the options. The bytes hold the tokens. */
  saveSeats(): Uint8Array<ArrayBuffer> {
    return v.askBytes((bytes, size) => c.fxs_host_save_seats(this.handle, bytes, size));
  }

  /** For a new host that nobody has joined. */
  loadSeats(bytes: Bytes): void {
    scoped(() => check(c.fxs_host_load_seats(this.handle, ...v.putBytes(bytes, "bytes"))));
  }

  /** Changes whenever the bytes of `saveSeats` do. Store them before sending the packets that were made since. */
  get seatsRevision(): number {
    return this.#info(info.seatsRevision, v.getCount);
  }

  /** Whether a connection's first message asks for a seat of this match. A server uses it to pick the match. */
  expects(firstMessage: Bytes): boolean {
    return ask(
      1,
      (out) => c.fxs_host_expects(this.handle, ...v.putBytes(firstMessage, "firstMessage"), out),
      v.getBool,
    );
  }

  seat(player: number): SeatStatus {
    const layout = layouts.seatStatus;
    const call = (out: number) => c.fxs_host_seat(this.handle, toPlayer(player), out, layout.sizeof);
    return ask(layout.sizeof, call, (at) => ({
      connection: v.getBool(at + layout.connected) ? v.getU32(at + layout.connection) : undefined,
      inputDelay: v.getU32(at + layout.inputDelay),
      filledIn: v.getCount(at + layout.filledIn),
      link: getLink(at + layout.link),
    }));
  }

  spectators(): SpectatorStatus[] {
    const { sizeof, connection, link } = layouts.spectatorStatus;
    const call: v.ListCall = (out, ...room) => c.fxs_host_spectators(this.handle, out, sizeof, ...room);
    return v.askList(sizeof, call, (at) => ({ connection: v.getU32(at + connection), link: getLink(at + link) }));
  }

  /** The longest message that the host would take now. */
  get maxMessageBytes(): number {
    return this.#info(info.maxMessageBytes, v.getCount);
  }

  /** The number of seats. */
  get playerCount(): number {
    return this.#info(info.playerCount, v.getU32);
  }

  get connectedPlayers(): number {
    return this.#info(info.connectedPlayers, v.getU32);
  }

  get started(): boolean {
    return this.#info(info.started, v.getBool);
  }

  get finished(): boolean {
    return this.#info(info.finished, v.getBool);
  }

  get paused(): boolean {
    return this.#info(info.paused, v.getBool);
  }

  /** In a turn-based match: who may move now. It is undefined while a move plays out. */
  get turn(): Mover {
    return this.#info(info.turn, getMover);
  }

  #info<T>(offset: number, read: (at: number) => T): T {
    const call = (out: number) => c.fxs_host_get_info(this.handle, out, info.sizeof);
    return ask(info.sizeof, call, (at) => read(at + offset));
  }
}
