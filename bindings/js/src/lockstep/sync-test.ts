import { ask, c, check, scoped } from "../engine.js";
import { handleOf } from "../owner.js";
import { Resource } from "../resource.js";
import { getU64, toInteger, toList } from "../values.js";
import type { World } from "../world.js";
import type { Desync, LockstepGame, PlayerInput } from "./game.js";
import { putGameBytes, serveRequests, skippedRequests } from "./requests.js";
import { getDesync, putInputs } from "./values.js";

/** Plays on one machine, and after every tick rolls back and plays again, to catch state that a game does not save. */
export class SyncTest extends Resource {
  readonly #world: World;
  readonly #game: LockstepGame;

  /** Each rollback goes `depth` ticks back, from 1 to 256. */
  constructor(world: World, game: LockstepGame, depth = 8) {
    const create = (out: number) => {
      const given = [toInteger(depth, "depth"), skippedRequests(game), ...putGameBytes(game)] as const;
      return c.fxs_sync_test_create(handleOf(world, "world"), ...given, out);
    };
    super("sync test", ask(8, create, getU64));
    this.#world = world;
    this.#game = game;
  }

  /** Plays one tick with an input for each player. Reports the first tick whose hash differs when it is played again. */
  step(players: readonly PlayerInput[] = []): Desync | undefined {
    scoped(() => check(c.fxs_sync_test_step(this.handle, putInputs(toList(players, "players")), players.length)));
    serveRequests(this.handle, this.#world, this.#game);
    return ask(4, (out) => c.fxs_sync_test_desync(this.handle, out), getDesync);
  }
}
