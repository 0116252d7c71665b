// Copies between plain objects and the C API's input structs, by the tables in generated/forms.ts.
import { readBounds, writeBounds } from "./bounds.js";
import { check, heap, reserveZeros, scoped } from "./engine.js";
import { FixstepError } from "./error.js";
import { layouts } from "./generated/abi.js";
import { Heightmap, Mesh, sharedKind } from "./meshes.js";
import * as v from "./values.js";

/** Describes one struct. Each begins with its size. */
export interface Form {
  readonly name: string;
  readonly size: number;
  readonly fields: Fields;
  /** For a struct that holds one of several cases: the key that names the case, and the offset of its number. */
  readonly variant?: {
    readonly key: string;
    readonly at: number;
    readonly cases: Readonly<Record<string, { readonly number: number; readonly fields: Fields }>>;
  };
}

type Fields = Readonly<Record<string, Field>>;

type Field = Value & {
  /** The member's offset in the struct. */
  readonly at: number;
  /** For a list, the offset of its length. The member then points to the items. */
  readonly countAt?: number;
  /** For a value that `null` clears, the offset of the flag that says that it is present. */
  readonly flagAt?: number;
  /** The bit that says that the value is given, counted from the start of the struct. */
  readonly bit?: number;
  readonly required?: boolean;
  /** For a nested record whose keys stand directly in its owner's object, as they do in a scene. */
  readonly inlined?: boolean;
  /** For a key that stands for a list of one item, the key of that list. */
  readonly shortFor?: string;
};

type Value =
  | { readonly kind: keyof typeof plainKinds }
  | { readonly kind: "choice"; readonly names: readonly string[] }
  | { readonly kind: "record"; readonly form: Form };

interface PlainKind {
  readonly size: number;
  readonly write: (at: number, value: unknown, path: string) => void;
  readonly read: (at: number, get: v.Get<unknown>) => unknown;
}

const plainKinds = {
  bool: { size: 1, write: (at, value, path) => (heap[at] = +v.toBool(value, path)), read: v.getBool },
  fixed: { size: 8, write: v.setFixed, read: (at, get) => get(at) },
  vec2: { size: layouts.vec2.sizeof, write: v.setVec2, read: v.getVec2 },
  vec3: { size: layouts.vec3.sizeof, write: v.setVec3, read: v.getVec3 },
  quaternion: { size: layouts.quaternion.sizeof, write: v.setQuaternion, read: v.getQuaternion },
  int32: {
    size: 4,
    write: (at, value, path) => v.setU32(at, v.toInteger(value, path, -(2 ** 31), 2 ** 31 - 1)),
    read: v.getI32,
  },
  uint32: { size: 4, write: (at, value, path) => v.setU32(at, v.toInteger(value, path)), read: v.getU32 },
  // JavaScript's bitwise operators give signed results.
  bits: { size: 4, write: (at, value, path) => v.setU32(at, v.toInteger(value, path, -(2 ** 31))), read: v.getU32 },
  uint64: { size: 8, write: (at, value, path) => v.setU64(at, v.toBits64(value, path)), read: v.getU64 },
  count: { size: 8, write: (at, value, path) => v.setU64(at, v.toTick(value, path)), read: v.getCount },
  handle: { size: 8, write: (at, value, path) => v.setU64(at, v.toHandle(value, path)), read: v.getOptional },
  // A handle that may be 0, and may be given as a number.
  numbered: { size: 8, write: (at, value, path) => v.setU64(at, v.toNumbered(value, path)), read: v.getU64 },
  string: { size: 8, write: (at, value, path) => v.setU32(at, v.putText(value, path)), read: v.getText },
  mesh: sharedKind("Mesh", Mesh),
  heightmap: sharedKind("Heightmap", Heightmap),
  bounds: { size: 0, write: writeBounds, read: readBounds },
} satisfies Record<string, PlainKind>;

