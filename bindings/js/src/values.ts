// Single values, into and out of the engine's memory. Every writer checks its value, as callers may have no types.
import { layouts } from "./generated/abi.js";
import { ask, check, heap, reserve, scoped, textAt, view } from "./engine.js";
import { FixstepError, refuse } from "./error.js";
import type { Bodies, Body, Bytes, Fixed, Numbers, Quaternion, Vec2, Vec3 } from "./types.js";

const one = 2 ** 32;
const largestRaw = 2n ** 63n - 1n;

function refuseRange(field: string, value: number | bigint): never {
  throw new FixstepError("out_of_range", `${field}: ${value} does not fit a fixed-point number`);
}

/** The count of steps nearest to a number, ties away from zero. Each operation here is exact. */
function stepsOf(value: unknown, field: string): number {
  if (typeof value !== "number" || Number.isNaN(value)) refuse(field, "a number", value);
  if (Math.abs(value) >= 2 ** 31) refuseRange(field, value);
  return value < 0 ? -Math.round(-value * one) : Math.round(value * one);
}

export function toFixed(value: unknown, field: string): Fixed {
  if (typeof value !== "bigint") return BigInt(stepsOf(value, field)) as Fixed;
  if (value > largestRaw || value < -largestRaw) refuseRange(field, value);
  return value as Fixed;
}

export function toInteger(value: unknown, field: string, low = 0, high = one - 1): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= low && value <= high) return value;
  refuse(field, `a whole number from ${low} to ${high}`, value);
}

export const toTick = (value: unknown, field = "tick") => BigInt(toInteger(value, field, 0, Number.MAX_SAFE_INTEGER));

/** A negative value stands for its two's complement. */
export function toBits64(value: unknown, field: string): bigint {
  const bits = typeof value === "number" && Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof bits === "bigint" && bits >= -(2n ** 63n) && bits < 2n ** 64n) return bits;
  refuse(field, "a 64-bit bigint or a safe integer", value);
}

export function toHandle(value: unknown, field: string): bigint {
  return typeof value === "bigint" && BigInt.asUintN(64, value) === value ? value : refuse(field, "a handle", value);
}

/** A particle's handle, or its number in its system's definition. */
export function toNumbered(value: unknown, field: string): bigint {
  return typeof value === "number" ? BigInt(toInteger(value, field)) : toHandle(value, field);
}

export function toBool(value: unknown, field: string): boolean {
  return typeof value === "boolean" ? value : refuse(field, "true or false", value);
}

export function refuseChoice(value: unknown, field: string, names: readonly string[]): never {
  refuse(field, `one of ${names.join(", ")}`, value);
}

export function toChoice(value: unknown, field: string, names: readonly string[]): number {
  const place = names.indexOf(value as string);
  return place >= 0 ? place : refuseChoice(value, field, names);
}

export type PlainObject = Record<string, unknown>;

export function toObject(value: unknown, field: string): PlainObject {
  const plain = typeof value === "object" && value !== null && !Array.isArray(value);
  return plain ? (value as PlainObject) : refuse(field, "an object", value);
}

export const join = (path: string, key: string) => (path === "" ? key : `${path}.${key}`);

export function refuseKey(path: string): never {
  throw new FixstepError("invalid_value", `${path}: is not a known key`);
}

export function toList<T>(value: readonly T[], field: string): readonly T[] {
  return Array.isArray(value) ? (value as readonly T[]) : refuse(field, "an array", value);
}

export function toVec2(value: unknown, field: string): Vec2<unknown> {
  if (Array.isArray(value) && value.length === 2) return { x: value[0] as unknown, y: value[1] as unknown };
  if (typeof value === "object" && value !== null && "x" in value && "y" in value) return value;
  refuse(field, "{x, y} or [x, y]", value);
}

export function toFixedPair(value: unknown, field: string): [Fixed, Fixed] {
  const { x, y } = toVec2(value, field);
  return [toFixed(x, field), toFixed(y, field)];
}

const encoder = /* @__PURE__ */ new TextEncoder();

export function toBytes(value: Bytes, field: string): Uint8Array {
  if (typeof value === "string") return encoder.encode(value);
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : refuse(field, "bytes or text", value);
}

export const setU32 = (at: number, value: number) => view.setUint32(at, value, true);
export const setU64 = (at: number, value: bigint) => view.setBigUint64(at, value, true);

export function setFixed(at: number, value: unknown, field: string): void {
  if (typeof value === "bigint") return setU64(at, toFixed(value, field));
  const steps = stepsOf(value, field);
  const whole = Math.floor(steps / one);
  setU32(at, steps - whole * one);
  setU32(at + 4, whole);
}

export function setVec2(at: number, value: unknown, field: string): void {
  const { x, y } = toVec2(value, field);
  setFixed(at + layouts.vec2.x, x, field);
  setFixed(at + layouts.vec2.y, y, field);
}

const vec3Parts = ["x", "y", "z"];
const quaternionParts = ["x", "y", "z", "w"];

/** Takes an object that has these keys, or an array of as many numbers. */
function toParts(parts: string[], value: unknown, field: string): unknown[] {
  if (Array.isArray(value) && value.length === parts.length) return [...(value as unknown[])];
  if (typeof value === "object" && value !== null && parts.every((part) => part in value)) {
    return parts.map((part) => (value as PlainObject)[part]);
  }
  refuse(field, `{${parts.join(", ")}} or [${parts.join(", ")}]`, value);
}

