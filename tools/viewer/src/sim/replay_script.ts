import { Checkpoint, FixstepError, ReplayPlayer, simulationNumber, type World } from "fixstep";
import type { NamedBytes } from "../protocol";
import { describeKeyframe } from "./differences";
import { compareHashes, type Check, type Script } from "./script";

/** Simulates a replay. Where that misses a keyframe it takes the keyframe up, as `fixstep inspect` does. */
export class ReplayScript implements Script {
  readonly name: string;
  readonly replay: ReplayPlayer;
  readonly world: World;
  readonly lastTick: number;
  readonly cutShort: boolean;
  private readonly simulation: number;
  private readonly isForeign: boolean;
  private readonly comparable: boolean;
  private readonly before = new Checkpoint();
  /** Of the last step, as it was simulated. */
  private outcome?: Check;
  /** Up to this tick every hash and keyframe has been found right. */
  private soundTo: number;

  constructor({ bytes, name }: NamedBytes) {
    this.name = name;
    this.replay = new ReplayPlayer(bytes, name);
    this.world = this.replay.world;
    this.soundTo = this.world.tick;
    this.lastTick = this.replay.lastTick;
    this.cutShort = !this.replay.complete;
    this.simulation = this.replay.simulation;
    this.isForeign = this.simulation !== simulationNumber();
    this.comparable = this.simulation <= simulationNumber();
  }

  get caveat(): string | undefined {
    const origin = `${this.name} was recorded by simulation ${this.simulation}, and this is ${simulationNumber()}`;
    if (!this.comparable) return `${origin}: it plays, but its hashes cannot be compared.`;
    if (!this.isForeign) return undefined;
    return `${origin}: if it parts from its recording, each keyframe puts it back.`;
  }

  step(): void {
    const { replay, world } = this;
    const tick = world.tick + 1;
    this.before.save(world);
    const kept = tick > this.soundTo && replay.keyframeIsNext ? this.keyframeHash(tick) : undefined;
    replay.step();
    const outcome = (this.outcome = this.checkLine());
    if (kept === undefined || kept === world.hash()) {
      if (tick === this.soundTo + 1 && !outcome.fault) this.soundTo = tick;
    } else if (typeof kept === "string" || replay.inSync) {
      outcome.damaged = !outcome.fault;
      outcome.fault ??= typeof kept === "string" ? kept : "the keyframe does not have the recorded hash";
    } else {
      using simulated = world.clone();
      this.before.restore(world);
      replay.seek(tick);
      outcome.difference = describeKeyframe(world, simulated);
    }
  }

  check(): Check | undefined {
    const line = this.outcome ?? this.checkLine();
    this.outcome = undefined;
    if (!this.comparable) return undefined;
    if (line.fault || this.world.tick < this.lastTick) return line;
    this.replay.step(); // The file's last line has commands and a hash of its own.
    return this.checkLine();
  }

  /** Whether the recording has that world's hash at that world's tick. */
  recorded(other: World): boolean {
    return this.aside(() => {
      using state = new Checkpoint(other);
      state.restore(this.world);
      return this.replay.inSync;
    });
  }

  copyAt(tick: number): World {
    return this.aside(() => {
      this.replay.seek(tick);
      return this.world.clone();
    });
  }

  dispose(): void {
    this.before.dispose();
    this.replay.dispose();
  }

  /** Of the state that the next tick's keyframe holds. Gives the reason if that does not load. */
  private keyframeHash(tick: number): bigint | string {
    try {
      this.replay.seek(tick);
      return this.world.hash();
    } catch (error) {
      if (error instanceof FixstepError) return error.message;
      throw error;
    } finally {
      this.before.restore(this.world);
    }
  }

  private aside<T>(use: () => T): T {
    this.before.save(this.world);
    const result = use();
    this.before.restore(this.world);
    return result;
  }

  private checkLine(): Check {
    const { simulation, replay } = this;
    const { recordedHash: expected, refusal } = replay;
    if (refusal) return { expected, fault: `the world refused a recorded command, ${refusal}` };
    // A keyframe on this very tick may have put the world back, so the hashes would not show it.
    if (this.isForeign && replay.partedAt === this.world.tick)
      return { expected, fault: `simulation ${simulation} played it differently` };
    return compareHashes(expected, this.world.hash());
  }
}
