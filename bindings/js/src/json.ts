// JSON for the package's plain values. What JSON lacks becomes an object with one key that begins with "$".
import { FixstepError, refuse } from "./error.js";
import { Heightmap, Mesh } from "./meshes.js";
import { Random } from "./random.js";

const mapValues = (object: object, change: (key: string, value: unknown) => [string, unknown]) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => change(key, value)));

function encode(value: unknown, path: string, parents: unknown[]): unknown {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (value === undefined) return { $undefined: "" };
  if (typeof value === "bigint") return { $bigint: `${value}` };
  if (Object.is(value, -0)) return { $number: "-0" };
  if (typeof value === "number") return Number.isFinite(value) ? value : { $number: `${value}` };
  if (value instanceof Random) return { $random: `${value.state}` };
  if (value instanceof Mesh) return { $mesh: [[...value.points()], [...value.indices()]] };
  if (value instanceof Heightmap) return { $heightmap: [value.cell, value.columns, [...value.heights()]] };
  if (value instanceof Uint8Array)
    return { $bytes: Array.from(value, (n) => n.toString(16).padStart(2, "0")).join("") };
  if (parents.includes(value)) throw new FixstepError("invalid_value", `${path}: holds itself`);
  const inside = [...parents, value];
  if (value instanceof Map) return { $map: encode([...value], path, inside) };
  if (Array.isArray(value)) return Array.from(value, (item, place) => encode(item, `${path}[${place}]`, inside));
  if (typeof value !== "object" || ![null, Object.prototype].includes(Object.getPrototypeOf(value) as object)) {
    refuse(path, "a plain value, a Map, a Uint8Array, a Random, a Mesh or a Heightmap", value);
  }
  // The game's own keys that begin with "$" get another.
  return mapValues(value, (key, item) => [key.replace(/^\$/, "$$$$"), encode(item, `${path}.${key}`, inside)]);
}

const tags: Record<string, [pattern: RegExp, read: (text: string) => unknown]> = {
  $undefined: [/^$/, () => undefined],
  $bigint: [/^-?\d+$/, BigInt],
  $number: [/^(-0|-?Infinity|NaN)$/, Number],
  $random: [/^\d+$/, (text) => new Random(BigInt(text))],
  $bytes: [/^[0-9a-f]*$/, (text) => Uint8Array.from(text.match(/..?/g) ?? [], readByte)],
};

const readByte = (pair: string) => (pair.length === 2 ? parseInt(pair, 16) : refuse("$bytes", "pairs of digits", pair));

function decode(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(decode);
  const entries = Object.entries(value as Record<string, unknown>);
  const tag = entries.find(([key]) => /^\$(?!\$)/.test(key));
  if (tag === undefined) return mapValues(value, (key, item) => [key.replace(/^\$/, ""), decode(item)]);
  const [name, text] = tag;
  if (entries.length === 1 && name === "$map") return new Map(decode(text) as [unknown, unknown][]);
  if (entries.length === 1 && name === "$mesh") return new Mesh(...(text as [number[], number[]]));
  if (entries.length === 1 && name === "$heightmap") return new Heightmap(...(text as [number, number, number[]]));
  if (entries.length === 1 && typeof text === "string" && tags[name]?.[0].test(text)) return tags[name][1](text);
  refuse(name, "a value that toJson wrote", text);
}

/** Writes commands, definitions, states, inputs and the game's own plain values with no loss. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(encode(value, "value", []), undefined, indent);
}

/** Reads what `toJson` wrote. It does not check that the value is a T; a world checks each command that it is given. */
export function fromJson<T = unknown>(text: string): T {
  try {
    return decode(JSON.parse(text)) as T;
  } catch (cause) {
    throw new FixstepError("bad_file", `the JSON cannot be read: ${(cause as Error).message}`, { cause });
  }
}
