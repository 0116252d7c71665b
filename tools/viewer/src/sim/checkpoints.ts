import { Checkpoint } from "fixstep";
import { clamp } from "../geometry";
import type { Script } from "./script";

/** How much state to keep, measured in snapshot bytes, which are several times more compact than a checkpoint. */
const budget = 16e6;

export interface Saved {
  tick: number;
  restore(): void;
  dispose(): void;
}

/** Evenly spaced ways back into a script. When they grow too many, every other one goes. */
export class Checkpoints {
  private saved: Saved[] = [];
  private interval = 16;
  private readonly most: number;

  constructor(private readonly script: Script) {
    this.most = clamp(budget / script.world.saveSnapshot().length, 2, 256);
    this.save();
  }

  /** Call it after each step. */
  saveIfDue(): void {
    if (this.script.world.tick < this.saved.at(-1)!.tick + this.interval) return;
    this.save();
    if (this.saved.length <= this.most) return;
    this.keep((_, place) => place % 2 === 0);
    this.interval *= 2;
  }

  /** The last one short of `tick`, or else the first. Contacts and the grid come from a step, so one must follow. */
  before(tick: number): Saved {
    return this.saved.filter((saved) => saved.tick < tick).at(-1) ?? this.saved[0];
  }

  forgetAfter(tick: number): void {
    this.keep((saved) => saved.tick <= tick);
  }

  dispose(): void {
    this.keep(() => false);
  }

  private save(): void {
    const { world } = this.script;
    const checkpoint = new Checkpoint(world);
    const restoreRules = this.script.bookmark?.();
    const restore = (): void => {
      checkpoint.restore(world);
      restoreRules?.();
    };
    this.saved.push({ tick: world.tick, restore, dispose: () => checkpoint.dispose() });
  }

  private keep(wanted: (saved: Saved, place: number) => boolean): void {
    for (const [place, saved] of this.saved.entries()) if (!wanted(saved, place)) saved.dispose();
    this.saved = this.saved.filter(wanted);
  }
}
