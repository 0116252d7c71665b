// What a game gives to a session, a host or a sync test, and what it gets from them.
import type { noticeKinds } from "../generated/abi.js";
import type { Bytes, Command, Difference, Fixed, WorldEvent } from "../types.js";
import type { World } from "../world.js";

/** What one player does in one tick. */
export interface PlayerInput {
  commands?: readonly Command[];
  /** What is held, such as buttons or an aim. A guess or a filled-in input repeats them. */
  bytes?: Bytes;
  /** What must happen once, such as "buy a tank". They are never guessed. */
  orders?: readonly Bytes[];
}

/** One seat's part in a tick. */
export interface SeatInput {
  /** They were applied already. */
  commands: Command<Fixed>[];
  bytes: Uint8Array;
  orders: Uint8Array[];
  /** The seat's player takes part in this tick. */
  present: boolean;
  /** The player missed the deadline, so the host repeated their last bytes. Every machine agrees on it. */
  filledIn: boolean;
  /** This machine is predicting the input. It is never true on the host. */
  guess: boolean;
}

/** What all the players do in the step that starts at tick count `tick`. */
export interface TickInputs {
  tick: number;
  /** By seat. */
  players: SeatInput[];
  /** From the host's `sendOrder`. */
  hostOrders: Uint8Array[];
}

/** A tick is "confirmed" once, and in order. Before that it may be "predicted", and after a rollback "repredicted". */
export type Certainty = "confirmed" | "predicted" | "repredicted";

/** Who may move in a turn-based match: a seat, "any" player, or nobody. */
export type Mover = number | "any" | undefined;

/**
 * The game's part in a tick. Every method but `onEvents` must depend only on its arguments and the saved state. If one
 * throws, the unfinished tick is undone and the exception passes to whoever called the host or the session.
 */
export interface LockstepGame {
  /** After the players' commands were applied. Turn their bytes into commands here. */
  beforeStep?(world: World, inputs: TickInputs): void;
  /** Keep the score here, from `world.events()`. It must not change the world. */
  afterStep?(world: World): void;
  /** After `afterStep`. The commands that it returns act at once, before the tick is hashed or drawn. */
  reactToStep?(world: World): readonly Command[] | undefined;
  /** In a turn-based match: whether the last move has played out. Left out, it is `world.settled`. */
  isAtRest?(world: World): boolean;
  /** In a turn-based match that is at rest. Left out, it is "any". */
  seatToMove?(world: World): Mover;
  /** All the game's own state, as from `saveState`. Give both this and `load`, or neither. */
  save?(): Bytes;
  load?(bytes: Uint8Array): void;
  /** For sounds and effects. `tick` is the count after the step; the world may be at a later tick already. */
  onEvents?(tick: number, events: WorldEvent[], certainty: Certainty): void;
}

/** What runs on the host alone. A `FixstepError` from a permit only refuses what it was asked about. */
export interface HostHooks {
  /** Decides which of a player's commands count. Without it: velocities, forces and impulses on the seat's bodies. */
  permit?: (world: World, player: number, command: Command<Fixed>) => boolean;
  /** Decides whether a player's `bytes`, or one of their `orders`, count. Without it, all do. */
  permitBytes?: (world: World, player: number, bytes: Uint8Array, isOrder: boolean) => boolean;
  /** Runs first in each tick. The commands that it gives the world are sent to every player. */
  director?: (world: World) => void;
}

/** A message to deliver whole. */
export interface Packet {
  bytes: Uint8Array<ArrayBuffer>;
  /** It must arrive once and in order. The others may be lost, repeated or late. */
  reliable: boolean;
  /** From a host: the connection to send it on, and whether to close that once it is delivered. */
  connection: number;
  last: boolean;
}

/** The expected and the actual state, at the first tick where they differ. */
export interface Desync {
  tick: number;
  /** All of it in one line. */
  text: string;
  /** In the worlds. `valueA` is the expected one. */
  difference: Difference | undefined;
  /** In the game's named fields. */
  gameDifference: Difference | undefined;
  /** The offset of the first difference in the game's own bytes. */
  gameByte: number | undefined;
  expectedSnapshot: Uint8Array;
  actualSnapshot: Uint8Array;
  expectedGameBytes: Uint8Array;
  actualGameBytes: Uint8Array;
}

/** Something to show or log. */
export interface Notice {
  kind: (typeof noticeKinds)[number];
  tick: number;
  player: number | undefined;
  text: string;
  /** On the host, with "desync". */
  desync: Desync | undefined;
}

/** One connection over the last few seconds, or zeros until it is measured. */
export interface LinkStats {
  pingMs: number;
  jitterMs: number;
  /** These two are shares of the unreliable packets, from 0 to 1. */
  lossIn: number;
  lossOut: number;
}
