import { c, check } from "./engine.js";
import { FixstepError, refuse } from "./error.js";

const forgotten = new FinalizationRegistry<bigint>((handle) => c.fxs_destroy(handle));

/** Owns an object in the engine's memory. The garbage collector frees it in the end, but does not know its size. */
export class Owner {
  #handle: bigint;
  readonly #kind: string;

  constructor(kind: string, handle: bigint) {
    this.#kind = kind;
    this.#handle = handle;
    forgotten.register(this, handle, this);
  }

  get handle(): bigint {
    if (this.#handle === 0n) throw new FixstepError("stale_handle", `the ${this.#kind} was disposed`);
    return this.#handle;
  }

  release(): void {
    if (this.#handle === 0n) return;
    check(c.fxs_destroy(this.#handle));
    forgotten.unregister(this);
    this.#handle = 0n;
  }
}

export function handleOf(object: { handle: bigint } | undefined, field: string): bigint {
  return object?.handle ?? refuse(field, `a ${field}`, object);
}