export const toVec3Parts = (value: unknown, field: string) => toParts(vec3Parts, value, field);
export const toQuaternionParts = (value: unknown, field: string) => toParts(quaternionParts, value, field);

export function setVec3(at: number, value: unknown, field: string): void {
  toVec3Parts(value, field).forEach((part, place) => setFixed(at + 8 * place, part, field));
}

export function setQuaternion(at: number, value: unknown, field: string): void {
  toQuaternionParts(value, field).forEach((part, place) => setFixed(at + 8 * place, part, field));
}

export const getBool = (at: number) => heap[at] !== 0;
export const getU32 = (at: number) => view.getUint32(at, true);
export const getI32 = (at: number) => view.getInt32(at, true);
export const getU64 = (at: number) => view.getBigUint64(at, true);
/** A 64-bit count, such as a tick, as a number. */
export const getCount = (at: number) => getU32(at) + getU32(at + 4) * one;
export const getText = (at: number) => textAt(getU32(at));
export const getFixed = (at: number) => view.getBigInt64(at, true) as Fixed;
export const getNumber = (at: number) => view.getInt32(at + 4, true) + getU32(at) / one;
export const getHandle = <Handle extends bigint>(at: number) => getU64(at) as Handle;
export const getBody = getHandle<Body>;

/** Reads a fixed-point value: `getFixed` or `getNumber`. */
export type Get<N> = (at: number) => N;

export function getVec2<N>(at: number, get: Get<N>): Vec2<N> {
  return { x: get(at + layouts.vec2.x), y: get(at + layouts.vec2.y) };
}

export function getVec3<N>(at: number, get: Get<N>): Vec3<N> {
  const { x, y, z } = layouts.vec3;
  return { x: get(at + x), y: get(at + y), z: get(at + z) };
}

export function getQuaternion<N>(at: number, get: Get<N>): Quaternion<N> {
  const { x, y, z, w } = layouts.quaternion;
  return { x: get(at + x), y: get(at + y), z: get(at + z), w: get(at + w) };
}

export function getOptional<Handle extends bigint>(at: number): Handle | undefined {
  return (getU64(at) as Handle) || undefined;
}

export function getAll<T>(at: number, count: number, stride: number, read: (at: number) => T): T[] {
  const items: T[] = [];
  for (let place = 0; place < count; ++place) items.push(read(at + place * stride));
  return items;
}

// Each `put` function copies its value to the scratch space, and returns the address.

export function putBytes(value: Bytes, field: string): [address: number, size: number] {
  const bytes = toBytes(value, field);
  const address = reserve(bytes.length);
  heap.set(bytes, address);
  return [address, bytes.length];
}

export function putText(value: unknown, field: string): number {
  if (typeof value !== "string" || value.includes("\0")) refuse(field, "text without a zero character", value);
  return putBytes(value + "\0", field)[0];
}

export function putVec2(value: unknown, field: string): number {
  const address = reserve(layouts.vec2.sizeof);
  setVec2(address, value, field);
  return address;
}

export function putVec3(value: unknown, field: string): number {
  const address = reserve(layouts.vec3.sizeof);
  setVec3(address, value, field);
  return address;
}

export function putQuaternion(value: unknown, field: string): number {
  const address = reserve(layouts.quaternion.sizeof);
  setQuaternion(address, value, field);
  return address;
}

/** How many items a flat array holds, at so many numbers each. */
export function countItems(values: ArrayLike<unknown>, each: number, field: string): number {
  const isList = Array.isArray(values) || (ArrayBuffer.isView(values) && "length" in values);
  if (!isList) refuse(field, "a flat array of numbers", values);
  if (values.length % each === 0) return values.length / each;
  throw new FixstepError("invalid_value", `${field}: must hold ${each} numbers for each, not ${values.length} in all`);
}

export function putNumbers(values: Numbers, field: string): number {
  const address = reserve(8 * values.length);
  for (let place = 0; place < values.length; ++place) setFixed(address + 8 * place, values[place], field);
  return address;
}

export function putBodies(bodies: Bodies): number {
  if (bodies instanceof BigUint64Array) return putBytes(bodies, "bodies")[0];
  const address = reserve(8 * toList(bodies, "bodies").length);
  for (let place = 0; place < bodies.length; ++place) setU64(address + 8 * place, toHandle(bodies[place], "bodies"));
  return address;
}

/** A call that fills a list, as far as it has room. */
export type ListCall = (out: number, capacity: number, total: number) => number;

/** Leaves the whole list in the scratch space. */
export function fetchList(stride: number, call: ListCall): [address: number, count: number] {
  const total = reserve(4);
  for (let capacity = 2048; ; capacity = getU32(total)) {
    const out = reserve(capacity * stride);
    check(call(out, capacity, total));
    if (getU32(total) <= capacity) return [out, getU32(total)];
  }
}

export function askList<T>(stride: number, call: ListCall, read: (at: number) => T): T[] {
  return scoped(() => getAll(...fetchList(stride, call), stride, read));
}

/** Copies the bytes that a call lends. */
export function askBytes(call: (bytes: number, size: number) => number): Uint8Array<ArrayBuffer> {
  const copy = (at: number) => heap.slice(getU32(at), getU32(at) + getU32(at + 4));
  return ask(8, (out) => call(out, out + 4), copy);
}
