/** What passes between the page and the engine. It is all plain data, so that the engine may be in a worker. */

import type { Body } from "fixstep";
import type { Box, Point, Pose } from "./geometry";

export type DemoName = "pool" | "chapayev" | "crowd" | "stack" | "character";

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/** A demo, one file, or two replays to compare. */
export type Source = { demo: DemoName } | { files: NamedBytes[] };

export type BodyId = Body;

export type Move =
  | { kind: "flick"; body: BodyId; velocity: Point }
  | { kind: "flag"; flag: number; to: Point }
  | { kind: "walk"; direction: number; jump: boolean; drop: boolean }
  | { kind: "rate"; rate: number };

/** All that another engine needs, beside the source, to take over and to check that it agrees. */
export interface Journal {
  moves: Map<number, Move[]>;
  hashes: bigint[];
}

/** A shape, in its body's frame. */
export interface Outline {
  kind: "circle" | "capsule" | "polygon" | "chain";
  /** The center, the centers of the caps, or the corners. A closed chain repeats its first. */
  points: Point[];
  radius: number;
  sensor: boolean;
}

export interface Figure {
  id: BodyId;
  /** Only where a demo's skin needs it. */
  name: string;
  type: "dynamic" | "kinematic" | "static";
  asleep: boolean;
  /** At the tick before, and at this one. */
  from: Pose;
  to: Pose;
  outlines: Outline[];
}

export interface Picture {
  figures: Figure[];
  bounds?: Box;
  /** These two hold pairs of ends. */
  joints: Point[];
  links: Point[];
  particles: (Point & { radius: number; pinned: boolean })[];
  contacts: { point: Point; normal: Point }[];
  cells: (Box & { parts: number })[];
}

export interface Score {
  label: string;
  value: number;
  color: string;
  toPlay?: boolean;
}

/** How a demo stands, and what the player may do. */
export interface GameStatus {
  headline: string;
  scores: Score[];
  flickable?: BodyId[];
  flags?: Point[];
}

export type Rows = [label: string, value: string][];

export interface Inspection {
  title: string;
  rows: Rows;
}

export interface Desync {
  tick: number;
  reason: string;
}

export interface Frame {
  tick: number;
  firstTick: number;
  /** Where the timeline stops. A demo's grows as it is played. */
  lastTick: number;
  /** The furthest that has been simulated, and so checked. */
  reachedTick: number;
  tickRate: number;
  /** `waiting`: a demo in which nothing will happen until the next move. */
  progress: "running" | "waiting" | "ended";
  hash: string;
  /** From the recording, or from the first time that this tick was played. */
  expectedHash?: string;
  desync?: Desync;
  picture: Picture;
  /** Of the second of two replays, with the hash that it recorded. */
  other?: { picture: Picture; hash: string };
  status?: GameStatus;
  inspection?: Inspection;
}

export interface Difference {
  tick: number;
  reason: string;
  body?: BodyId;
  rows: Rows;
}

/** What is known as soon as a source is open. */
export interface Overview {
  kind: "demo" | "scene" | "replay" | "pair";
  /** The demo that this is, or is a replay of. */
  demo?: DemoName;
  /** Something the user should know about the file. */
  caveat?: string;
  difference?: Difference;
}

/** What frames should hold beyond the bodies. */
export interface Detail {
  contacts: boolean;
  grid: boolean;
  inspected?: BodyId;
}

export interface AimPoint extends Point {
  hit: boolean;
}

/** The engine, wherever it runs. A call that fails leaves what was open as it was. */
export interface Engine {
  open(source: Source, journal?: Journal): Promise<Overview>;
  /** Plays up to so many ticks: fewer if time runs short, the source ends, a demo waits or a hash first differs. */
  play(ticks: number, detail: Detail): Promise<Frame>;
  /** Goes toward a tick for a slice of time. Call it again until the frame is there, or has ended. */
  seek(tick: number, detail: Detail): Promise<Frame>;
  /** Makes a move at the present tick, which replaces whatever had been played after it. */
  move(move: Move): Promise<void>;
  aim(body: BodyId, velocity: Point): Promise<AimPoint[]>;
  find(name: string): Promise<BodyId | undefined>;
  journal(): Promise<Journal>;
  record(): Promise<Uint8Array>;
  close(): Promise<void>;
}
