// The types of a game's saved fields. Each gives the bytes that its twin gives in C++, C and C#.
import { describe, FixstepError, refuse } from "../error.js";
import { Random } from "../random.js";
import type { Body, Fixed, Joint, Particle, ParticleSystem, Vec2 } from "../types.js";
import * as b from "./bytes.js";

declare const holds: unique symbol;

/** How values of type T are saved. */
export interface Field<T> {
  readonly [holds]?: T;
  /** @internal */
  readonly type: number;
  /** @internal */
  readonly depth: number;
  /** @internal */
  write(out: b.ByteWriter, value: T, outermost?: boolean): void;
  /** @internal */
  read(bytes: b.ByteReader, outermost?: boolean): T;
}

/** The values that a field holds. */
export type Value<F> = F extends Field<infer T> ? T : never;

function define<T>(type: b.TypeName, write: Field<T>["write"], read: Field<T>["read"], depth = 0): Field<T> {
  // The outermost record is not a level.
  if (depth > b.maxDepth + 1) throw new FixstepError("limit_exceeded", `values nest at most ${b.maxDepth} deep`);
  return { type: b.typeNames.indexOf(type), depth, write, read };
}

function wrong(wanted: string, value: unknown): never {
  throw new b.FieldFault("invalid_value", `must be ${wanted}, not ${describe(value)}`);
}

/** A field for values of your own type, which are saved as those of `base`. */
export function convert<T, Saved>(base: Field<Saved>, save: (value: T) => Saved, load: (saved: Saved) => T): Field<T> {
  return {
    type: base.type,
    depth: base.depth,
    write: (out, value, outermost) => base.write(out, save(value), outermost),
    read: (bytes, outermost) => load(base.read(bytes, outermost)),
  };
}

export const bool = define<boolean>(
  "bool",
  (out, value) => out.varint(typeof value === "boolean" ? +value : wrong("true or false", value)),
  (bytes) => bytes.varint(1) === 1,
);

/** A whole number of magnitude below 2^52. */
export const int = define<number>(
  "int",
  (out, value) => {
    if (!Number.isInteger(value) || Math.abs(value) >= 2 ** 52) wrong("a whole number below 2^52", value);
    out.varint(value < 0 ? -2 * value - 1 : 2 * value);
  },
  (bytes) => {
    const coded = bytes.varint(2 ** 53 - 2);
    return coded % 2 === 0 ? coded / 2 : -(coded + 1) / 2;
  },
);

/** A safe integer that is not negative. */
export const uint = define<number>(
  "uint",
  (out, value) => out.varint(Number.isSafeInteger(value) && value >= 0 ? value : wrong("a whole number from 0", value)),
  (bytes) => bytes.varint(Number.MAX_SAFE_INTEGER),
);

const signed = <T extends bigint>(type: b.TypeName, wanted: string) =>
  define<T>(
    type,
    (out, value) =>
      out.bigVarint(
        typeof value === "bigint" && BigInt.asIntN(64, value) === value ? b.zigzag(value) : wrong(wanted, value),
      ),
    (bytes) => b.unzigzag(bytes.bigVarint()) as T,
  );

const unsigned = (value: unknown, wanted: string) =>
  typeof value === "bigint" && BigInt.asUintN(64, value) === value ? value : wrong(wanted, value);

export const int64 = signed<bigint>("int", "a signed 64-bit bigint");
export const uint64 = define<bigint>(
  "uint",
  (out, value) => out.bigVarint(unsigned(value, "an unsigned 64-bit bigint")),
  (bytes) => bytes.bigVarint(),
);
export const fixed = signed<Fixed>("fixed", "a Fixed");

/** A number that is exactly a `Fixed`, as are those that a world gives. Any other would change in a rollback. */
export const number = convert<number, Fixed>(
  fixed,
  (value) => {
    const exact = typeof value === "number" && Math.abs(value) < 2 ** 31 && Number.isInteger(value * 2 ** 32);
    return exact ? (BigInt(value * 2 ** 32) as Fixed) : wrong("a multiple of 2^-32 below 2^31", value);
  },
  (raw) => (BigInt(Number(raw)) === raw ? Number(raw) / 2 ** 32 : b.damaged("does not fit a number")),
);

export const vec2 = define<Vec2<Fixed>>(
  "vec2",
  (out, value) => {
    if (typeof value?.x !== "bigint") wrong("{x, y} of Fixed", value);
    fixed.write(out, value.x);
    fixed.write(out, value.y);
  },
  (bytes) => ({ x: fixed.read(bytes), y: fixed.read(bytes) }),
);

