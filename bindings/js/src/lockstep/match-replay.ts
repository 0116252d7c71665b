import { ask, c, check } from "../engine.js";
import { layouts } from "../generated/abi.js";
import { handleOf, Owner } from "../owner.js";
import { Recorder } from "../recorder.js";
import { Resource } from "../resource.js";
import type { Bytes } from "../types.js";
import { getBool, getCount, getU64, putBytes, putText, toBits64, toTick } from "../values.js";
import type { World } from "../world.js";
import type { LockstepGame } from "./game.js";
import { serveRequests, skippedRequests } from "./requests.js";

const layout = layouts.matchPlayerInfo;

function open(world: World, game: LockstepGame, bytes: Bytes, source: string): bigint {
  const call = (out: number) => {
    const replay = [...putBytes(bytes, "bytes"), putText(source, "source")] as const;
    return c.fxs_match_player_open(handleOf(world, "world"), ...replay, skippedRequests(game), out);
  };
  return ask(8, call, getU64);
}

function info<T>(player: bigint, offset: number, read: (at: number) => T): T {
  const call = (out: number) => c.fxs_match_player_get_info(player, out, layout.sizeof);
  return ask(layout.sizeof, call, (at) => read(at + offset));
}

/** Plays a match again from its inputs, with the game's code. The replay's state replaces the world's and the game's. */
export class MatchPlayer extends Resource {
  readonly world: World;
  readonly #game: LockstepGame;

  /** `source` names the file in errors. */
  constructor(world: World, game: LockstepGame, bytes: Bytes, source = "replay") {
    super("match player", open(world, game, bytes, source));
    this.world = world;
    this.#game = game;
    try {
      this.seek(this.startTick);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Plays the next tick, and gives its events to `onEvents`. False if there is none. */
  step(): boolean {
    return this.#serve(c.fxs_match_player_step(this.handle));
  }

  /** Goes forward or back, through the nearest keyframe and without `onEvents`. False if there is no such tick. */
  seek(tick: number): boolean {
    return this.#serve(c.fxs_match_player_seek(this.handle, toTick(tick)));
  }

  get startTick(): number {
    return info(this.handle, layout.startTick, getCount);
  }

  /** The one that recorded it. */
  get gameVersion(): bigint {
    return info(this.handle, layout.gameVersion, getU64);
  }

  /** Whether the world and the game have the hashes that were recorded for this tick. */
  get inSync(): boolean {
    return info(this.handle, layout.inSync, getBool);
  }

  /** The earliest tick played so far at which they did not. */
  get firstBadTick(): number | undefined {
    const read = (at: number) =>
      getBool(at + layout.hasFirstBadTick) ? getCount(at + layout.firstBadTick) : undefined;
    return info(this.handle, 0, read);
  }

  #serve(started: number): boolean {
    check(started);
    serveRequests(this.handle, this.world, this.#game);
    return info(this.handle, layout.reached, getBool);
  }
}

export interface ResumeOptions {
  /** It must be the host's that recorded the replay. */
  gameVersion?: number | bigint;
  /** Names the file in errors. */
  source?: string;
}

/** Unless the replay is complete, cut its file to `keepBytes`, and append what the recorder's `take` gives. */
export type ResumedMatch =
  { complete: true; tick: number } | { complete: false; tick: number; keepBytes: number; recorder: Recorder };

/**
 * Brings the world and the game to the last whole tick of a match's replay, for a new host to go on from.
 * Throws if the replay is damaged, is of another game version or simulation, or does not come to its hashes.
 */
export function resumeMatch(world: World, game: LockstepGame, bytes: Bytes, options: ResumeOptions = {}): ResumedMatch {
  const owner = new Owner("match player", open(world, game, bytes, options.source ?? "replay"));
  try {
    const player = owner.handle;
    check(c.fxs_match_player_resume(player, toBits64(options.gameVersion ?? 0, "gameVersion")));
    serveRequests(player, world, game);
    const { tick } = world;
    if (info(player, layout.complete, getBool)) return { complete: true, tick };
    const made = ask(8, (out) => c.fxs_match_player_record_to_memory(player, out), getU64);
    return {
      complete: false,
      tick,
      keepBytes: info(player, layout.keepBytes, getCount),
      recorder: new Recorder(new Owner("recorder", made)),
    };
  } finally {
    owner.release();
  }
}
