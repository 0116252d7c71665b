import { layouts } from "./generated/abi.js";
import { c, check, reserve, scoped } from "./engine.js";
import type { Fixed, Scalar, Vec2 } from "./types.js";
import { getFixed, getU64, getVec2, setU64, toBits64, toFixed, toInteger } from "./values.js";

const toWhole = (value: number, field: string) =>
  BigInt(toInteger(value, field, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER));

/** A seeded generator that gives the same numbers as the engine's in C++, C and C#. Not for secrets. */
export class Random {
  /** Save it and put it back to roll the generator back. */
  state: bigint;

  /** Any seed is good, and the seed is the state. */
  constructor(seed: bigint | number = 0n) {
    this.state = BigInt.asUintN(64, toBits64(seed, "seed"));
  }

  nextBits(): bigint {
    return this.#next(c.fxs_random_bits, getU64);
  }

  /** Each whole number of [low, high] with the same chance. */
  nextInt(low: number, high: number): number {
    const range = [toWhole(low, "low"), toWhole(high, "high")] as const;
    return Number(this.#next((state, out) => c.fxs_random_int(state, ...range, out), getFixed));
  }

  /** Each value of [low, high) with the same chance. */
  nextFixed(low: Scalar = 0, high: Scalar = 1): Fixed {
    const range = [toFixed(low, "low"), toFixed(high, "high")] as const;
    return this.#next((state, out) => c.fxs_random_fixed(state, ...range, out), getFixed);
  }

  nextUnitVector(): Vec2<Fixed> {
    return this.#next(c.fxs_random_unit_vector, (at) => getVec2(at, getFixed));
  }

  #next<T>(call: (state: number, out: number) => number, read: (at: number) => T): T {
    return scoped(() => {
      const [state, out] = [reserve(8), reserve(layouts.vec2.sizeof)];
      setU64(state, toBits64(this.state, "state"));
      check(call(state, out));
      this.state = getU64(state);
      return read(out);
    });
  }
}
