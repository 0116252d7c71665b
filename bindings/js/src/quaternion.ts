// Exact rotations in space, with the bits of the engine's Quaternion. Each function takes `{x, y, z, w}` or
// `[x, y, z, w]` of either kind of number, and of any length.
import { ask, c } from "./engine.js";
import * as fixed from "./fixed.js";
import { layouts } from "./generated/abi.js";
import type { Fixed, Quaternion, QuaternionLike, Scalar, Vec3, Vec3Like } from "./types.js";
import { getFixed, getQuaternion, getVec3, putQuaternion, putVec3, toFixed, toQuaternionParts } from "./values.js";

/** No rotation. */
export const identity: Readonly<Quaternion<Fixed>> = /* @__PURE__ */ Object.freeze({
  x: fixed.zero,
  y: fixed.zero,
  z: fixed.zero,
  w: fixed.one,
});

function each<T>(rotation: QuaternionLike, change: (part: Fixed, place: number) => T): Quaternion<T> {
  const parts = toQuaternionParts(rotation, "rotation");
  const [x, y, z, w] = parts.map((part, place) => change(toFixed(part, "rotation"), place));
  return { x, y, z, w };
}

const askRotation = (call: (out: number) => number) =>
  ask(layouts.quaternion.sizeof, call, (at) => getQuaternion(at, getFixed));

export const from = (rotation: QuaternionLike) => each(rotation, (part) => part);
export const toNumbers = (rotation: QuaternionLike) => each(rotation, fixed.toNumber);
export const inverse = (rotation: QuaternionLike) =>
  each(rotation, (part, place) => (place < 3 ? fixed.neg(part) : part));

/** Counter-clockwise when the axis points at the viewer. */
export const fromAxisAngle = (axis: Vec3Like, angle: Scalar) =>
  askRotation((out) => c.fxs_quaternion_from_axis_angle(putVec3(axis, "axis"), toFixed(angle, "angle"), out));
/** The least rotation that turns one direction to another. */
export const between = (from: Vec3Like, to: Vec3Like) =>
  askRotation((out) => c.fxs_quaternion_between(putVec3(from, "from"), putVec3(to, "to"), out));
export const normalize = (rotation: QuaternionLike) =>
  askRotation((out) => c.fxs_quaternion_normalize(putQuaternion(rotation, "rotation"), out));
/** The rotation by `b` and then by `a`. */
export const mul = (a: QuaternionLike, b: QuaternionLike) =>
  askRotation((out) => c.fxs_quaternion_mul(putQuaternion(a, "a"), putQuaternion(b, "b"), out));
/** Turns from `a` at 0 to `b` at 1, the short way and at a steady rate. */
export const slerp = (a: QuaternionLike, b: QuaternionLike, t: Scalar) =>
  askRotation((out) => c.fxs_quaternion_slerp(putQuaternion(a, "a"), putQuaternion(b, "b"), toFixed(t, "t"), out));

export function rotate(rotation: QuaternionLike, vector: Vec3Like): Vec3<Fixed> {
  const turn = (out: number) =>
    c.fxs_quaternion_rotate(putQuaternion(rotation, "rotation"), putVec3(vector, "vector"), out);
  return ask(layouts.vec3.sizeof, turn, (at) => getVec3(at, getFixed));
}
