// The plain values that go in and come out. Most are in generated/types.ts.
import type {
  AnyEvent,
  Body,
  BoundsMode,
  Command,
  EventType,
  Joint,
  Particle,
  SettleOptions,
  SettleOutcome,
  Shape,
  ShapeRef,
} from "./generated/types.js";

export type * from "./generated/types.js";

declare const brand: unique symbol;

/** An exact Q32.32 value: a count of steps of 2^-32. The `fixed` functions make them and work on them. */
export type Fixed = bigint & { readonly [brand]: "Fixed" };
/** A number stands for the nearest `Fixed`, ties away from zero. */
export type Scalar = number | Fixed;

export interface Vec2<N = number> {
  x: N;
  y: N;
}
export type Vec2Like = Readonly<Vec2<Scalar>> | readonly [Scalar, Scalar];
/**
 * `Out` where N is `number` or `Fixed` alone, as in what a world gives, and else `In`. With N on the left of each test,
 * TypeScript lets what comes out go in again.
 */
type OutOrIn<N, Out, In> = [N] extends [number] ? Out : [N] extends [Fixed] ? Out : In;
/** A vector among numbers of type N. It may be an array only where it goes in. */
export type Vector<N> = OutOrIn<N, Vec2<N>, Vec2Like>;

/** x and y lie in the plane of the simulation, and z is the elevation. */
export interface Vec3<N = number> {
  x: N;
  y: N;
  z: N;
}
export type Vec3Like = Readonly<Vec3<Scalar>> | readonly [Scalar, Scalar, Scalar];
/** A vector in space among numbers of type N. It may be an array only where it goes in. */
export type Vector3<N> = OutOrIn<N, Vec3<N>, Vec3Like>;

/** A rotation in three dimensions, where z points up from the plane. */
export interface Quaternion<N = number> {
  x: N;
  y: N;
  z: N;
  w: N;
}
export type QuaternionLike = Readonly<Quaternion<Scalar>> | readonly [Scalar, Scalar, Scalar, Scalar];
/** A quaternion among numbers of type N. It may be an array only where it goes in. */
export type Rotation<N> = OutOrIn<N, Quaternion<N>, QuaternionLike>;

/** A pose in space. */
export interface Transform3D<N = number> {
  position: Vec3<N>;
  rotation: Quaternion<N>;
}

/** A handle is valid in its world, and in that world's clones, checkpoints and snapshots. */
export type Handle<Name> = bigint & { readonly [brand]: Name };
/** A particle among numbers of type N. Where it goes in, it may also be its number in its system's definition. */
export type ParticleLike<N = Scalar> = OutOrIn<N, Particle, Particle | number>;

export type Bodies = readonly Body[] | BigUint64Array;
/** Flat coordinates. A `BigInt64Array` holds exact values. */
export type Numbers = readonly Scalar[] | Float32Array | Float64Array | BigInt64Array;
/** Text stands for its UTF-8. */
export type Bytes = ArrayBufferView | ArrayBuffer | string;

/** What a body sets for its shapes, and a shape may set for itself. */
export type Surface<N = Scalar> = Pick<
  Shape<N>,
  "restitution" | "friction" | "category" | "mask" | "sensor" | "sensesSensors" | "oneWay" | "enabled"
>;

/** Limits on the centers of dynamic and kinematic bodies. */
export interface Bounds<N = Scalar> {
  min: Vector<N>;
  max: Vector<N>;
  mode?: Exclude<BoundsMode, "none">;
}

/** A command as a replay holds it. */
export interface RecordedCommand {
  command: Command<Fixed>;
  /** The tick that it was scheduled for, or undefined if it was applied at once. */
  due: number | undefined;
}

