// The plain values that go in and come out. Their fields mean what the same fields of a scene do.
// In `BodyDef<N>` and its like, N is the type of the numbers: either kind going in, `number` or `Fixed` coming out.
import type * as abi from "./abi.js";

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
/** A vector among numbers of type N. It may be an array only where it goes in. */
export type Vector<N> = [Scalar] extends [N] ? Vec2Like : Vec2<N>;

/** A handle. It is valid in its world, and in that world's clones, checkpoints and snapshots. */
export type Body = bigint & { readonly [brand]: "Body" };
export type Joint = bigint & { readonly [brand]: "Joint" };

export type Bodies = readonly Body[] | BigUint64Array;
/** Flat coordinates. A `BigInt64Array` holds exact values. */
export type Numbers = readonly Scalar[] | Float32Array | Float64Array | BigInt64Array;
/** Text stands for its UTF-8. */
export type Bytes = ArrayBufferView | ArrayBuffer | string;

export type BodyType = (typeof abi.bodyTypes)[number];
export type BodyResponse = (typeof abi.responses)[number];
export type JointType = (typeof abi.jointTypes)[number];
export type Mixing = (typeof abi.mixings)[number];
export type EventType = (typeof abi.eventTypes)[number];

export type Geometry<N = Scalar> =
  | { type: "circle"; radius: N }
  | { type: "box"; width: N; height: N }
  /** Along x. The length includes the caps. */
  | { type: "capsule"; length: N; radius: N }
  /** Convex, in either winding. */
  | { type: "polygon"; points: readonly Vector<N>[] }
  /** For static and kinematic bodies; solid on both sides. */
  | { type: "chain"; points: readonly Vector<N>[]; loop?: boolean };

/** What a body sets for its shapes, and a shape may set for itself. */
export interface Surface<N = Scalar> {
  restitution?: N;
  friction?: N;
  /** Two shapes meet if each one's category shares a bit with the other's mask. */
  category?: number;
  mask?: number;
  sensor?: boolean;
  sensesSensors?: boolean;
  /** Blocks only what comes from the side of the shape's +y axis. */
  oneWay?: boolean;
  enabled?: boolean;
}

/** A geometry on a body. The `tag` is the game's own; events and queries report it. */
export type Shape<N = Scalar> = Geometry<N> & Surface<N> & { offset?: Vector<N>; angle?: N; tag?: number };

/** A new body, or a change to one. What is left out takes the world's default, or stays as it is. */
export interface BodyDef<N = Scalar> extends Surface<N> {
  /** Unique unless empty. Not part of the hash. */
  name?: string;
  /** The game's own 64 bits; unique unless 0. It comes out as a bigint. */
  key?: bigint | number;
  type?: BodyType;
  position?: Vector<N>;
  angle?: N;
  velocity?: Vector<N>;
  angularVelocity?: N;
  elevation?: N;
  verticalVelocity?: N;
  /** Short for `shapes` with one entry. */
  shape?: Shape<N>;
  shapes?: readonly Shape<N>[];
  mass?: N;
  /** 0 locks rotation. */
  inertia?: N;
  gyrationRadius?: N;
  inertiaFromShapes?: boolean;
  linearDamping?: N;
  angularDamping?: N;
  /** A constant deceleration, as of a puck on a table. */
  groundFriction?: N;
  gravityScale?: N;
  response?: BodyResponse;
  frozen?: boolean;
  /** A sensor that stops and disables a dynamic body as its center enters. */
  pocket?: boolean;
  /** Bodies of one group other than 0 never meet. */
  group?: number;
  /** Bodies meet if their scopes are equal, or if either is 0. */
  scope?: number;
}

export interface BodyState<N = number> {
  position: Vec2<N>;
  /** Within [-pi, pi]. */
  angle: N;
  velocity: Vec2<N>;
  angularVelocity: N;
  elevation: N;
  verticalVelocity: N;
  key: bigint;
  enabled: boolean;
  asleep: boolean;
}

export interface JointDef<N = Scalar> {
  type: JointType;
  name?: string;
  /** A target joint takes none. */
  a?: Body;
  b: Body;
  anchorA?: Vector<N>;
  anchorB?: Vector<N>;
  length?: N;
  referenceAngle?: N;
  axis?: Vector<N>;
  target?: Vector<N>;
  frequency?: N;
  dampingRatio?: N;
  lower?: N;
  upper?: N;
  motorSpeed?: N;
  maxMotorForce?: N;
  maxForce?: N;
  breakForce?: N;
  breakTorque?: N;
  collideConnected?: boolean;
}

