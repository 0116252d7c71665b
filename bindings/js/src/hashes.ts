import { ask, c } from "./engine.js";
import type { Bytes } from "./types.js";
import { getU64, putBytes, toBits64 } from "./values.js";

/** The version of the simulation's rules. Only hashes from the same version can be compared. */
export function simulationNumber(): number {
  return c.fxs_simulation_number();
}

/** The hash for a game's own bytes. It is 0 for no bytes. */
export function hashBytes(bytes: Bytes): bigint {
  return ask(8, (out) => c.fxs_hash_bytes(...putBytes(bytes, "bytes"), out), getU64);
}

/** The 16 hexadecimal digits that replays and the `fixstep` command show. */
export function formatHash(hash: bigint): string {
  return BigInt.asUintN(64, toBits64(hash, "hash")).toString(16).padStart(16, "0");
}
