// Exact vectors, with the bits of the engine's Vec2. Each function takes `{x, y}` or `[x, y]` of either kind of number.
import * as fixed from "./fixed.js";
import type { Fixed, Scalar, Vec2, Vec2Like } from "./types.js";
import { toFixedPair } from "./values.js";

export { cross, dot, length, normalize, rotate } from "./fixed.js";

export const zero: Readonly<Vec2<Fixed>> = /* @__PURE__ */ Object.freeze({ x: fixed.zero, y: fixed.zero });

function each<T>(vector: Vec2Like, change: (part: Fixed) => T): Vec2<T> {
  const [x, y] = toFixedPair(vector, "vector");
  return { x: change(x), y: change(y) };
}

function both<T>(a: Vec2Like, b: Vec2Like, combine: (a: Fixed, b: Fixed) => T): Vec2<T> {
  const [[ax, ay], [bx, by]] = [toFixedPair(a, "a"), toFixedPair(b, "b")];
  return { x: combine(ax, bx), y: combine(ay, by) };
}

export const from = (vector: Vec2Like) => each(vector, (part) => part);
export const toNumbers = (vector: Vec2Like) => each(vector, fixed.toNumber);
export const neg = (vector: Vec2Like) => each(vector, fixed.neg);
export const add = (a: Vec2Like, b: Vec2Like) => both(a, b, fixed.add);
export const sub = (a: Vec2Like, b: Vec2Like) => both(a, b, fixed.sub);
export const mul = (vector: Vec2Like, scale: Scalar) => each(vector, (part) => fixed.mul(part, scale));
export const div = (vector: Vec2Like, divisor: Scalar) => each(vector, (part) => fixed.div(part, divisor));
export const lerp = (a: Vec2Like, b: Vec2Like, t: Scalar) => both(a, b, (from, to) => fixed.lerp(from, to, t));
export const distance = (a: Vec2Like, b: Vec2Like) => fixed.length(sub(b, a));
/** Clockwise. */
export const unrotate = (vector: Vec2Like, angle: Scalar) => fixed.rotate(vector, fixed.neg(angle));
/** The unit vector at an angle counter-clockwise from +x. */
export const fromAngle = (angle: Scalar) => fixed.rotate([1, 0], angle);

export function equals(a: Vec2Like, b: Vec2Like): boolean {
  const same = both(a, b, (one, other) => one === other);
  return same.x && same.y;
}

/** A quarter turn counter-clockwise. */
export function perp(vector: Vec2Like): Vec2<Fixed> {
  const { x, y } = from(vector);
  return { x: fixed.neg(y), y: x };
}

/** From -pi to pi, counter-clockwise from +x. */
export function angle(vector: Vec2Like): Fixed {
  const { x, y } = from(vector);
  return fixed.atan2(y, x);
}
