import { formatHash, ReplayPlayer, ScenePlayer, simulationNumber, type World } from "fixstep";
import type { GameStatus, NamedBytes } from "../protocol";

/** What the hashes are held against at one tick. */
export interface Check {
  expected: bigint;
  /** Why the world is not as expected, if it is not. */
  fault?: string;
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
  /** The rest are for demos. */
  waiting?(): boolean;
  status?(): GameStatus;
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

export class ReplayScript implements Script {
  readonly replay: ReplayPlayer;
  readonly world: World;
  readonly lastTick: number;
  private readonly comparable: boolean;

  constructor({ bytes, name }: NamedBytes) {
    this.replay = new ReplayPlayer(bytes, name);
    this.world = this.replay.world;
    this.lastTick = this.replay.lastTick;
    this.comparable = this.replay.simulation <= simulationNumber();
  }

  get caveat(): string | undefined {
    if (!this.comparable) {
      return `Recorded by simulation ${this.replay.simulation}, and this is ${simulationNumber()}: it plays, but its hashes cannot be compared.`;
    }
    if (this.replay.simulation < simulationNumber()) {
      return `Recorded by simulation ${this.replay.simulation}, and this is ${simulationNumber()}: if it parts from its recording, each keyframe puts it back.`;
    }
    return this.replay.complete ? undefined : `The recording is cut short after tick ${this.lastTick}.`;
  }

  step(): void {
    this.replay.step();
  }

  check(): Check | undefined {
    if (!this.comparable) return undefined;
    const line = this.checkLine();
    if (line.fault || this.world.tick < this.lastTick) return line;
    this.replay.step(); // The file's last line has commands and a hash of its own.
    return this.checkLine();
  }

  private checkLine(): Check {
    const { recordedHash: expected, refusal, partedAt, simulation } = this.replay;
    if (refusal) return { expected, fault: `the world refused a recorded command, ${refusal}` };
    // A keyframe on this very tick may have put the world back, so the hashes would not show it.
    if (partedAt === this.world.tick) return { expected, fault: `simulation ${simulation} played it differently` };
    return compareHashes(expected, this.world.hash());
  }

  dispose(): void {
    this.replay.dispose();
  }
}

export function compareHashes(expected: bigint, simulated: bigint): Check {
  if (expected === simulated) return { expected };
  return { expected, fault: `recorded ${formatHash(expected)}, simulated ${formatHash(simulated)}` };
}
