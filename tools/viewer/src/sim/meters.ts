/** What is measured as a world is played: the plots, and the stage profile. */

import type { StepProfile, World } from "fixstep";
import { length, type Point } from "../geometry";
import type { Detail, Plots, Profile } from "../protocol";
import { energyOf, type Energy } from "./energy";
import { lookUp } from "./inspection";

const columns = 260;
/** Energy is dear to work out, so a large or long world has it only every so many ticks. */
const bodiesForEachTick = 40;
const energySamples = { least: 20, most: 1000 };

/** At most `columns` points. Each is the highest of those that it stands for, so that no spike is lost. */
function thinned<T>(
  samples: Map<number, T>,
  valueOf: (sample: T) => number,
  firstTick: number,
  lastTick: number,
): Point[] {
  const highest: Point[] = [];
  for (const [x, sample] of samples) {
    if (x > lastTick) continue;
    const column = Math.round((columns * (x - firstTick)) / Math.max(1, lastTick - firstTick));
    const y = valueOf(sample);
    if (!(highest[column]?.y >= y)) highest[column] = { x, y };
  }
  return highest.filter(Boolean);
}

export class Plotter {
  private readonly speeds = new Map<number, number>();
  private readonly energies = new Map<number, Energy>();
  private readonly stride: number;

  /** `ticks` is the length of the timeline, if that is known. */
  constructor(
    private readonly world: World,
    readonly inspected: Detail["inspected"],
    ticks: number,
  ) {
    const wanted = Math.max(world.bodyCount / bodiesForEachTick, isFinite(ticks) ? ticks / energySamples.most : 0);
    this.stride = Math.max(1, Math.floor(Math.min(wanted, ticks / energySamples.least)));
  }

  sample(): void {
    const { world, inspected } = this;
    const { tick } = world;
    if (tick % this.stride === 0 && !this.energies.has(tick)) this.energies.set(tick, energyOf(world));
    if (inspected === undefined) return;
    const body = lookUp(world, inspected);
    this.speeds.set(tick, body ? length(world.state(body).velocity) : NaN);
  }

  forgetAfter(last: number): void {
    for (const tick of this.energies.keys()) if (tick > last) this.energies.delete(tick);
  }

  plots(firstTick: number, lastTick: number): Plots {
    return {
      speed: thinned(this.speeds, (speed) => speed, firstTick, lastTick),
      kinetic: thinned(this.energies, ({ kinetic }) => kinetic, firstTick, lastTick),
      total: thinned(this.energies, ({ kinetic, potential }) => kinetic + potential, firstTick, lastTick),
    };
  }
}

const spelled = (key: string): string =>
  key.replace(/Ns$/, "").replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** A browser's clock is coarser than most steps are long, so only the mean of many means anything. */
export class Profiler {
  private steps = 0;
  private readonly sums = new Map<string, number>();
  private last?: StepProfile;

  constructor(private readonly world: World) {
    world.setProfiling(true);
  }

  sample(): void {
    this.last = this.world.profile();
    this.steps += 1;
    for (const [key, time] of Object.entries(this.last) as [string, number][]) {
      if (key.endsWith("Ns") && key !== "totalNs") this.sums.set(key, (this.sums.get(key) ?? 0) + time);
    }
  }

  profile(): Profile {
    const counts = Object.entries(this.last ?? {}).filter(([key]) => !key.endsWith("Ns"));
    return {
      steps: this.steps,
      stages: [...this.sums].map(([key, sum]) => [spelled(key), sum / this.steps / 1000]),
      counts: counts.map(([key, count]) => [spelled(key), String(count)]),
    };
  }

  stop(): void {
    this.world.setProfiling(false);
  }
}