const hasBit = (at: number, bit: number) => (heap[at + (bit >> 3)] & (1 << (bit & 7))) !== 0;
const setBit = (at: number, bit: number) => (heap[at + (bit >> 3)] |= 1 << (bit & 7));

/** For a form that is written by hand: the `bit` that stands for a constant of fixstep.h. */
export const bitOf = (layout: { fields: number }, constant: number) => 8 * layout.fields + 31 - Math.clz32(constant);

// These three give the address of structs in the scratch space.

function putBlank(form: Form, count = 1): number {
  const address = reserveZeros(count * form.size);
  for (let place = 0; place < count; ++place) v.setU32(address + place * form.size, form.size);
  return address;
}

export function putRecord(form: Form, value: unknown, path = ""): number {
  const address = putBlank(form);
  writeRecord(form, address, value, path);
  return address;
}

export function putRecords(form: Form, values: readonly unknown[], path: string): number {
  const count = v.toList(values, path).length;
  const address = putBlank(form, count);
  for (let place = 0; place < count; ++place) {
    writeRecord(form, address + place * form.size, values[place], `${path}[${place}]`);
  }
  return address;
}

const noFields: Fields = {};

function writeRecord(form: Form, at: number, value: unknown, path: string): void {
  const object = v.toObject(value, path || form.name);
  const caseFields = form.variant ? writeCase(form.variant, at, object, path) : noFields;
  for (const key in object) {
    if (object[key] !== undefined && key !== form.variant?.key) {
      writeKey(takesKey(caseFields, key) ? caseFields : form.fields, at, object, key, v.join(path, key));
    }
  }
  requireKeys(caseFields, object, path);
  requireKeys(form.fields, object, path);
}

const inlinedFields = (field: Field) => (field.inlined && field.kind === "record" ? field.form.fields : noFields);

function takesKey(fields: Fields, key: string): boolean {
  if (Object.hasOwn(fields, key)) return true;
  return fields !== noFields && Object.values(fields).some((field) => Object.hasOwn(inlinedFields(field), key));
}

function writeKey(fields: Fields, at: number, object: v.PlainObject, key: string, path: string): void {
  if (!Object.hasOwn(fields, key) || fields[key].inlined) return writeInlinedKey(fields, at, object, key, path);
  const { shortFor } = fields[key];
  if (shortFor !== undefined && object[shortFor] !== undefined) {
    throw new FixstepError("invalid_value", `${path}: give "${key}" or "${shortFor}", not both`);
  }
  writeField(fields[key], at, object[key], path);
}

/** Passes a key on to the inlined record that has it, whose struct is made for the first such key. */
function writeInlinedKey(fields: Fields, at: number, object: v.PlainObject, key: string, path: string): void {
  for (const field of Object.values(fields)) {
    if (!field.inlined || field.kind !== "record" || !Object.hasOwn(field.form.fields, key)) continue;
    if (v.getU32(at + field.at) === 0) v.setU32(at + field.at, putBlank(field.form));
    return writeKey(field.form.fields, v.getU32(at + field.at), object, key, path);
  }
  v.refuseKey(path);
}

function writeCase(variant: NonNullable<Form["variant"]>, at: number, object: v.PlainObject, path: string): Fields {
  const name = object[variant.key] as string;
  if (typeof name !== "string" || !Object.hasOwn(variant.cases, name)) {
    v.refuseChoice(name, v.join(path, variant.key), Object.keys(variant.cases));
  }
  v.setU32(at + variant.at, variant.cases[name].number);
  return variant.cases[name].fields;
}

/** Kept for each table, as a body has dozens of keys and none is required. */
const requiredKeys = new Map<Fields, string[]>();

const requiredKeysOf = (fields: Fields): string[] =>
  Object.entries(fields).flatMap(([key, field]) => (field.required ? [key] : requiredKeysOf(inlinedFields(field))));

