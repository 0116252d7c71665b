import { formatHash, Recorder, type World } from "fixstep";
import { games } from "../games";
import type { Detail, Difference, Frame, Journal, Move, Overview, Picture, Report } from "../protocol";
import { whereIs } from "./differences";
import { inspect } from "./inspection";
import { Plotter, Profiler } from "./meters";
import type { Contents } from "./opening";
import { inSlices, timeSlice } from "./pacing";
import { pictureOf, type States } from "./picture";
import { Timeline } from "./timeline";
import { hashRows, marksOn, verdictsOn } from "./verdicts";

/** One open demo, or set of files. */
export class Session {
  readonly overview: Overview;
  timeline: Timeline;
  private readonly leads: Timeline[];
  /** The second of two replays, which keeps pace with the first. */
  private readonly second?: Timeline;
  /** The second again, if it goes on from where the first ends. */
  private readonly longer?: Timeline;
  private plotter?: Plotter;
  private profiler?: Profiler;
  /** In milliseconds: how long the last picture took. */
  private pictureTime = 0;

  constructor(
    private readonly contents: Contents,
    readonly journal: Journal,
  ) {
    this.overview = contents.overview;
    this.leads = contents.leads.map((script) => new Timeline(script, journal.hashes));
    this.second = contents.second && new Timeline(contents.second);
    this.timeline = this.leads[0];
    const end = this.timeline.script.lastTick;
    if (this.second && this.second.firstTick <= end && this.second.script.lastTick > end) this.longer = this.second;
    this.timeline.onStep = () => {
      this.profiler?.sample();
      this.plotter?.sample();
    };
  }

  private get timelines(): Timeline[] {
    return this.second ? [this.timeline, this.second] : [this.timeline];
  }

  /** The first, unless only the second has the present tick. */
  get shown(): Timeline {
    const { timeline, longer } = this;
    return longer && longer.tick > timeline.script.lastTick ? longer : timeline;
  }

  /** All that a frame may show. */
  get worlds(): World[] {
    return [...this.timelines.map(({ world }) => world), ...this.contents.others.flatMap((world) => world ?? [])];
  }

  /** Those that play has turned up. */
  private get laterDifferences(): Difference[] {
    return this.timelines.flatMap(({ difference }) => difference ?? []);
  }

  /** A large world gets longer slices, or most of a seek would go into its pictures. */
  private deadline(): number {
    return performance.now() + Math.max(timeSlice, 2 * this.pictureTime);
  }

  private takeUp(detail: Detail): void {
    this.timeline = this.leads[detail.difference] ?? this.leads[0];
    if (!detail.plots || detail.inspected !== this.plotter?.inspected) this.plotter = undefined;
    if (detail.profile) {
      this.profiler ??= new Profiler(this.leads[0].world);
    } else {
      this.profiler?.stop();
      this.profiler = undefined;
    }
  }

  play(ticks: number, detail: Detail): Frame {
    this.takeUp(detail);
    const { timeline, second, longer } = this;
    const from = this.shown.tick;
    if (longer && timeline.ended) {
      longer.play(ticks, this.deadline());
    } else {
      timeline.play(ticks, this.deadline());
      second?.seek(timeline.tick, Infinity);
    }
    const stops = marksOn(this.timelines, this.overview.differences).filter(({ kind }) => kind !== "turn");
    const stop = Math.min(...stops.map(({ tick }) => tick).filter((tick) => tick > from));
    return stop < this.shown.tick ? this.seek(stop, detail, Infinity) : this.frame(detail);
  }

  seek(tick: number, detail: Detail, deadline = this.deadline()): Frame {
    this.takeUp(detail);
    const { timeline, second, longer } = this;
    if (longer && timeline.ended && tick > timeline.tick) {
      longer.seek(tick, deadline);
    } else {
      timeline.seek(tick, deadline);
      second?.seek(timeline.tick, Infinity);
    }
    return this.frame(detail);
  }

  move(move: Move): void {
    const { timeline } = this;
    const { moves } = this.journal;
    const at = move.kind === "rate" ? timeline.reachedTick : timeline.tick;
    if (at < timeline.reachedTick) {
      timeline.forgetTheRest();
      this.plotter?.forgetAfter(at);
      for (const tick of moves.keys()) if (tick >= at) moves.delete(tick);
    }
    moves.set(at, [...(moves.get(at) ?? []), move]);
  }