/** The events that have only some of the keys of `AnyEvent`. */
type PartialEvent<N> = { time: N; a: ShapeRef } & (
  | { type: "contact_begin"; b: ShapeRef; point: Vec2<N>; normal: Vec2<N>; closingSpeed: N; impulse: N }
  | { type: "contact_end" | "sensor_enter" | "sensor_exit"; b: ShapeRef }
  | { type: "bounds_exit"; point: Vec2<N> }
  | { type: "pocketed"; b: ShapeRef; point: Vec2<N> }
  | { type: "joint_break"; b: ShapeRef; joint: Joint }
);
type WholeEvent<N, Type> = Type extends EventType ? AnyEvent<N> & { type: Type } : never;

/** `time` is within the tick, from 0 to 1. `a` is the sensor, the pocket, the ejected body, or else the older body. */
export type WorldEvent<N = number> = PartialEvent<N> | WholeEvent<N, Exclude<EventType, PartialEvent<never>["type"]>>;

/** Which shapes or volumes a query sees. */
export interface QueryFilter {
  mask?: number;
  ignore?: Body;
  scope?: number;
  /** Left out, rays pass through sensors and every other query reports them. */
  sensors?: boolean;
}

export interface PathPoint<N = number> {
  position: Vec2<N>;
  /** In ticks since the shot. */
  time: N;
  /** What the body meets here. */
  hit: Body | undefined;
  /** The pocket that takes the body here. */
  pocket: Body | undefined;
}

export interface BodyPath<N = number> {
  body: Body;
  /** The start, each contact, the drop into a pocket, and the end of each tick that moved the body. */
  points: PathPoint<N>[];
}

/** Where a shot takes each body. */
export interface ShotPaths<N = number> {
  outcome: SettleOutcome;
  ticks: number;
  /** The shot's own body, then every other that moved, ordered by index. */
  paths: BodyPath<N>[];
}

/** `tick` is the world's tick count after the step that raised the event. */
export type TurnEvent<N = number> = WorldEvent<N> & { tick: number };

/** What happened from a shot until the end of its run. */
export interface Turn<N = number> {
  outcome: SettleOutcome;
  ticks: number;
  /** Of all its ticks, in order. */
  events: TurnEvent<N>[];
}

export interface TurnOptions extends SettleOptions {
  /** Is asked after each tick, with the turn so far. True ends the turn as "stopped". */
  isOver?: (soFar: Turn) => boolean;
}

export interface ShotScores {
  /** One for each candidate. */
  scores: Scalar[];
  /** The first of those that scored highest. */
  best: number;
}

/** One search of `nearestBatch`. */
export interface NearestSearch {
  point: Vec2Like;
  radius: Scalar;
  /** A body that this search does not see, such as the one that is searching. */
  ignore?: Body | undefined;
}

/** A side-view character on a body whose response is "slide". It is game state: copy it to roll it back. */
export interface Character {
  body: Body;
  /** The steepest ground, in radians. */
  maxSlope?: Scalar;
  stepHeight?: Scalar;
  /** What it stands on. `driveCharacter` and `findGround` write it, and `groundNormal`. */
  ground?: Body | undefined;
  groundNormal?: Vec2;
}

/** A character that walks on volumes, in the shape of its body's first one. It is game state: copy it to roll it back. */
export interface Character3D extends Omit<Character, "ground" | "groundNormal"> {
  /** Its downward acceleration in the air. Left out: 9.81. */
  gravity?: Scalar;
  /**
   * In the air, apart from walking. To throw the character, set this and clear `ground`. `driveCharacter3d` and
   * `findGround3d` write this and the rest.
   */
  velocity?: Vec3;
  /** What it stands on. */
  ground?: Body | undefined;
  groundNormal?: Vec3;
  /** What it overlaps and has no room to get out of. */
  crushedBy?: Body | undefined;
}

/** The first hashed value in which two worlds differ. A text is empty if they lack that detail. */
export interface Difference {
  tick: number;
  body: Body | undefined;
  key: bigint;
  name: string;
  /** As a scene spells it: "velocity", "world.gravity". */
  field: string;
  /** As JSON. */
  valueA: string;
  valueB: string;
}
