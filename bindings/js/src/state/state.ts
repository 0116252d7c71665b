// A game's own state, as portable bytes that name their fields.
import { readDifference } from "../answers.js";
import { ask, c } from "../engine.js";
import { FixstepError, refuse } from "../error.js";
import { layouts } from "../generated/abi.js";
import type { Bytes, Difference, Fixed, Vec2 } from "../types.js";
import { getText, putBytes, toBytes } from "../values.js";
import * as b from "./bytes.js";
import * as field from "./field.js";

function withPaths<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof b.FieldFault)) throw error;
    throw new FixstepError(error.code, (error.path && `${error.path.slice(1)}: `) + error.message);
  }
}

function readWhole<T>(bytes: Bytes, read: (reader: b.ByteReader) => T): T {
  return withPaths(() => {
    const reader = new b.ByteReader(toBytes(bytes, "bytes"));
    const value = read(reader);
    return reader.left === 0 ? value : b.damaged("bytes are left over");
  });
}

function outermost<T>(layout: field.Field<T>): field.Field<T> {
  return b.typeNames[layout?.type] === "record" ? layout : refuse("layout", "a field.record", layout);
}

/** `layout` is a `field.record`. A value that it does not describe is an error that names its path. */
export function saveState<T>(layout: field.Field<T>, state: NoInfer<T>): Uint8Array<ArrayBuffer> {
  const out = new b.ByteWriter();
  withPaths(() => outermost(layout).write(out, state, true));
  return out.finish();
}

/** Gives a new object. It is safe for untrusted bytes. */
export function loadState<T>(layout: field.Field<T>, bytes: Bytes): T {
  return readWhole(bytes, (reader) => outermost(layout).read(reader, true));
}

/** The first field that differs, such as "units[417].hp". There is none if either is damaged before that field. */
export function firstStateDifference(a: Bytes, b: Bytes): Difference | undefined {
  const size = layouts.difference.sizeof;
  const compare = (out: number) => c.fxs_state_first_difference(...putBytes(a, "a"), ...putBytes(b, "b"), out, size);
  return ask(size, compare, readDifference);
}

/** Any game's state as the text of one JSON object. Each number has all its digits, which `JSON.parse` may round. */
export function stateToJson(bytes: Bytes): string {
  return ask(8, (out) => c.fxs_state_to_json(...putBytes(bytes, "bytes"), out), getText);
}

/** A saved field. The items of a list have empty names. */
export type StateNode = { name: string } & (
  | { type: "record" | "list"; value: StateNode[] }
  | { type: "bool"; value: boolean }
  | { type: "int" | "uint" | "handle"; value: bigint }
  | { type: "fixed"; value: Fixed }
  | { type: "vec2"; value: Vec2<Fixed> }
  | { type: "text"; value: string }
);

/** Any game's state as a tree of names and exact values. */
export function stateTree(bytes: Bytes): StateNode[] {
  return readWhole(bytes, (reader) => readNodes(reader, 0));
}

/** `length` is given for a list. */
function readNodes(reader: b.ByteReader, depth: number, length?: number): StateNode[] {
  if (depth > b.maxDepth) b.damaged("values are nested too deep");
  const leaves = { ...field, int: field.int64, uint: field.uint64, handle: field.body };
  const nodes: StateNode[] = [];
  for (let type; (type = b.typeNames[reader.type(depth === 0)]) !== "end";) {
    const name = length === undefined ? reader.name() : "";
    try {
      const value =
        type === "record" || type === "list"
          ? readNodes(reader, depth + 1, type === "list" ? reader.length() : undefined)
          : leaves[type].read(reader);
      nodes.push({ name, type, value } as StateNode);
    } catch (error) {
      throw b.FieldFault.within(error, name || nodes.length);
    }
  }
  return (length ?? nodes.length) === nodes.length ? nodes : b.damaged("a list has the wrong number of items");
}
