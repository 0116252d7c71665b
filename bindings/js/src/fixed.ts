// The engine's arithmetic. Each function takes either kind of number, rounds to nearest with ties away from zero, and
// saturates at `max` and `min`.
import { layouts } from "./generated/abi.js";
import { ask, c, textAt } from "./engine.js";
import type { Fixed, Scalar, Vec2, Vec2Like } from "./types.js";
import { getFixed, getVec2, putText, toFixed, toFixedPair } from "./values.js";

export const zero = 0n as Fixed;
export const one = 4294967296n as Fixed;
/** The step between neighboring values, 2^-32. */
export const epsilon = 1n as Fixed;
export const pi = 13493037705n as Fixed;
export const max = 9223372036854775807n as Fixed;
export const min = -9223372036854775807n as Fixed;

/** The nearest value to a number, or to decimal text such as "0.85". Throws if it does not fit. */
export function from(value: Scalar | string): Fixed {
  if (typeof value !== "string") return toFixed(value, "value");
  return ask(8, (out) => c.fxs_parse_fixed(putText(value, "value"), out), getFixed);
}

/** The value raw / 2^32. */
export function fromRaw(raw: bigint): Fixed {
  return toFixed(BigInt(raw), "raw");
}

/** Exact up to a magnitude of 2^21. */
export function toNumber(x: Scalar): number {
  return Number(toFixed(x, "x")) / 2 ** 32;
}

/** The shortest decimal text that reads back to the same bits. */
export function format(x: Scalar): string {
  const room = 32;
  return ask(room, (out) => c.fxs_format_fixed(toFixed(x, "x"), out, room), textAt);
}

const getVector = (at: number) => getVec2(at, getFixed);

export const neg = (x: Scalar) => (0n - toFixed(x, "x")) as Fixed;
export const abs = (x: Scalar) => (x < 0 ? neg(x) : toFixed(x, "x"));
export const add = (a: Scalar, b: Scalar) => c.fxs_add(toFixed(a, "a"), toFixed(b, "b")) as Fixed;
export const sub = (a: Scalar, b: Scalar) => c.fxs_sub(toFixed(a, "a"), toFixed(b, "b")) as Fixed;
export const mul = (a: Scalar, b: Scalar) => c.fxs_mul(toFixed(a, "a"), toFixed(b, "b")) as Fixed;
export const div = (a: Scalar, b: Scalar) => c.fxs_div(toFixed(a, "a"), toFixed(b, "b")) as Fixed;
export const floor = (x: Scalar) => c.fxs_floor(toFixed(x, "x")) as Fixed;
export const ceil = (x: Scalar) => c.fxs_ceil(toFixed(x, "x")) as Fixed;
export const round = (x: Scalar) => c.fxs_round(toFixed(x, "x")) as Fixed;
export const sqrt = (x: Scalar) => c.fxs_sqrt(toFixed(x, "x")) as Fixed;
export const sin = (x: Scalar) => c.fxs_sin(toFixed(x, "x")) as Fixed;
export const cos = (x: Scalar) => c.fxs_cos(toFixed(x, "x")) as Fixed;
export const tan = (x: Scalar) => c.fxs_tan(toFixed(x, "x")) as Fixed;
export const asin = (x: Scalar) => c.fxs_asin(toFixed(x, "x")) as Fixed;
export const acos = (x: Scalar) => c.fxs_acos(toFixed(x, "x")) as Fixed;
export const atan = (x: Scalar) => c.fxs_atan(toFixed(x, "x")) as Fixed;
export const exp = (x: Scalar) => c.fxs_exp(toFixed(x, "x")) as Fixed;
export const log = (x: Scalar) => c.fxs_log(toFixed(x, "x")) as Fixed;
export const atan2 = (y: Scalar, x: Scalar) => c.fxs_atan2(toFixed(y, "y"), toFixed(x, "x")) as Fixed;
export const pow = (x: Scalar, power: Scalar) => c.fxs_pow(toFixed(x, "x"), toFixed(power, "power")) as Fixed;

/** a + (b - a) * t, rounded once. */
export function lerp(a: Scalar, b: Scalar, t: Scalar): Fixed {
  return c.fxs_lerp(toFixed(a, "a"), toFixed(b, "b"), toFixed(t, "t")) as Fixed;
}

export const dot = (a: Vec2Like, b: Vec2Like) => c.fxs_dot(...toFixedPair(a, "a"), ...toFixedPair(b, "b")) as Fixed;
export const cross = (a: Vec2Like, b: Vec2Like) => c.fxs_cross(...toFixedPair(a, "a"), ...toFixedPair(b, "b")) as Fixed;
export const length = (vector: Vec2Like) => c.fxs_length(...toFixedPair(vector, "vector")) as Fixed;

/** The unit vector. A zero vector stays zero. */
export function normalize(vector: Vec2Like): Vec2<Fixed> {
  return ask(layouts.vec2.sizeof, (out) => c.fxs_normalize(...toFixedPair(vector, "vector"), out), getVector);
}

/** Counter-clockwise. */
export function rotate(vector: Vec2Like, angle: Scalar): Vec2<Fixed> {
  const turn = (out: number) => c.fxs_rotate(...toFixedPair(vector, "vector"), toFixed(angle, "angle"), out);
  return ask(layouts.vec2.sizeof, turn, getVector);
}
