// Exact vectors in space, with the bits of the engine's Vec3. Each function takes `{x, y, z}` or `[x, y, z]` of either
// kind of number.
import { ask, c } from "./engine.js";
import * as fixed from "./fixed.js";
import { layouts } from "./generated/abi.js";
import type { Fixed, Scalar, Vec3, Vec3Like } from "./types.js";
import { getFixed, getVec3, putVec3, toFixed, toVec3Parts } from "./values.js";

export const zero: Readonly<Vec3<Fixed>> = /* @__PURE__ */ Object.freeze({
  x: fixed.zero,
  y: fixed.zero,
  z: fixed.zero,
});

function each<T>(vector: Vec3Like, change: (part: Fixed, place: number) => T, field = "vector"): Vec3<T> {
  const [x, y, z] = toVec3Parts(vector, field).map((part, place) => change(toFixed(part, field), place));
  return { x, y, z };
}

function both<T>(a: Vec3Like, b: Vec3Like, combine: (a: Fixed, b: Fixed) => T): Vec3<T> {
  const other = toVec3Parts(b, "b");
  return each(a, (part, place) => combine(part, toFixed(other[place], "b")), "a");
}

const askVector = (call: (out: number) => number) => ask(layouts.vec3.sizeof, call, (at) => getVec3(at, getFixed));

export const from = (vector: Vec3Like) => each(vector, (part) => part);
export const toNumbers = (vector: Vec3Like) => each(vector, fixed.toNumber);
export const neg = (vector: Vec3Like) => each(vector, fixed.neg);
export const add = (a: Vec3Like, b: Vec3Like) => both(a, b, fixed.add);
export const sub = (a: Vec3Like, b: Vec3Like) => both(a, b, fixed.sub);
export const mul = (vector: Vec3Like, scale: Scalar) => each(vector, (part) => fixed.mul(part, scale));
export const div = (vector: Vec3Like, divisor: Scalar) => each(vector, (part) => fixed.div(part, divisor));
export const lerp = (a: Vec3Like, b: Vec3Like, t: Scalar) => both(a, b, (from, to) => fixed.lerp(from, to, t));

export const dot = (a: Vec3Like, b: Vec3Like) =>
  ask(8, (out) => c.fxs_dot_3d(putVec3(a, "a"), putVec3(b, "b"), out), getFixed);
/** Right-handed: the cross product of +x and +y is +z. */
export const cross = (a: Vec3Like, b: Vec3Like) =>
  askVector((out) => c.fxs_cross_3d(putVec3(a, "a"), putVec3(b, "b"), out));
export const length = (vector: Vec3Like) => ask(8, (out) => c.fxs_length_3d(putVec3(vector, "vector"), out), getFixed);
export const distance = (a: Vec3Like, b: Vec3Like) => length(sub(b, a));
/** The unit vector. A zero vector stays zero. */
export const normalize = (vector: Vec3Like) => askVector((out) => c.fxs_normalize_3d(putVec3(vector, "vector"), out));

export function equals(a: Vec3Like, b: Vec3Like): boolean {
  const same = both(a, b, (one, other) => one === other);
  return same.x && same.y && same.z;
}
