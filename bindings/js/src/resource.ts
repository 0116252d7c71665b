/// <reference lib="esnext.disposable" preserve="true" />
import { Owner } from "./owner.js";

/** An object in the engine's memory. */
export abstract class Resource implements Disposable {
  readonly #owner: Owner;

  /** @internal */
  constructor(kind: string, handle: bigint | Owner) {
    this.#owner = handle instanceof Owner ? handle : new Owner(kind, handle);
  }

  /** @internal */
  get handle(): bigint {
    return this.#owner.handle;
  }

  /** Frees it now. Any later use throws, except for another `dispose`. */
  dispose(): void {
    this.#owner.release();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
