import { constants, layouts } from "../generated/abi.js";
import { bitOf, type Form, putRecord } from "../records.js";
import type { Body, Scalar } from "../types.js";
import * as v from "../values.js";
import type { HostHooks } from "./game.js";

export interface Seat {
  /** The secret that claims the seat: 1 to 128 bytes, unique. Left out, it is a `randomToken()`. */
  token?: string;
  /** The ones that its player may move with commands. */
  bodies?: readonly Body[];
  /** Left out: the match's. */
  inputDelay?: number;
}

export interface HostOptions extends HostHooks {
  /** From 1 to 64. */
  seats: readonly Seat[];
  /** Gives a free seat, and its token, to a player who has no token. */
  openSeats?: boolean;
  /** Left out: all. */
  playersToStart?: number;
  gameVersion?: number | bigint;
  /** Ticks from giving an input to its acting, up to 256. Left out: 3. */
  inputDelay?: number;
  /** Ticks that a player may run ahead on guesses, up to 256. Left out: 0, which is strict lockstep. */
  maxPrediction?: number;
  /** The match ends at this tick count. */
  lastTick?: number;
  /** For a silent player, or one who gives no input. Left out: 5000. */
  timeoutMs?: number;
  /** Left out: as fast as the inputs come. */
  maxTicksPerSecond?: number;
  /** For one player and tick, from 64 to 1,048,576. Left out: 4096. */
  maxInputBytes?: number;
  /** A seat that falls out of step more often is closed. Left out: 3. */
  maxRecoveries?: number;
  /** Refuses a player's velocity, force or impulse that would speed a body up past this. */
  maxSpeed?: Scalar;
  /** How many velocities, forces and impulses the players may give one body in one tick. */
  maxCommandsPerBody?: number;
  /** How far the match may fall behind for late inputs before the host fills them in. Left out: 200. `Infinity` waits. */
  inputDeadlineMs?: number;
  /** Raises the input delay of a player who misses the deadline, and lowers it again later. Left out: true. */
  adaptInputDelay?: boolean;
  /** Up to 256. */
  maxSpectators?: number;
  /** Without it, anyone may watch. */
  spectatorToken?: string;
  /** The host plays each move to rest, and then waits in silence for the next. */
  turnBased?: boolean;
  /** After this long at rest, a tick is played with the missing move filled in as empty. */
  turnTimeoutMs?: number;
}

/** 128 bits from the platform's secure generator, as hexadecimal digits. */
export function randomToken(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const { seat, hostOptions: layout } = layouts;

const seatForm: Form = {
  name: "seat",
  size: seat.sizeof,
  fields: {
    token: { kind: "string", at: seat.token },
    bodies: { kind: "handle", at: seat.bodies, countAt: seat.bodyCount },
    inputDelay: { kind: "uint32", at: seat.inputDelay, bit: bitOf(seat, constants.SEAT_INPUT_DELAY) },
  },
};

/** To the C API, 0 in one of these means that it is left out. */
const positive = ["playersToStart", "timeoutMs", "maxTicksPerSecond", "maxInputBytes", "maxCommandsPerBody"] as const;

const optionsForm: Form = {
  name: "options",
  size: layout.sizeof,
  fields: {
    ...Object.fromEntries(positive.map((key) => [key, { kind: "uint32", at: layout[key] }])),
    seats: { kind: "record", form: seatForm, at: layout.seats, countAt: layout.seatCount },
    openSeats: { kind: "bool", at: layout.openSeats },
    gameVersion: { kind: "uint64", at: layout.gameVersion },
    inputDelay: { kind: "uint32", at: layout.inputDelay, bit: bitOf(layout, constants.HOST_INPUT_DELAY) },
    maxPrediction: { kind: "uint32", at: layout.maxPrediction },
    lastTick: { kind: "count", at: layout.lastTick, bit: bitOf(layout, constants.HOST_LAST_TICK) },
    maxRecoveries: { kind: "uint32", at: layout.maxRecoveries, bit: bitOf(layout, constants.HOST_MAX_RECOVERIES) },
    maxSpeed: { kind: "fixed", at: layout.maxSpeed, bit: bitOf(layout, constants.HOST_MAX_SPEED) },
    inputDeadlineMs: {
      kind: "uint32",
      at: layout.inputDeadlineMs,
      bit: bitOf(layout, constants.HOST_INPUT_DEADLINE_MS),
    },
    // It is inverted on the way.
    adaptInputDelay: { kind: "bool", at: layout.keepInputDelay },
    maxSpectators: { kind: "uint32", at: layout.maxSpectators },
    spectatorToken: { kind: "string", at: layout.spectatorToken },
    turnBased: { kind: "bool", at: layout.turnBased },
    turnTimeoutMs: { kind: "count", at: layout.turnTimeoutMs },
  },
};

const noDeadline = 0xffffffff;

export function putHostOptions(options: HostOptions, skip: number, ask: number): number {
  for (const key of [...positive, "turnTimeoutMs"] as const) {
    if (options[key] !== undefined) v.toInteger(options[key], key, 1, Number.MAX_SAFE_INTEGER);
  }
  const withToken = (each: Seat) => ({ ...v.toObject(each, "seat"), token: each.token ?? randomToken() });
  const at = putRecord(optionsForm, {
    ...options,
    seats: v.toList(options.seats, "seats").map(withToken),
    inputDeadlineMs: options.inputDeadlineMs === Infinity ? noDeadline : options.inputDeadlineMs,
    adaptInputDelay: !v.toBool(options.adaptInputDelay ?? true, "adaptInputDelay"),
    permit: undefined,
    permitBytes: undefined,
    director: undefined,
  });
  v.setU32(at + layout.skip, skip);
  v.setU32(at + layout.ask, ask);
  return at;
}
