// The one WebAssembly instance, its memory, and the scratch space through which calls pass their structs.
import { type Functions, statuses } from "./generated/abi.js";
import { type ErrorCode, FixstepError } from "./error.js";
import { importsOf } from "./wasm.js";

interface Exports extends Functions {
  memory: WebAssembly.Memory;
  _initialize: () => void;
  malloc: (size: number) => number;
  free: (address: number) => void;
}

const notLoaded = new Proxy({} as Exports, {
  get() {
    throw new FixstepError("invalid_state", "the engine is not loaded: call `await init()` first");
  },
});

export let c = notLoaded;
/** Both views are replaced when memory grows, so neither may be kept across a call or an allocation. */
export let view = new DataView(new ArrayBuffer(0));
export let heap = new Uint8Array(0);

function refreshViews(): void {
  view = new DataView(c.memory.buffer);
  heap = new Uint8Array(c.memory.buffer);
}

const scratchSize = 1 << 20;
const largestBlock = 2 ** 31 - 8;
let scratchTop = 0;
let scratchEnd = 0;
/** The blocks that did not fit the scratch space. */
const spilled: number[] = [];

/** WASI's `clock_time_get`. Only the profile reads a clock, and it asks for the monotonic one. */
function readClock(_clock: number, _precision: bigint, nanoseconds: number): number {
  view.setBigUint64(nanoseconds, BigInt(Math.round(performance.now() * 1e6)), true);
  return 0;
}

/** WASI's `random_get`, for a seat's random token. */
function readEntropy(address: number, size: number): number {
  crypto.getRandomValues(heap.subarray(address, address + size));
  return 0;
}

const provided: WebAssembly.ModuleImports = {
  emscripten_notify_memory_growth: refreshViews,
  clock_time_get: readClock,
  random_get: readEntropy,
};

export async function start(module: WebAssembly.Module): Promise<void> {
  const { exports } = await WebAssembly.instantiate(module, importsOf(module, provided));
  if (!("fxs_world_step" in exports)) throw new Error("it is another program");
  c = exports as unknown as Exports;
  refreshViews();
  c._initialize();
  scratchTop = allocateBlock(scratchSize);
  scratchEnd = scratchTop + scratchSize;
}

export function check(status: number): void {
  if (status !== 0) throw new FixstepError(statuses[status] as ErrorCode, textAt(c.fxs_last_error()));
}

function allocateBlock(size: number): number {
  const address = size <= largestBlock ? c.malloc(size) : 0;
  if (address === 0) throw new FixstepError("out_of_memory", `there is no room for ${size} more bytes`);
  return address;
}

/** Uninitialized bytes that last until the enclosing `scoped` ends. */
export function reserve(size: number): number {
  const padded = Math.ceil(size / 8) * 8;
  if (scratchEnd - scratchTop >= padded) return (scratchTop += padded) - padded;
  const address = allocateBlock(padded);
  spilled.push(address);
  return address;
}

export function reserveZeros(size: number): number {
  const address = reserve(size);
  heap.fill(0, address, address + size);
  return address;
}

export function scoped<T>(work: () => T): T {
  const top = scratchTop;
  const blocks = spilled.length;
  try {
    return work();
  } finally {
    scratchTop = top;
    while (spilled.length > blocks) c.free(spilled.pop() as number);
  }
}

/** Makes a call whose last argument is where its answer goes, and reads the answer. */
export function ask<T>(size: number, call: (out: number) => number, read: (at: number) => T): T {
  return scoped(() => {
    const out = reserve(size);
    check(call(out));
    return read(out);
  });
}

const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

export function textAt(address: number): string {
  return address === 0 ? "" : decoder.decode(heap.subarray(address, heap.indexOf(0, address)));
}
