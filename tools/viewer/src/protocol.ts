/** What passes between the page and the engine. It is all plain data, so that the engine may be in a worker. */

import type { Body, Geometry3D } from "fixstep";
import type { Box, Point, Point3, Pose, Pose3, Rotation } from "./geometry";

/** Those that are played on this machine alone. */
export type GameName = "pool" | "pinball" | "chapayev" | "crowd" | "stack" | "character" | "sight";
export type DemoName = GameName | "online";

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/** A game, or files: a scene, one or two replays or snapshots, or a match's replay with its desyncs. */
export type Source = { demo: DemoName } | { files: NamedBytes[] };

export type BodyId = Body;

/** Where a cue meets a ball, in its radii from the center, and how steeply, in radians. */
export interface Spin {
  side: number;
  height: number;
  elevation: number;
}

export interface Flick {
  kind: "flick";
  body: BodyId;
  angle: number;
  /** From 0 to 1. */
  power: number;
  spin?: Spin;
}

export type Key = "left" | "right" | "up" | "down" | "hold";

/** What to add to a connection: milliseconds of round trip, and a share of packets lost. */
export interface Conditions {
  delay: number;
  loss: number;
}

export type Move =
  | Flick
  | { kind: "place"; to: Point }
  | { kind: "walk"; to: Point3 }
  | { kind: "flag"; flag: number; to: Point }
  | { kind: "keys"; held: Key[]; pressed?: Key }
  | { kind: "rate"; rate: number }
  | { kind: "join"; address: string }
  | { kind: "steer"; to: Point }
  | { kind: "network"; conditions: Conditions };

/** All that another engine needs, beside the source, to take over and to check that it agrees. */
export interface Journal {
  moves: Map<number, Move[]>;
  hashes: bigint[];
  /** Of two replays, once it is known. Finding it can take long. */
  differences?: Difference[];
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
  /** A ball's orientation at this tick, and the rotation vector of the step that led to it. */
  rolling?: { orientation: Rotation; turn: Point3 };
}

/** A volume's geometry. A `key` is equal for equal contents. */
export type Form =
  | Exclude<Geometry3D<number>, { type: "mesh" | "heightmap" }>
  | { type: "mesh"; key: string; points: Float32Array; indices: Uint32Array }
  | { type: "heightmap"; key: string; cell: number; columns: number; rows: number; heights: Float32Array };

/** The volumes of all the bodies that have one stamp. It may be large, so no frame holds it. */
export interface Model {
  type: Figure["type"];
  parts: { form: Form; pose: Pose3; sensor: boolean }[];
}

/** A body that has volumes. */
export interface Solid extends Pick<Figure, "id" | "name" | "asleep"> {
  stamp: bigint;
  /** At the tick before, and at this one. */
  from: Pose3;
  to: Pose3;
}

/** The line between two units' eyes. */
export interface Sight {
  from: BodyId;
  to: BodyId;
  eyeHeight: number;
  /** The fraction of the way at which something is in it. */
  blockedAt?: number;
}

export interface Ray {
  from: Point3;
  direction: Point3;
}

/** What a ray meets. */
export interface Picked {
  body: BodyId;
  /** Where, if it ends on a static body. */
  ground?: Point3;
}

export interface Picture {
  figures: Figure[];
  solids: Solid[];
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
  /** Once the game is over. */
  outcome?: { title: string; reason: string };
  flickable?: BodyId[];
  /** A tap on free ground puts the flickable piece there. */
  inHand?: boolean;
  computerToMove?: boolean;
  /** Whether the player sits at the far end. */
  turnedRound?: boolean;
  flags?: Point[];
  /** Where the player's unit has been sent. */
  goal?: Point3;
  /** The names of the bodies whose lamps are on. */
  lit?: string[];
}

export type Rows = [label: string, value: string][];
/** A value on each of two sides. */
export type Compared = [label: string, a: string, b: string][];

export interface Inspection {
  title: string;
  /** Why there are no rows, if there are none. */
  note?: string;
  body?: BodyId;
  rows: Rows;
  /** The other side's values, by label, where they differ. */
  others: Record<string, string>;
}

/** Where two sides part: two replays, two snapshots, or a recording and its simulation. */
export interface Difference {
  tick: number;
  title: string;
  reason: string;
  /** What to call each side. */
  sides: [string, string];
  /** False where nothing differs. */
  found: boolean;
  body?: BodyId;
  /** The body's, joint's or particle system's. */
  name?: string;
  field?: string;
  rows: Rows;
  compared: Compared;
  /** The game's own fields, those that differ first. */
  game?: { fields: Compared; note: string };
}

