import { ask, c, check, scoped } from "./engine.js";
import { layouts } from "./generated/abi.js";
import { handleOf, Owner } from "./owner.js";
import { type Form, putRecord } from "./records.js";
import { Resource } from "./resource.js";
import type { Bytes } from "./types.js";
import { askBytes, getBool, getU64, putBytes, toBits64, toInteger, toTick } from "./values.js";
import type { World } from "./world.js";

export interface RecorderOptions {
  /** Adds a snapshot every so many ticks, for seeking. With 1, a difference can always name the body and field. */
  keyframeInterval?: number;
  /** Holds each tick back until `confirm`, and lets a restore take back those that are held. */
  holdUntilConfirmed?: boolean;
  /** Writes a zstd stream, which every reader takes. */
  compress?: boolean;
  /** For a host's `record`: leaves out the world's commands, so that only a `MatchPlayer` can play it. */
  inputsOnly?: boolean;
}

const optionsForm: Form = {
  name: "options",
  size: layouts.recorderOptions.sizeof,
  fields: {
    keyframeInterval: { kind: "uint32", at: layouts.recorderOptions.keyframeInterval },
    holdUntilConfirmed: { kind: "bool", at: layouts.recorderOptions.holdUntilConfirmed },
    compress: { kind: "bool", at: layouts.recorderOptions.compress },
    inputsOnly: { kind: "bool", at: layouts.recorderOptions.inputsOnly },
  },
};

/** Records a world from its present state on, in memory. A failure never interrupts the game: `finish` throws it. */
export class Recorder extends Resource {
  constructor(world: World, options?: RecorderOptions);
  /** @internal */
  constructor(made: Owner);
  constructor(world: World | Owner, options: RecorderOptions = {}) {
    const create = (out: number) =>
      c.fxs_record_to_memory(handleOf(world, "world"), putRecord(optionsForm, options), out);
    super("recorder", world instanceof Owner ? world : ask(8, create, getU64));
  }

  /** Whether recording has stopped. `finish` then throws the cause. */
  get failed(): boolean {
    return ask(1, (out) => c.fxs_recorder_failed(this.handle, out), getBool);
  }

  /** Adds the game's own data to `tick`: the count after the coming step or the last, or a tick that is held. */
  addInput(tick: number, player: number, bytes: Bytes): void {
    scoped(() => {
      const input = [toTick(tick), toInteger(player, "player"), ...putBytes(bytes, "bytes")] as const;
      check(c.fxs_recorder_add_input(this.handle, ...input));
    });
  }

  setGameHash(tick: number, hash: bigint): void {
    check(c.fxs_recorder_set_game_hash(this.handle, toTick(tick), toBits64(hash, "hash")));
  }

  /** Writes the held ticks up to and including `tick`. */
  confirm(tick: number): void {
    check(c.fxs_recorder_confirm(this.handle, toTick(tick)));
  }

  /** The replay so far. Without its last line it plays, but verifies as incomplete. */
  bytes(): Uint8Array<ArrayBuffer> {
    return askBytes((bytes, size) => c.fxs_recorder_bytes(this.handle, bytes, size));
  }

  /**
   * As `bytes`, and the recorder forgets them. Call it after each step to write a file as the game goes.
   * It throws once recording has failed.
   */
  take(): Uint8Array<ArrayBuffer> {
    return askBytes((bytes, size) => c.fxs_recorder_take(this.handle, bytes, size));
  }

  /** Drops the ticks that are still held, writes the last line, and gives all of the replay that is not taken. */
  finish(): Uint8Array<ArrayBuffer> {
    check(c.fxs_recorder_finish(this.handle));
    return this.bytes();
  }
}
