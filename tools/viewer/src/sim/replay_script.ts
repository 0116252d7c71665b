import { Checkpoint, ReplayPlayer, simulationNumber, type World } from "fixstep";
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

  constructor({ bytes, name }: NamedBytes) {
    this.name = name;
    this.replay = new ReplayPlayer(bytes, name);
    this.world = this.replay.world;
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
    this.before.save(world);
    replay.step();
    this.outcome = this.checkLine();
    if (!this.outcome.fault || replay.inSync) return;
    // A seek loads the tick's keyframe if it has one, and else takes the same step again.
    using simulated = world.clone();
    this.before.restore(world);
    replay.seek(simulated.tick);
    if (world.hash() !== simulated.hash()) this.outcome.difference = describeKeyframe(world, simulated);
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