const handle = define<bigint>(
  "handle",
  (out, value) => {
    out.varint(Number(unsigned(value, "a handle") & 0xffffffffn));
    out.varint(Number(value >> 32n));
  },
  (bytes) => BigInt(bytes.varint(0xffffffff)) | (BigInt(bytes.varint(0xffffffff)) << 32n),
);
export const body = handle as Field<Body>;
export const joint = handle as Field<Joint>;
export const particleSystem = handle as Field<ParticleSystem>;
export const particle = handle as Field<Particle>;

export const text = define<string>(
  "text",
  // Half of a surrogate pair has no UTF-8, and would come back as another character.
  (out, value) => out.text(typeof value === "string" && !/\p{Cs}/u.test(value) ? value : wrong("whole text", value)),
  (bytes) => bytes.text(),
);

export const random = convert<Random, bigint>(
  uint64,
  (value) => (value instanceof Random ? value.state : wrong("a Random", value)),
  (state) => new Random(state),
);

/** One of these names. It is saved as its place among them, as an enum is. */
export function choice<const Name extends string>(names: readonly Name[]): Field<Name> {
  return convert<Name, number>(
    int,
    (name) => (names.includes(name) ? names.indexOf(name) : wrong(`one of ${names.join(", ")}`, name)),
    (place) => names[place] ?? b.damaged("is out of range"),
  );
}

export function list<T>(item: Field<T>): Field<T[]> {
  const write = (out: b.ByteWriter, items: T[]) => {
    out.varint(Array.isArray(items) ? items.length : wrong("an array", items));
    let place = 0;
    try {
      for (; place < items.length; ++place) {
        out.varint(item.type);
        item.write(out, items[place]);
      }
    } catch (error) {
      throw b.FieldFault.within(error, place);
    }
    out.varint(b.endType);
  };
  const read = (bytes: b.ByteReader) => {
    const items: T[] = [];
    const length = bytes.length();
    try {
      while (items.length < length)
        items.push(bytes.type() === item.type ? item.read(bytes) : b.damaged("has another type"));
    } catch (error) {
      throw b.FieldFault.within(error, items.length);
    }
    return bytes.type() === b.endType ? items : b.damaged("a list has the wrong number of items");
  };
  return define("list", write, read, item.depth + 1);
}

/** It is saved as a list of one item or none. */
export function optional<T>(item: Field<T>): Field<T | undefined> {
  return convert<T | undefined, T[]>(
    list(item),
    (value) => (value === undefined ? [] : [value]),
    (items) => (items.length > 1 ? b.damaged("has more than one item") : items[0]),
  );
}

/** It is saved in its own order, as a list of records with a `key` and a `value`. */
export function map<Key, T>(key: Field<Key>, value: Field<T>): Field<Map<Key, T>> {
  return convert<Map<Key, T>, { key: Key; value: T }[]>(
    list(record({ key, value })),
    (pairs) => (pairs instanceof Map ? Array.from(pairs, ([key, value]) => ({ key, value })) : wrong("a Map", pairs)),
    (pairs) => new Map(pairs.map((pair) => [pair.key, pair.value])),
  );
}

/** A plain object with these keys, which are saved in this order. Any other key is an error, as it would be lost. */
export function record<T extends object>(members: { readonly [Key in keyof T]: Field<T[Key]> }): Field<T> {
  const names = Object.keys(members);
  const fields = Object.values<Field<unknown>>(members);
  for (const name of names) {
    if (!b.isFieldName(name) || name === "__proto__") refuse("name", "1 to 64 printable ASCII characters", name);
  }
  const write = (out: b.ByteWriter, object: Record<string, unknown>, outermost?: boolean) => {
    if (typeof object !== "object" || object === null) wrong("an object", object);
    let name = "";
    try {
      let place = 0;
      for (name in object) {
        if (name !== names[place++] && !names.includes(name)) throw new b.FieldFault("invalid_value", "is not a field");
      }
      for (place = 0; place < names.length; ++place) {
        out.varint(fields[place].type);
        out.name((name = names[place]));
        fields[place].write(out, object[name]);
      }
    } catch (error) {
      throw b.FieldFault.within(error, name);
    }
    if (!outermost) out.varint(b.endType);
  };
  const read = (bytes: b.ByteReader, outermost?: boolean) => {
    const object: Record<string, unknown> = {};
    for (let place = 0; ; ++place) {
      const type = bytes.type(outermost);
      if (type === b.endType) return place === names.length ? object : b.damaged(`lacks "${names[place]}"`);
      const name = bytes.name();
      try {
        if (name !== names[place])
          b.damaged(place < names.length ? `is where "${names[place]}" should be` : "is not read");
        object[names[place]] = type === fields[place].type ? fields[place].read(bytes) : b.damaged("has another type");
      } catch (error) {
        throw b.FieldFault.within(error, name);
      }
    }
  };
  return define("record", write, read, 1 + Math.max(0, ...fields.map((each) => each.depth))) as Field<T>;
}
