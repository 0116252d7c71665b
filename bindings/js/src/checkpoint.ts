import { ask, c, check, scoped } from "./engine.js";
import { handleOf } from "./owner.js";
import { Resource } from "./resource.js";
import type { Bytes } from "./types.js";
import { askBytes, getCount, getU64, putBytes } from "./values.js";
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
