import { ask, c, check, heap, scoped, view } from "./engine.js";
import { FixstepError, refuse } from "./error.js";
import * as fixed from "./fixed.js";
import { layouts, upAxes } from "./generated/abi.js";
import { handleOf } from "./owner.js";
import { Resource } from "./resource.js";
import type { Body, Quaternion, Scalar, Vec2Like } from "./types.js";
import * as v from "./values.js";
import type { World } from "./world.js";

/** Where to draw a body's origin. */
export interface Pose {
  x: number;
  y: number;
  angle: number;
  elevation: number;
}

/** Which axis a renderer has for the elevation. "z" gives the engine's own axes, and "y" those of `sample3d`. */
export type UpAxis = (typeof upAxes)[number];

/** Where to draw a body's origin in space, and how to turn it: by its `tilt`, and then by its angle. */
export interface FullPose {
  x: number;
  y: number;
  z: number;
  rotation: Quaternion;
}

export interface FrameBody {
  body: Body;
  key: bigint;
  enabled: boolean;
}

const poseSize = layouts.pose2.sizeof;
const toFraction = (fraction: Scalar) => v.toFixed(fraction, "fraction");
const toUp = (up: UpAxis) => v.toChoice(up, "up", upAxes);
const getFloat = (at: number) => view.getFloat32(at, true);
const getFloats = (at: number) => ({ x: getFloat(at), y: getFloat(at + 4), z: getFloat(at + 8), w: getFloat(at + 12) });

/**
 * Watches a world, and gives poses between its last two ticks: at a fraction of 0 the previous, and at 1 the latest.
 * They are for drawing only. A teleport or a restore snaps, and a new body starts from where it was made.
 */
export class Interpolator extends Resource {
  constructor(world: World) {
    const create = (out: number) => c.fxs_interpolator_create(handleOf(world, "world"), out);
    super("interpolator", ask(8, create, v.getU64));
  }

  /** Poses are measured from the origin, so that they stay precise far out in a large world. */
  setOrigin(origin: Vec2Like): void {
    scoped(() => check(c.fxs_interpolator_set_origin(this.handle, v.putVec2(origin, "origin"))));
  }

  /**
   * After a rollback each body is drawn on from where it was, and its error halves every `halfLife` seconds. One that is
   * further off than `maxDistance` snaps. A half-life of 0 turns this off, and drops the errors at once.
   */
  setSmoothing(halfLife: Scalar, maxDistance: Scalar = fixed.max): void {
    const values = [v.toFixed(halfLife, "halfLife"), v.toFixed(maxDistance, "maxDistance")] as const;
    check(c.fxs_interpolator_set_smoothing(this.handle, ...values));
  }

  /** By `bodyIndex`, with `undefined` at an unused index. */
  bodies(): (FrameBody | undefined)[] {
    const { sizeof, body, key, enabled } = layouts.frameBody;
    const call: v.ListCall = (out, ...room) => c.fxs_interpolator_bodies(this.handle, out, sizeof, ...room);
    return v.askList(sizeof, call, (at) => {
      const found = v.getOptional<Body>(at + body);
      return found && { body: found, key: v.getU64(at + key), enabled: v.getBool(at + enabled) };
    });
  }

  /** Four numbers for each `bodyIndex`: x, y, angle and elevation. `out` must have room for them. */
  sample(fraction: Scalar, out?: Float32Array): Float32Array {
    return sample(poseSize, (...list) => c.fxs_interpolator_sample(this.handle, toFraction(fraction), ...list), out);
  }

  /** The same with the plane on XZ: x, the elevation as y, z, and the yaw, which is minus the angle. */
  sample3d(fraction: Scalar, out?: Float32Array): Float32Array {
    return sample(poseSize, (...list) => c.fxs_interpolator_sample_3d(this.handle, toFraction(fraction), ...list), out);
  }

  /** Seven numbers for each `bodyIndex`: x, y and z, and then the quaternion's x, y, z and w. */
  sampleFull(fraction: Scalar, up: UpAxis, out?: Float32Array): Float32Array {
    const call: v.ListCall = (...list) =>
      c.fxs_interpolator_sample_full(this.handle, toFraction(fraction), toUp(up), ...list);
    return sample(layouts.fullPose.sizeof, call, out);
  }

  fullPose(body: Body, fraction: Scalar, up: UpAxis): FullPose {
    const { sizeof, x, y, z, rotation } = layouts.fullPose;
    return ask(
      sizeof,
      (out) => c.fxs_interpolator_full_pose(this.handle, v.toHandle(body, "body"), toFraction(fraction), toUp(up), out),
      (at) => ({ x: getFloat(at + x), y: getFloat(at + y), z: getFloat(at + z), rotation: getFloats(at + rotation) }),
    );
  }

  pose(body: Body, fraction: Scalar): Pose {
    const { x, y, z, w } = this.#floats(c.fxs_interpolator_pose, body, fraction);
    return { x, y, angle: z, elevation: w };
  }

  /** How a ball is turned, with z up from the plane. Any other body is turned as in its full pose. */
  orientation(body: Body, fraction: Scalar): Quaternion {
    return this.#floats(c.fxs_interpolator_orientation, body, fraction);
  }

  /** The same in the axes of `sample3d`. */
  orientation3d(body: Body, fraction: Scalar): Quaternion {
    return this.#floats(c.fxs_interpolator_orientation_3d, body, fraction);
  }

  #floats(call: typeof c.fxs_interpolator_pose, body: Body, fraction: Scalar): Quaternion {
    return ask(poseSize, (out) => call(this.handle, v.toHandle(body, "body"), toFraction(fraction), out), getFloats);
  }
}

function sample(size: number, call: v.ListCall, out?: Float32Array): Float32Array {
  if (out !== undefined && !(out instanceof Float32Array)) refuse("out", "a Float32Array", out);
  return scoped(() => {
    const [at, count] = v.fetchList(size, call);
    const poses = new Float32Array(heap.buffer, at, (size / 4) * count);
    if (out === undefined) return poses.slice();
    if (out.length < poses.length)
      throw new FixstepError("invalid_value", `out: needs room for ${poses.length} numbers`);
    out.set(poses);
    return out;
  });
}
