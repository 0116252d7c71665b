// Copies between plain objects and the C API's input structs, by the tables that are made from its header.
import { forms, layouts } from "./abi.js";
import { heap, reserveZeros } from "./engine.js";
import { FixstepError, refuse } from "./error.js";
import * as v from "./values.js";

interface Field {
  readonly at: number;
  readonly kind: "fixed" | "vec2" | "bool" | "handle" | "u32" | "bits" | "u64" | "text";
  /** Of `fields`; 0 if it always counts. */
  readonly bit: number;
}

export type Fields = Record<string, unknown>;
type Writer = (at: number, value: unknown, path: string) => void;

const writers: Record<Field["kind"], Writer> = {
  fixed: v.setFixed,
  vec2: v.setVec2,
  bool: (at, value, path) => (heap[at] = typeof value === "boolean" ? +value : refuse(path, "true or false", value)),
  handle: (at, value, path) => v.setU64(at, v.toHandle(value, path)),
  u32: (at, value, path) => v.setU32(at, v.toInteger(value, path)),
  // JavaScript's bitwise operators give signed results.
  bits: (at, value, path) => v.setU32(at, v.toInteger(value, path, -(2 ** 31))),
  u64: (at, value, path) => v.setU64(at, v.toBits64(value, path)),
  text: (at, value, path) => v.setU32(at, v.putText(value, path)),
};

const readers: Record<Field["kind"], (at: number, get: v.Get<unknown>) => unknown> = {
  fixed: (at, get) => get(at),
  vec2: v.getVec2,
  bool: v.getBool,
  handle: v.getOptional,
  u32: v.getU32,
  bits: v.getU32,
  u64: v.getU64,
  text: v.getText,
};

interface Peculiarities {
  /** The names of each enum's values. */
  choices?: Record<string, readonly string[]>;
  /** Keys that are not one plain field. Each writer gets the struct's address. */
  custom?: Record<string, Writer>;
  /** Fields that only those writers fill. */
  hidden?: readonly string[];
}

export const join = (path: string, key: string) => (path === "" ? key : `${path}.${key}`);

export function toObject(value: unknown, path: string): Fields {
  const plain = typeof value === "object" && value !== null && !Array.isArray(value);
  return plain ? (value as Fields) : refuse(path, "an object", value);
}

export function refuseKey(path: string): never {
  throw new FixstepError("invalid_value", `${path}: is not a known key`);
}

export class Form {
  readonly size: number;
  readonly #name: string;
  readonly #layout: { size: number; fields?: number };
  readonly #fields: Map<string, Field>;
  readonly #choices: Map<string, readonly string[]>;
  readonly #custom: Map<string, Writer>;

  constructor(name: keyof typeof forms, { choices = {}, custom = {}, hidden = [] }: Peculiarities = {}) {
    this.size = layouts[name].sizeof;
    this.#name = name;
    this.#layout = layouts[name];
    this.#fields = new Map(Object.entries<Field>(forms[name]).filter(([key]) => !hidden.includes(key)));
    this.#choices = new Map(Object.entries(choices));
    this.#custom = new Map(Object.entries(custom));
  }

  /** Empty structs in the scratch space. */
  blank(count = 1): number {
    const address = reserveZeros(count * this.size);
    for (let place = 0; place < count; ++place) v.setU32(address + place * this.size + this.#layout.size, this.size);
    return address;
  }

  put(value: unknown, path = ""): number {
    const address = this.blank();
    this.write(address, value, path);
    return address;
  }

  putAll(values: readonly unknown[], path: string): number {
    const address = this.blank(v.toList(values, path).length);
    for (let place = 0; place < values.length; ++place) {
      this.write(address + place * this.size, values[place], `${path}[${place}]`);
    }
    return address;
  }

  write(at: number, value: unknown, path: string): void {
    const object = toObject(value, path || this.#name);
    for (const key in object) {
      if (object[key] !== undefined) this.writeField(at, key, object[key], join(path, key));
    }
  }

  writeField(at: number, key: string, value: unknown, path: string): void {
    const custom = this.#custom.get(key);
    if (custom) return custom(at, value, path);
    const field = this.#fields.get(key) ?? refuseKey(path);
    const names = this.#choices.get(key);
    writers[field.kind](at + field.at, names ? v.toChoice(value, path, names) : value, path);
    if (field.bit !== 0) this.setBit(at, field.bit);
  }

  setBit(at: number, bit: number): void {
    heap[this.#byteOf(at, bit)] |= maskOf(bit);
  }

  hasBit(at: number, bit: number): boolean {
    return (heap[this.#byteOf(at, bit)] & maskOf(bit)) !== 0;
  }

  /** The plain fields that count. */
  read(at: number, get: v.Get<unknown>): Fields {
    const object: Fields = {};
    for (const [key, field] of this.#fields) {
      if (field.bit !== 0 && !this.hasBit(at, field.bit)) continue;
      const value = readers[field.kind](at + field.at, get);
      if (value !== undefined) object[key] = this.#choices.get(key)?.[value as number] ?? value;
    }
    return object;
  }

  #byteOf(at: number, bit: number): number {
    return at + (this.#layout.fields as number) + (placeOf(bit) >> 3);
  }
}

const placeOf = (bit: number) => (bit < 2 ** 32 ? 31 - Math.clz32(bit) : 63 - Math.clz32(bit / 2 ** 32));
const maskOf = (bit: number) => 1 << (placeOf(bit) & 7);
