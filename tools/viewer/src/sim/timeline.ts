import type { World } from "fixstep";
import type { Difference } from "../protocol";
import { Checkpoints } from "./checkpoints";
import { statesOf, type States } from "./picture";
import { compareHashes, type Check, type Script } from "./script";

interface Fault {
  tick: number;
  reason: string;
}

/** Runs a script forward and back, and checks the hash of every tick that it plays. */
export class Timeline {
  readonly world: World;
  readonly firstTick: number;
  /** The world's. Asking the engine each time would take longer than a small world's steps. */
  tick: number;
  reachedTick: number;
  expectedHash?: bigint;
  desync?: Fault;
  /** The first keyframe that is wrong though the simulation is right. */
  damage?: Fault;
  /** At the first keyframe that the simulation missed. */
  difference?: Difference;
  /** Is called after each step. */
  onStep?: () => void;
  /** Of the tick before, unless play stopped short of where it was going. */
  earlier?: States;
  private readonly checkpoints: Checkpoints;

  /** A script with no recording is held against `hashes`, which grows as each tick is first played. */
  constructor(
    readonly script: Script,
    readonly hashes: bigint[] = [],
  ) {
    this.world = script.world;
    this.firstTick = this.world.tick;
    this.reachedTick = this.firstTick + Math.max(0, hashes.length - 1);
    this.tick = this.firstTick;
    this.checkpoints = new Checkpoints(script);
    this.check();
  }

  get ended(): boolean {
    return this.tick >= this.script.lastTick;
  }

  get waiting(): boolean {
    return this.tick === this.reachedTick && (this.script.waiting?.() ?? false);
  }

  /** `deadline` is a time from `performance.now()`. */
  play(ticks: number, deadline: number): void {
    for (let left = ticks; left > 0 && !this.ended && !this.waiting; --left) {
      const isLast = left === 1 || performance.now() > deadline;
      this.earlier = isLast ? statesOf(this.world) : undefined;
      this.step();
      if (isLast || this.tick === this.desync?.tick) return;
    }
  }

  /** Gets at least one tick nearer, however late it is. */
  seek(tick: number, deadline: number): void {
    const target = Math.min(Math.max(tick, this.firstTick), this.script.lastTick);
    if (target === this.tick) return;
    const saved = this.checkpoints.before(target);
    if (target < this.tick || saved.tick > this.tick) {
      saved.restore();
      this.tick = saved.tick;
      if (target === this.firstTick) this.check();
    }
    this.earlier = undefined;
    while (this.tick < target && !this.ended) {
      if (this.tick + 1 === target) this.earlier = statesOf(this.world);
      this.step();
      if (performance.now() > deadline) return;
    }
  }

  /** Goes one tick on, without a shortcut through a checkpoint. */
  step(): void {
    this.script.step();
    this.tick = this.world.tick;
    this.check();
    this.onStep?.();
    this.reachedTick = Math.max(this.reachedTick, this.tick);
    this.checkpoints.saveIfDue();
  }

  /** Makes way for another future. */
  forgetTheRest(): void {
    this.checkpoints.forgetAfter(this.tick);
    this.reachedTick = this.tick;
    this.hashes.length = this.tick - this.firstTick + 1;
    if (this.desync && this.desync.tick > this.tick) this.desync = undefined;
  }

  dispose(): void {
    this.checkpoints.dispose();
    this.script.dispose();
  }

  private check(): void {
    const { tick } = this;
    const check = this.script.check ? this.script.check() : this.checkAgainstFirstPlay();
    this.expectedHash = check?.expected;
    const kind = check?.damaged ? "damage" : "desync";
    if (check?.fault && tick < (this[kind]?.tick ?? Infinity)) this[kind] = { tick, reason: check.fault };
    this.difference ??= check?.difference;
  }

  private checkAgainstFirstPlay(): Check | undefined {
    const place = this.tick - this.firstTick;
    if (place < this.hashes.length) return compareHashes(this.hashes[place], this.world.hash());
    this.hashes.push(this.world.hash());
    return undefined;
  }
}
