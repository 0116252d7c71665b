/** A game's own bytes, as fields to show. */

import { fixed, FixstepError, stateTree, type StateNode } from "fixstep";
import type { Compared, Difference, NamedBytes, Rows } from "../protocol";

const mostFields = 400;
const bytesInARow = 4;

function textOf(node: StateNode): string {
  if (node.type === "fixed") return fixed.format(node.value);
  if (node.type === "vec2") return `${fixed.format(node.value.x)}, ${fixed.format(node.value.y)}`;
  if (node.type === "handle") return `[${node.value & 0xffffffffn}, ${node.value >> 32n}]`;
  if (node.type === "text") return JSON.stringify(node.value);
  return Array.isArray(node.value) ? "empty" : String(node.value);
}

function* leavesOf(nodes: StateNode[], parent = "", inList = false): Generator<Rows[number]> {
  for (const [place, node] of nodes.entries()) {
    const path = inList ? `${parent}[${place}]` : `${parent}${parent && "."}${node.name}`;
    if (Array.isArray(node.value) && node.value.length > 0) yield* leavesOf(node.value, path, node.type === "list");
    else yield [path, textOf(node)];
  }
}

function* rowsOfBytes(bytes: Uint8Array): Generator<Rows[number]> {
  for (let at = 0; at < bytes.length; at += bytesInARow) {
    const row = Array.from(bytes.subarray(at, at + bytesInARow), (byte) => byte.toString(16).padStart(2, "0"));
    yield [`byte ${at}`, row.join(" ")];
  }
}

/** Each one's values by path. Unless all have named fields, all are shown as bytes. */
export function fieldsOf(...states: (Uint8Array | undefined)[]): (Map<string, string> | undefined)[] {
  try {
    return states.map((bytes) => bytes && new Map(leavesOf(stateTree(bytes))));
  } catch (error) {
    if (!(error instanceof FixstepError)) throw error;
    return states.map((bytes) => bytes && new Map(rowsOfBytes(bytes)));
  }
}

export function compareGameStates(
  a?: NamedBytes,
  b?: NamedBytes,
): (Difference["game"] & { differs: boolean }) | undefined {
  if (!a && !b) return undefined;
  const [inA, inB] = fieldsOf(a?.bytes, b?.bytes);
  const paths = new Set([...(inA?.keys() ?? []), ...(inB?.keys() ?? [])]);
  const all: Compared = [...paths].map((path) => [path, inA?.get(path) ?? "", inB?.get(path) ?? ""]);
  const isDifferent = ([, one, other]: Compared[number]): boolean => Boolean(a && b) && one !== other;
  const differing = all.filter(isDifferent);
  const count = a && b ? `${differing.length} of ${all.length} differ.` : "Only one side's file is open.";
  return {
    fields: [...differing, ...all.filter((field) => !isDifferent(field))].slice(0, mostFields),
    note: all.length > mostFields ? `${count} The first ${mostFields} are shown.` : count,
    differs: differing.length > 0,
  };
}