export interface Bounds<N = Scalar> {
  min: Vector<N>;
  max: Vector<N>;
  mode?: "clamp" | "eject";
}

/** Changes to a preset or, with none, to the engine's defaults or a world's present settings. */
export interface WorldSettings<N = Scalar> {
  preset?: "crowd" | "flick" | "rigid";
  tickRate?: number;
  substeps?: number;
  gravity?: Vector<N>;
  response?: BodyResponse;
  pushStrength?: N;
  maxSpeed?: N;
  settleSpeed?: N;
  sleep?: boolean;
  /** Null for none. */
  bounds?: Bounds<N> | null;
  restitutionMixing?: Mixing;
  frictionMixing?: Mixing;
  /** Replaces every pair's restitution. Null for none. */
  restitutionOverride?: N | null;
  /** A hint for speed. 0 is automatic. */
  cellSize?: N;
  /** For what a new body leaves out. */
  defaults?: BodyDef<N>;
}

/** Every change from outside is one of these. A force or a torque acts for the whole of the next tick. */
export type Command =
  | { do: "add_body"; body: BodyDef }
  | { do: "remove_body"; body: Body }
  | { do: "set_body"; body: Body; value: BodyDef }
  | { do: "set_velocity"; body: Body; value: Vec2Like }
  | { do: "apply_impulse" | "apply_force"; body: Body; value: Vec2Like; point?: Vec2Like }
  | { do: "apply_angular_impulse" | "apply_torque"; body: Body; value: Scalar }
  | { do: "teleport"; body: Body; position: Vec2Like; angle?: Scalar }
  | { do: "set_filter"; body: Body; category?: number; mask?: number }
  | { do: "set_enabled"; body: Body; value: boolean }
  | { do: "set_shape_enabled"; body: Body; shape: number; value: boolean }
  | { do: "set_gravity"; value: Vec2Like }
  | { do: "set_world"; value: WorldSettings }
  | { do: "add_joint"; joint: JointDef }
  | { do: "remove_joint"; joint: Joint }
  /** Replaces the whole definition. */
  | { do: "set_joint"; joint: Joint; value: JointDef }
  | { do: "ignore_pair"; a: Body; b: Body };

/** One shape of one body. In an event, the body may have been removed since. */
export interface ShapeRef {
  body: Body;
  key: bigint;
  /** Its place among the body's shapes. */
  shape: number;
  tag: number;
}

/** `time` is within the tick, from 0 to 1. `a` is the sensor, the ejected body, or else the older body. */
export type WorldEvent<N = number> = { time: N; a: ShapeRef } & (
  | { type: "contact_begin"; b: ShapeRef; point: Vec2<N>; normal: Vec2<N>; closingSpeed: N; impulse: N }
  | { type: "contact_end" | "sensor_enter" | "sensor_exit"; b: ShapeRef }
  | { type: "bounds_exit"; point: Vec2<N> }
  | { type: "joint_break"; b: ShapeRef; joint: Joint }
);

export interface Contact<N = number> {
  /** The body's own. */
  shape: number;
  other: ShapeRef;
  point: Vec2<N>;
  /** Out of `other`. */
  normal: Vec2<N>;
}

/** Which shapes a query sees. */
export interface QueryFilter {
  mask?: number;
  ignore?: Body;
  scope?: number;
  /** Left out, rays pass through sensors and every other query reports them. */
  sensors?: boolean;
}

export interface Hit<N = number> {
  shape: ShapeRef;
  /** Of the way, from 0 to 1. */
  fraction: N;
  point: Vec2<N>;
  normal: Vec2<N>;
}

export interface Neighbor<N = number> {
  /** The body's nearest. */
  shape: ShapeRef;
  /** To its surface; 0 from inside. */
  distance: N;
  point: Vec2<N>;
}

export interface PathPoint<N = number> {
  position: Vec2<N>;
  /** In ticks since the shot. */
  time: N;
  /** What the body meets here. */
  hit: Body | undefined;
}

/** A side-view character on a body whose response is "slide". It is game state: copy it to roll it back. */
export interface Character {
  body: Body;
  /** The steepest ground, in radians. */
  maxSlope?: Scalar;
  stepHeight?: Scalar;
  /** What it stands on. The world writes this and the next. */
  ground?: Body | undefined;
  groundNormal?: Vec2;
}

export interface CharacterInput {
  /** The level speed, positive to the right of up. */
  walk?: Scalar;
  /** If above 0 and on the ground, the speed to leave it with. */
  jump?: Scalar;
  /** Falls through one-way ground. */
  drop?: boolean;
}

/** The first hashed value in which two worlds differ. Text is empty where there is too little to say. */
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
