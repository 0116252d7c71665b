// The bytes of a game's state, as src/lockstep/state_format.hpp lays them out.
import type { ErrorCode } from "../error.js";

const mark = [0x46, 0x58, 0x47, 1];
export const maxDepth = 32;
/** By their numbers in the bytes. */
export const typeNames = ["end", "record", "list", "bool", "int", "uint", "fixed", "vec2", "handle", "text"] as const;
export type TypeName = (typeof typeNames)[number];
export const endType = 0;

export const isFieldName = (name: string) => /^[ -~]{1,64}$/.test(name);

/** Gathers the path of the field that is wrong on its way out, so that the fast path keeps none. */
export class FieldFault extends Error {
  path = "";

  constructor(
    readonly code: ErrorCode,
    cause: string,
  ) {
    super(cause);
  }

  static within(error: unknown, step: string | number): unknown {
    if (error instanceof FieldFault) error.path = (typeof step === "number" ? `[${step}]` : `.${step}`) + error.path;
    return error;
  }
}

export function damaged(cause: string): never {
  throw new FieldFault("bad_file", cause);
}

export const zigzag = (value: bigint) => (value << 1n) ^ (value >> 63n);
export const unzigzag = (value: bigint) => (value >> 1n) ^ -(value & 1n);

const encoder = /* @__PURE__ */ new TextEncoder();
const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

export class ByteWriter {
  #bytes = new Uint8Array(256);
  #size = 0;
  readonly #names = new Map<string, number>();

  constructor() {
    for (const byte of mark) this.varint(byte);
  }

  /** For a safe integer that is not negative. */
  varint(value: number): void {
    if (this.#size + 8 > this.#bytes.length) this.#grow(8);
    for (; value >= 0x80; value = Math.floor(value / 0x80)) this.#bytes[this.#size++] = (value % 0x80) | 0x80;
    this.#bytes[this.#size++] = value;
  }

  bigVarint(value: bigint): void {
    for (; value > 0x1fffffffffffffn; value >>= 7n) {
      if (this.#size === this.#bytes.length) this.#grow(1);
      this.#bytes[this.#size++] = Number(value & 0x7fn) | 0x80;
    }
    this.varint(Number(value));
  }

  text(value: string): void {
    const bytes = encoder.encode(value);
    this.varint(bytes.length);
    if (this.#size + bytes.length > this.#bytes.length) this.#grow(bytes.length);
    this.#bytes.set(bytes, this.#size);
    this.#size += bytes.length;
  }

  name(name: string): void {
    const number = this.#names.get(name);
    this.varint(number ?? this.#names.size);
    if (number !== undefined) return;
    this.text(name);
    this.#names.set(name, this.#names.size);
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.#bytes.slice(0, this.#size);
  }

  #grow(wanted: number): void {
    const larger = new Uint8Array(2 * this.#bytes.length + wanted);
    larger.set(this.#bytes);
    this.#bytes = larger;
  }
}

/** Is safe for untrusted bytes. */
export class ByteReader {
  readonly #bytes: Uint8Array;
  #at = mark.length;
  readonly #names: string[] = [];

  constructor(bytes: Uint8Array) {
    if (mark.some((byte, place) => bytes[place] !== byte)) damaged("the bytes are not a saved state");
    this.#bytes = bytes;
  }

  get left(): number {
    return this.#bytes.length - this.#at;
  }

  varint(most: number): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 64; scale *= 0x80) {
      const byte = this.#byte();
      value += (byte & 0x7f) * scale;
      if (value > most) break;
      if (byte < 0x80) return value;
    }
    damaged("is out of range");
  }

  bigVarint(): bigint {
    const start = this.#at;
    const rounded = this.varint(2 ** 64);
    if (rounded <= Number.MAX_SAFE_INTEGER) return BigInt(rounded);
    let value = 0n;
    for (let at = this.#at - 1; at >= start; --at) value = (value << 7n) | BigInt(this.#bytes[at] & 0x7f);
    return value >> 64n === 0n ? value : damaged("is out of range");
  }

  /** The outermost record ends with the bytes. */
  type(outermost = false): number {
    return outermost && this.left === 0 ? endType : this.varint(typeNames.length - 1);
  }

  /** Of a list or a text. */
  length(): number {
    const length = this.varint(Number.MAX_SAFE_INTEGER);
    return length <= this.left ? length : damaged("the data ends early");
  }

  text(): string {
    const length = this.length();
    return decoder.decode(this.#bytes.subarray(this.#at, (this.#at += length)));
  }

  name(): string {
    const number = this.varint(this.#names.length);
    if (number === this.#names.length) {
      const name = this.text();
      this.#names.push(isFieldName(name) ? name : damaged("a name is not valid"));
    }
    return this.#names[number];
  }

  #byte(): number {
    return this.#at < this.#bytes.length ? this.#bytes[this.#at++] : damaged("the data ends early");
  }
}