  /** Plays the whole timeline, and comes back. */
  async plot(detail: Detail, report: Report): Promise<void> {
    const { timeline } = this;
    const { tick, firstTick, script } = timeline;
    const last = this.overview.kind === "demo" ? timeline.reachedTick : script.lastTick;
    timeline.seek(firstTick, Infinity);
    this.plotter = new Plotter(timeline.world, detail.inspected, script.lastTick - firstTick);
    this.plotter.sample();
    const step = (): boolean => timeline.tick >= last || timeline.ended || (timeline.step(), false);
    try {
      await inSlices(step, report, "Plotting", () => (timeline.tick - firstTick) / (last - firstTick));
    } finally {
      timeline.seek(tick, Infinity);
    }
  }

  private frame(detail: Detail): Frame {
    const { shown, timelines, overview, laterDifferences, second } = this;
    const { world, script, tick } = shown;
    const { firstTick } = this.timeline;
    const longest = this.longer ?? this.timeline;
    const { reachedTick } = this.timeline.reachedTick < this.timeline.script.lastTick ? this.timeline : longest;
    const lastTick = overview.kind === "demo" ? reachedTick : longest.script.lastTick;
    const started = performance.now();
    // The grid is the last step's, and no step led to the first tick.
    const picture = this.picture(world, shown.earlier, detail.contacts, detail.grid && tick > firstTick);
    this.pictureTime = performance.now() - started;

    const differences = [...overview.differences, ...laterDifferences];
    const chosen = differences.at(detail.difference);
    const candidate = shown === second ? undefined : (second?.world ?? this.contents.others[detail.difference]);
    const other = overview.kind === "snapshot" || candidate?.tick === tick ? candidate : undefined;
    return {
      tick,
      firstTick,
      reachedTick,
      lastTick,
      tickRate: this.tickRate(),
      progress: shown === longest && shown.ended ? "ended" : shown.waiting ? "waiting" : "running",
      hash: formatHash(world.hash()),
      hashRows: hashRows(timelines, tick, overview),
      verdicts: verdictsOn(timelines, overview),
      marks: overview.kind === "snapshot" ? [] : marksOn(timelines, differences),
      differences: laterDifferences,
      picture,
      pictureNote: shown === second ? `A ends at tick ${this.timeline.tick}. This is B alone.` : undefined,
      other: other && this.picture(other, second?.earlier, false, false),
      marked: chosen && whereIs(chosen, other ? [world, other] : [world]),
      status: script.status?.(detail.computer),
      sights: overview.demo === "online" ? undefined : overview.demo && games[overview.demo].sights?.(world),
      inspection: detail.inspected === undefined ? undefined : inspect(world, detail.inspected, other),
      plots: this.plotter?.plots(firstTick, lastTick),
      profile: this.profiler?.profile(),
    };
  }

  /** That of the coming step. */
  private tickRate(): number {
    const { tick, world } = this.shown;
    const changes = this.journal.moves.get(tick)?.filter((move) => move.kind === "rate");
    return changes?.at(-1)?.rate ?? world.settings().tickRate;
  }

  private picture(world: World, earlier: States | undefined, contacts: boolean, grid: boolean): Picture {
    return pictureOf(world, earlier, { contacts, grid, names: this.overview.demo !== undefined });
  }

  /** Plays it all again in a fresh world, since a recording cannot follow this one back and forth. */
  async record(report: Report): Promise<Uint8Array> {
    const script = this.contents.remake?.();
    if (!script) throw new Error("Only a demo or a scene can be recorded.");
    const { world } = script;
    const { reachedTick } = this.timeline;
    try {
      using recorder = new Recorder(world);
      const step = (): boolean => world.tick >= reachedTick || (script.step(), false);
      await inSlices(step, report, "Recording", () => world.tick / reachedTick);
      if (world.hash() !== this.journal.hashes.at(-1))
        throw new Error("The game came out differently when played again.");
      return recorder.finish();
    } finally {
      script.dispose();
    }
  }

  dispose(): void {
    for (const thing of [...this.leads, this.second, ...this.contents.others]) thing?.dispose();
  }
}