function requireKeys(fields: Fields, object: v.PlainObject, path: string): void {
  let keys = requiredKeys.get(fields);
  if (!keys) requiredKeys.set(fields, (keys = requiredKeysOf(fields)));
  for (const key of keys) {
    if (object[key] === undefined) throw new FixstepError("invalid_value", `${v.join(path, key)}: is missing`);
  }
}

function writeField(field: Field, struct: number, value: unknown, path: string): void {
  if (field.bit !== undefined) setBit(struct, field.bit);
  if (field.flagAt !== undefined) {
    if (value === null) return;
    heap[struct + field.flagAt] = 1;
  }
  if (field.countAt === undefined) return writeValue(field, struct + field.at, value, path);
  if (field.shortFor !== undefined) {
    v.setU32(struct + field.countAt, 1);
    return writeValue(field, struct + field.at, value, path);
  }
  const items = v.toList(value as unknown[], path);
  v.setU32(struct + field.countAt, items.length);
  v.setU32(struct + field.at, putItems(field, items, path));
}

function writeValue(type: Value, at: number, value: unknown, path: string): void {
  if (type.kind === "record") v.setU32(at, putRecord(type.form, value, path));
  else if (type.kind === "choice") v.setU32(at, v.toChoice(value, path, type.names));
  else plainKinds[type.kind].write(at, value, path);
}

const itemSize = (type: Value) =>
  type.kind === "record" ? type.form.size : type.kind === "choice" ? 4 : plainKinds[type.kind].size;

function putItems(type: Value, items: readonly unknown[], path: string): number {
  if (type.kind === "record") return putRecords(type.form, items, path);
  const [count, size] = [items.length, itemSize(type)];
  const address = reserveZeros(count * size);
  for (let place = 0; place < count; ++place) {
    writeValue(type, address + place * size, items[place], `${path}[${place}]`);
  }
  return address;
}

/** The values that a struct gives, as an object. The caller knows which type the form describes. */
export function readRecord<T>(form: Form, at: number, get: v.Get<unknown>): T {
  const object: v.PlainObject = {};
  if (form.variant) {
    const number = v.getU32(at + form.variant.at);
    for (const [name, each] of Object.entries(form.variant.cases)) {
      if (each.number !== number) continue;
      object[form.variant.key] = name;
      readFields(each.fields, at, get, object);
    }
  }
  readFields(form.fields, at, get, object);
  return object as T;
}

/** Makes a call that fills one struct, and reads it. */
export function askRecord<T>(form: Form, call: (out: number) => number, get: v.Get<unknown>): T {
  return scoped(() => {
    const out = putBlank(form);
    check(call(out));
    return readRecord<T>(form, out, get);
  });
}

function readFields(fields: Fields, struct: number, get: v.Get<unknown>, object: v.PlainObject): void {
  for (const key in fields) {
    const value = readField(fields[key], struct, get);
    if (fields[key].inlined) Object.assign(object, value);
    else if (value !== undefined) object[key] = value;
  }
}

function readField(field: Field, struct: number, get: v.Get<unknown>): unknown {
  if (field.shortFor !== undefined || (field.bit !== undefined && !hasBit(struct, field.bit))) return undefined;
  if (field.flagAt !== undefined && !v.getBool(struct + field.flagAt)) return null;
  const read = (at: number) => readValue(field, at, get);
  if (field.countAt === undefined && field.kind !== "record") return read(struct + field.at);
  const address = v.getU32(struct + field.at);
  if (field.countAt === undefined) return address === 0 ? undefined : read(address);
  return v.getAll(address, v.getU32(struct + field.countAt), itemSize(field), read);
}

function readValue(type: Value, at: number, get: v.Get<unknown>): unknown {
  if (type.kind === "record") return readRecord(type.form, at, get);
  if (type.kind === "choice") return type.names[v.getU32(at)];
  const kind: PlainKind = plainKinds[type.kind];
  return kind.read(at, get);
}
