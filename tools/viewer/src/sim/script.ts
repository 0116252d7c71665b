import { formatHash, ScenePlayer, type World } from "fixstep";
import type { Difference, GameStatus, NamedBytes } from "../protocol";

/** What the hashes are held against at one tick. */
export interface Check {
  expected: bigint;
  /** Why the world is not as expected, if it is not. */
  fault?: string;
  /** Whether the fault is in a keyframe alone, and the world is as expected. */
  damaged?: boolean;
  /** How the simulation came out, beside a keyframe that it does not match. */
  difference?: Difference;
}

/** A world, and whatever gives it its commands. It must cope with the world being restored to an earlier tick. */
export interface Script {
  readonly world: World;
  /** The tick at which it stops, as far as is known. */
  readonly lastTick: number;
  step(): void;
  dispose(): void;
  /** Replays only: compares the present tick with the recording. */
  check?(): Check | undefined;
  /** Whether the recording stops without its last line. */
  readonly cutShort?: boolean;
  /** The rest are for demos. */
  waiting?(): boolean;
  status?(computer: boolean): GameStatus;
  /** By the tick at which a turn began, whose it was. */
  readonly turns?: ReadonlyMap<number, number>;
  /** Returns a function that brings the rules back to how they stand now. */
  bookmark?(): () => void;
}

export class SceneScript implements Script {
  readonly world: World;
  lastTick: number;
  private readonly scene: ScenePlayer;

  constructor({ bytes, name }: NamedBytes) {
    this.scene = new ScenePlayer(bytes, name);
    this.world = this.scene.world;
    this.lastTick = this.scene.finished ? this.world.tick : this.scene.ticks;
  }

  step(): void {
    this.scene.step();
    if (this.scene.finished) this.lastTick = this.world.tick;
  }

  dispose(): void {
    this.scene.dispose();
  }
}

/** A snapshot: one tick, and no commands to go on with. */
export function stillOf(world: World): Script {
  return { world, lastTick: world.tick, step() {}, check: () => undefined, dispose: () => world.dispose() };
}

export function compareHashes(expected: bigint, simulated: bigint): Check {
  if (expected === simulated) return { expected };
  return { expected, fault: `recorded ${formatHash(expected)}, simulated ${formatHash(simulated)}` };
}
