import { ask, c, check, scoped } from "./engine.js";
import { handleOf } from "./owner.js";
import { Resource } from "./resource.js";
import type { Bytes } from "./types.js";
import { askBytes, getBool, getCount, getU32, getU64, putBytes, toInteger, toTick } from "./values.js";
import type { World } from "./world.js";

/** A world's state and the game's own bytes, in memory. Save into it again and again: that allocates nothing. */
export class Checkpoint extends Resource {
  /** Without a world it starts empty. */
  constructor(world?: World, gameBytes?: Bytes) {
    super("checkpoint", ask(8, c.fxs_checkpoint_create, getU64));
    if (world !== undefined) this.save(world, gameBytes);
  }

  save(world: World, gameBytes?: Bytes): void {
    scoped(() => {
      const [bytes, size] = gameBytes === undefined ? [0, 0] : putBytes(gameBytes, "gameBytes");
      check(c.fxs_checkpoint_save(this.handle, handleOf(world, "world"), bytes, size));
    });
  }

  /** The world need not be the one that was saved. */
  restore(world: World): void {
    check(c.fxs_checkpoint_restore(this.handle, handleOf(world, "world")));
  }

  get tick(): number {
    return ask(8, (out) => c.fxs_checkpoint_tick(this.handle, out), getCount);
  }

  gameBytes(): Uint8Array<ArrayBuffer> {
    return askBytes((bytes, size) => c.fxs_checkpoint_game_bytes(this.handle, bytes, size));
  }
}

/** A game's latest checkpoints, found by tick. */
export class CheckpointRing extends Resource {
  /** From 1 to 65,536. */
  readonly capacity: number;

  constructor(capacity: number) {
    const create = (out: number) => c.fxs_checkpoint_ring_create(toInteger(capacity, "capacity"), out);
    super("checkpoint ring", ask(8, create, getU64));
    this.capacity = capacity;
  }

  /** Drops any checkpoints of the world's tick or later, which a rollback has undone. A full ring drops its oldest. */
  save(world: World, gameBytes: Bytes = ""): void {
    const source = handleOf(world, "world");
    scoped(() => check(c.fxs_checkpoint_ring_save(this.handle, source, ...putBytes(gameBytes, "gameBytes"))));
  }

  /** Gives the game's bytes of that tick. Throws if the ring does not hold it. */
  restore(tick: number, world: World): Uint8Array<ArrayBuffer> {
    check(c.fxs_checkpoint_ring_restore(this.handle, toTick(tick), handleOf(world, "world")));
    return this.gameBytes(tick);
  }

  gameBytes(tick: number): Uint8Array<ArrayBuffer> {
    return askBytes((bytes, size) => c.fxs_checkpoint_ring_game_bytes(this.handle, toTick(tick), bytes, size));
  }

  holds(tick: number): boolean {
    return ask(1, (out) => c.fxs_checkpoint_ring_holds(this.handle, toTick(tick), out), getBool);
  }

  get size(): number {
    return ask(4, (out) => c.fxs_checkpoint_ring_size(this.handle, out), getU32);
  }

  /** Keeps the memory. */
  clear(): void {
    check(c.fxs_checkpoint_ring_clear(this.handle));
  }
}