export interface Verdict {
  text: string;
  tone: "good" | "neutral" | "warning" | "bad";
}

/** A place on the timeline. Play stops at each that is not a turn. */
export interface Mark {
  tick: number;
  label: string;
  kind: "turn" | "bad" | "difference";
  /** Whose turn it is. */
  side?: number;
  /** Its place among the differences. */
  difference?: number;
}

/** Ticks along x. A gap is NaN. */
export interface Plots {
  speed: Point[];
  kinetic: Point[];
  total: Point[];
}

export interface Profile {
  steps: number;
  /** The mean of each stage, in microseconds. */
  stages: [name: string, time: number][];
  /** Of the last step. */
  counts: Rows;
}

/** Where a body was shown, and where a rollback put it. */
export interface Correction {
  body: BodyId;
  shown: Point;
  actual: Point;
  /** From 0 to 1. */
  age: number;
}

/** How an online match's connection stands. */
export interface Network {
  mayJoin: boolean;
  failure?: string;
  rollbacks: number;
  /** The latest rollbacks: when, from 0 to 1, and how many ticks deep. */
  history: Point[];
  corrections: Correction[];
  rows: Rows;
}

export interface Frame {
  tick: number;
  firstTick: number;
  /** Where the timeline stops. A demo's grows as it is played. */
  lastTick: number;
  /** The furthest that has been simulated, and so checked. */
  reachedTick: number;
  tickRate: number;
  /** Of an engine that keeps its own time: how far from the tick before to this one to draw. */
  fraction?: number;
  /** `waiting`: a demo in which nothing will happen until the next move. */
  progress: "running" | "waiting" | "ended";
  hash: string;
  hashRows: Rows;
  verdicts: Verdict[];
  marks: Mark[];
  /** Those that play has turned up. They come after the overview's. */
  differences: Difference[];
  picture: Picture;
  /** Where the picture is not of the side that it usually is. */
  pictureNote?: string;
  /** Of the other side of a comparison, where it has this tick. */
  other?: Picture;
  /** What the chosen difference names. */
  marked?: BodyId | Point;
  status?: GameStatus;
  sights?: Sight[];
  inspection?: Inspection;
  plots?: Plots;
  profile?: Profile;
  network?: Network;
}

/** What is known as soon as a source is open. */
export interface Overview {
  kind: "demo" | "online" | "scene" | "replay" | "snapshot";
  /** What the page is called. */
  title: string;
  /** The demo that this is, or is a replay of. */
  demo?: DemoName;
  /** Something the user should know about the files. */
  caveat?: string;
  /** Whether it is just two replays, or two snapshots that are not a server's. */
  isPair?: boolean;
  differences: Difference[];
}

/** What frames should hold beyond the bodies. */
export interface Detail {
  contacts: boolean;
  grid: boolean;
  plots: boolean;
  profile: boolean;
  /** Whether the computer plays the second side. */
  computer: boolean;
  /** The place of the chosen one among the differences. */
  difference: number;
  /** A name is looked up anew at each tick. */
  inspected?: BodyId | string;
}

/** The flicked body's path, and after a cue's stroke that of the first ball that it sets moving. */
export interface AimLines {
  path: (Point & { hit: boolean })[];
  struck: Point[];
}

/** Is told how long work is going, and stops it by throwing. Without a fraction, its length is not known. */
export type Report = (label: string, fraction?: number) => void | Promise<void>;

/** The engine, wherever it runs. Each opens one source. */
export interface Engine {
  open(source: Source, journal: Journal | undefined, report: Report): Promise<Overview>;
  /** Plays up to so many ticks: fewer if time runs short, the source ends, a demo waits or it comes to a fault. */
  play(ticks: number, detail: Detail): Promise<Frame>;
  /** Goes toward a tick for a slice of time. Call it again until the frame is there, or has ended. */
  seek(tick: number, detail: Detail): Promise<Frame>;
  /** Makes a move at the present tick, which replaces whatever had been played after it. A rate waits for the end. */
  move(move: Move): Promise<void>;
  aim(flick: Flick): Promise<AimLines>;
  /** The computer's move. */
  think(report: Report): Promise<Move>;
  /** Fills the plots in, from the first tick to the last. */
  plot(detail: Detail, report: Report): Promise<void>;
  name(body: BodyId): Promise<string>;
  /** For those of the stamps that a body has at the present tick. */
  models(stamps: bigint[]): Promise<Map<bigint, Model>>;
  pick(ray: Ray): Promise<Picked | undefined>;
  journal(): Promise<Journal>;
  record(report: Report): Promise<Uint8Array>;
  close(): Promise<void>;
}
