// One run of the importers' WebAssembly module.
import { type ErrorCode, FixstepError, refuse } from "../error.js";
import { type ImportFunctions, layouts, statuses } from "../generated/abi.js";
import type { Bytes, Scalar } from "../types.js";
import { toBytes, toFixed } from "../values.js";
import { importsOf, unpackEmbedded } from "../wasm.js";
import { embeddedModule } from "./embedded.js";

/** Gives a file's contents, or `undefined` if there is no such file. Paths have `/` between their folders. */
export type FileReader = (path: string) => Bytes | undefined | Promise<Bytes | undefined>;

interface Exports extends ImportFunctions {
  memory: { buffer: ArrayBuffer };
  _initialize: () => void;
  malloc: (size: number) => number;
}

/** @internal For an option of which C takes zero as the default. */
export function toNonZero(value: Scalar, field: string): bigint {
  const raw = toFixed(value, field);
  if (raw === 0n) throw new FixstepError("out_of_range", `${field}: must be more than 0`);
  return raw;
}

let compiled: Promise<WebAssembly.Module> | undefined;

/**
 * An instance for one import. Nothing in it is freed: all its memory goes when it does.
 *
 * @internal
 */
export class Importer {
  readonly c: Exports;

  private constructor(exports: Exports) {
    this.c = exports;
    exports._initialize();
  }

  static async start(): Promise<Importer> {
    compiled ??= unpackEmbedded(embeddedModule)
      .arrayBuffer()
      .then((bytes) => WebAssembly.compile(bytes));
    const module = await compiled;
    const { exports } = await WebAssembly.instantiate(module, importsOf(module, {}));
    return new Importer(exports as unknown as Exports);
  }

  /** Memory may grow in any call, so the view is not to be kept. */
  get view(): DataView {
    return new DataView(this.c.memory.buffer);
  }

  reserve(size: number): number {
    const address = this.c.malloc(size + 1);
    if (address === 0) throw new FixstepError("out_of_memory", `there is no room for ${size} more bytes`);
    return address;
  }

  put(bytes: Uint8Array): number {
    const address = this.reserve(bytes.length);
    new Uint8Array(this.c.memory.buffer).set(bytes, address);
    return address;
  }

  putText(text: unknown, field: string): number {
    if (typeof text !== "string" || text.includes("\0")) refuse(field, "text without a zero character", text);
    return this.put(toBytes(text + "\0", field));
  }

  /** An array of structs that hold only addresses and counts, each given by its members' offsets. */
  putStructs(size: number, structs: readonly Record<number, number>[]): number {
    const array = new DataView(new ArrayBuffer(size * structs.length));
    for (const [place, members] of structs.entries()) {
      for (const [at, value] of Object.entries(members)) array.setUint32(place * size + Number(at), value, true);
    }
    return this.put(new Uint8Array(array.buffer));
  }

  textAt(address: number): string {
    const heap = new Uint8Array(this.c.memory.buffer);
    return new TextDecoder().decode(heap.subarray(address, heap.indexOf(0, address)));
  }

  private errorOf(status: number): FixstepError {
    return new FixstepError(statuses[status] as ErrorCode, this.textAt(this.c.fxs_last_error()));
  }

  check(status: number): void {
    if (status !== 0) throw this.errorOf(status);
  }

  /** What a function gives for 0, 1 and so on, until it gives null. */
  texts(textOf: (number: number) => number): string[] {
    const texts: string[] = [];
    for (let address; (address = textOf(texts.length)) !== 0;) texts.push(this.textAt(address));
    return texts;
  }

  /** Calls with the file at `path`, and again with the files that it then asks for, until it has them all. */
  async callWithFiles(path: string, read: FileReader, call: (files: number, count: number) => number): Promise<void> {
    if (typeof read !== "function") refuse("read", "a function", read);
    const layout = layouts.givenFile;
    const files: Record<number, number>[] = [];
    const asked = new Set<string>();
    let error = new FixstepError("io", `${path}: there is no such file`);
    const add = async (name: string) => {
      asked.add(name);
      const content = await read(name);
      if (content === undefined) return;
      const bytes = toBytes(content, name);
      files.push({
        [layout.path]: this.putText(name, "path"),
        [layout.bytes]: this.put(bytes),
        [layout.byteCount]: bytes.length,
      });
    };
    for (let wanted = [path]; ;) {
      const count = files.length;
      await Promise.all(wanted.map(add));
      if (files.length === count) throw error;
      const status = call(this.putStructs(layout.sizeof, files), files.length);
      if (status === 0) return;
      error = this.errorOf(status);
      wanted = this.texts(this.c.fxs_import_missing_file).filter((name) => !asked.has(name));
    }
  }
}
