import type { Detail, Difference, Engine, Frame, DemoName, Move, Overview, Picture, Report, Source } from "./protocol";
import { LocalEngine } from "./sim/local_engine";
import { OnlineEngine } from "./sim/online_engine";
import { workerEngine } from "./sim/worker_engine";
import { Tasks, type Progress } from "./tasks";

/** After a stall, such as a hidden tab, play goes on and does not catch up. */
const longestFrameSeconds = 0.25;
/** Reading a file, or comparing two, is one call of the engine. Only a worker can be left to it, or stopped in it. */
const mostBytesOnThePage = 2 ** 17;

export interface Opened {
  source: Source;
  overview: Overview;
  engine: Engine;
  inWorker: boolean;
}

export interface PlaybackListener {
  opened(opened: Opened, first: Frame): void;
  /** At most once for each animation frame, and only while something changes. */
  draw(): void;
  failed(error: unknown): void;
  /** Asks whether a move may replace so many ticks that came after it. */
  mayReplace(ticks: number): Promise<boolean>;
}

const hasArrived = ({ tick, progress }: Frame, target: number): boolean =>
  tick === target || (tick < target && progress === "ended");

const isLongWork = (source: Source): boolean =>
  "files" in source && (source.files.length > 1 || source.files[0].bytes.length > mostBytesOnThePage);

const isOnline = (source: Source): boolean => "demo" in source && source.demo === "online";

/** Keeps time for the engine, and holds the last frame that it gave. Calls go to the engine one at a time. */
export class Playback {
  opened?: Opened;
  frame?: Frame;
  /** The picture of the tick before the frame's, if there was one. */
  earlier?: Picture;
  playing = false;
  /** The tick that is being sought. */
  target?: number;
  detail: Detail = { contacts: false, grid: false, plots: false, profile: false, computer: true, difference: 0 };

  private readonly tasks = new Tasks(
    () => this.redraw(),
    (error) => this.listener.failed(error),
  );
  /** Each demo's game waits here while something else is open. */
  private readonly games = new Map<DemoName, Opened>();
  private prefersWorker = false;
  /** Where a seek that takes more than one slice of time had got to after the first. */
  private soughtFrom?: number;
  /** How far the clock has run past the frame, in ticks. */
  private lead = 1;
  /** The ticks a second at which to play, if not the world's own. */
  private pace?: number;
  private lastTime?: number;
  private detailChanged = false;
  private scheduled = false;

  constructor(private readonly listener: PlaybackListener) {}

  get running(): boolean {
    const { frame, playing, target } = this;
    return frame?.progress === "running" && (frame.fraction !== undefined || (playing && target === undefined));
  }

  get busy(): boolean {
    return this.running || this.tasks.pending > 0 || this.target !== undefined || this.detailChanged;
  }

  /** Whether an earlier part of a game is shown. */
  get inThePast(): boolean {
    return this.frame !== undefined && this.frame.tick < this.frame.reachedTick;
  }

  get rate(): number {
    return this.pace ?? this.frame?.tickRate ?? 0;
  }

  /** How far from the tick before to the frame's own to draw. */
  get fraction(): number {
    return this.frame?.fraction ?? (this.running ? this.lead : 1);
  }

  get differences(): Difference[] {
    return [...(this.opened?.overview.differences ?? []), ...(this.frame?.differences ?? [])];
  }

  get progress(): Progress | undefined {
    const { frame, target, soughtFrom: from, tasks } = this;
    if (tasks.progress || !frame || target === undefined || from === undefined) return tasks.progress;
    const to = this.opened?.overview.kind === "demo" ? target : Math.min(target, frame.lastTick);
    return { label: `Playing to tick ${to}`, fraction: (frame.tick - from) / Math.max(1, to - from) };
  }

  /** Gives undefined, and tells the listener, if the task fails. It is skipped if something else is open by then. */
  work<T>(task: (engine: Engine, report: Report) => Promise<T>): Promise<T | undefined> {
    const { source } = this.opened ?? {};
    return this.tasks.run(async (report) =>
      this.opened && this.opened.source === source ? await task(this.opened.engine, report) : undefined,
    );
  }

  /** Stops long work where it is. */
  cancel(): void {
    this.tasks.cancel();
    this.target = this.soughtFrom = undefined;
    this.detailChanged = true;
    this.redraw();
  }

  /** A demo goes on with its game, unless it is to start `afresh`. A failure leaves what was open as it was. */
  open(makeSource: () => Source | Promise<Source>, play: boolean, afresh = false): void {
    this.cancel();
    void this.tasks.run(async (report, signal) => {
      const source = await makeSource();
      const game = "demo" in source ? this.games.get(source.demo) : undefined;
      const inWorker = !isOnline(source) && (this.prefersWorker || isLongWork(source));
      const opened = game && !afresh ? game : await this.start(source, inWorker, report, signal);
      const first = opened.overview.differences.find(({ found }) => found);
      this.detail = { ...this.detail, inspected: undefined, difference: 0 };
      this.frame = await opened.engine.play(0, this.detail);
      await this.switchTo(opened);
      this.earlier = this.pace = this.target = undefined;
      this.setPlaying(play && !first && !this.inThePast && this.frame.progress !== "ended");
      if (first) this.goToDifference(opened.overview.differences.indexOf(first));
      else this.setDetail({ plots: this.detail.plots });
      this.listener.opened(opened, this.frame);
    });
  }

  setPlaying(playing: boolean): void {
    if (playing && this.frame?.progress === "ended") this.target ??= this.frame.firstTick;
    this.playing = playing;
    this.lead = 1;
    this.redraw();
  }

  seek(tick: number): void {
    if (!this.frame) return;
    this.setPlaying(false);
    if (this.opened?.overview.kind === "demo") this.pace = undefined;
    this.target = Math.max(tick, this.frame.firstTick);
    this.soughtFrom = undefined;
  }

  /** A game's end moves on with any ticks that the engine is still playing. */
  seekEnd(): void {
    this.setPlaying(false);
    void this.work(() => Promise.resolve(this.seek(this.frame!.lastTick)));
  }

  step(ticks: number): void {
    if (this.frame) this.seek((this.target ?? this.frame.tick) + ticks);
  }

  goToDifference(place: number): void {
    const { tick, body, name } = this.differences[place];
    this.setDetail({ difference: place, inspected: body && (name || body) });
    this.seek(tick);
  }

  setDetail(changes: Partial<Detail>): void {
    this.detail = { ...this.detail, ...changes };
    this.detailChanged = true;
    this.redraw();
    const { detail } = this;
    if (!detail.plots || !("plots" in changes || "inspected" in changes)) return;
    void this.work(async (engine, report) => {
      // Each letter of a typed name starts it anew.
      const isWanted = (): boolean => this.detail.plots && this.detail.inspected === detail.inspected;
      const whileWanted: Report = (...progress) => (isWanted() ? report(...progress) : Promise.reject(new Error()));
      try {
        if (isWanted()) await engine.plot(detail, whileWanted);
      } catch (error) {
        if (isWanted()) throw error;
      }
      this.detailChanged = true;
    });
  }

  /** A move also sets the game going. */
  move(move: Move): void {
    const { frame } = this;
    if (!frame || !this.inThePast) return void this.work((engine) => this.make(engine, move));
    this.setPlaying(false);
    void this.listener.mayReplace(frame.reachedTick - frame.tick).then((yes) => {
      if (yes) return this.work((engine) => this.make(engine, move));
    });
  }

  /** For a task that has the engine already. */
  async make(engine: Engine, move: Move): Promise<void> {
    await engine.move(move);
    this.target = this.pace = undefined;
    this.frame = await engine.play(0, this.detail);
    if (!this.playing) this.setPlaying(true);
  }

  /** A demo's world takes up the new rate, after the last tick that has been played. What is past only changes pace. */
  setRate(rate: number): void {
    this.pace = rate;
    this.detailChanged = true;
    this.redraw();
    if (this.opened?.overview.kind === "demo") void this.work((engine) => engine.move({ kind: "rate", rate }));
  }

  /** The new engine plays everything again from the start, so each hash of the old one is checked. */
  setWorker(inWorker: boolean): Promise<unknown> {
    this.prefersWorker = inWorker;
    return this.tasks.run(async (report, signal) => {
      const { opened, frame } = this;
      if (!opened || !frame || inWorker === opened.inWorker) return;
      const label = inWorker ? "Moving to the worker" : "Moving to the page";
      const moved = await this.start(opened.source, inWorker, report, signal, opened.engine, async (engine) => {
        for (const tick of [frame.reachedTick, frame.tick]) {
          for (let at; !hasArrived((at = await engine.seek(tick, this.detail)), tick);) {
            await report(label, (at.tick - at.firstTick) / (tick - at.firstTick));
            await new Promise((resolve) => setTimeout(resolve));
          }
        }
      });
      await this.switchTo(moved);
      this.setDetail({ plots: this.detail.plots });
    });
  }

  redraw(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    requestAnimationFrame((time) => {
      this.scheduled = false;
      // Drawing comes first, so the picture lags by the same one frame whether the answer takes a thread or not.
      this.listener.draw();
      if (this.tasks.pending === 0) this.advance(time);
    });
  }

  /** Opens a source in a new engine, which may take over from an `old` one and then `catchUp`. */
  private async start(
    source: Source,
    inWorker: boolean,
    report: Report,
    signal: AbortSignal,
    old?: Engine,
    catchUp?: (engine: Engine) => Promise<void>,
  ): Promise<Opened> {
    await report(inWorker ? "Starting a worker" : "");
    const journal = await old?.journal();
    const engine: Engine = inWorker ? workerEngine() : isOnline(source) ? new OnlineEngine() : new LocalEngine();
    const stop = (): void => void engine.close();
    try {
      signal.addEventListener("abort", stop);
      const overview = await engine
        .open(source, journal, report)
        .finally(() => signal.removeEventListener("abort", stop));
      await catchUp?.(engine);
      return { source, overview, engine, inWorker };
    } catch (error) {
      stop();
      throw error;
    }
  }

  /** Closes every engine that is then neither open nor a demo's game. */
  private async switchTo(opened: Opened): Promise<void> {
    const before = new Set([this.opened, ...this.games.values()]);
    this.opened = opened;
    if ("demo" in opened.source) this.games.set(opened.source.demo, opened);
    for (const kept of [opened, ...this.games.values()]) before.delete(kept);
    for (const left of before) await left?.engine.close();
  }

  private advance(time: number): void {
    const { frame, target, running } = this;
    const seconds = Math.min((time - (this.lastTime ?? time)) / 1000, longestFrameSeconds);
    this.lastTime = running ? time : undefined;
    if (!frame) return void (this.detailChanged = false);
    if (target !== undefined) return this.update((engine) => this.approach(engine, target));
    const lead = this.lead + seconds * this.rate;
    if (running && frame.fraction !== undefined) return this.update((engine) => this.playUpTo(engine, 0));
    if (running && lead >= 1) return this.update((engine) => this.playUpTo(engine, lead));
    if (running) this.lead = lead;
    if (this.detailChanged) this.update((engine) => this.playUpTo(engine, 0));
    else if (running) this.redraw();
  }

  /** A failure, as of a scene's command, stops play where it is. */
  private update(task: (engine: Engine) => Promise<void>): void {
    this.detailChanged = false;
    void this.work((engine) =>
      task(engine).catch((error: unknown) => {
        [this.playing, this.target] = [false, undefined];
        throw error;
      }),
    );
  }

  private async approach(engine: Engine, target: number): Promise<void> {
    this.frame = await engine.seek(target, this.detail);
    this.earlier = undefined;
    if (this.target !== target) return;
    if (hasArrived(this.frame, target)) this.target = this.soughtFrom = undefined;
    else this.soughtFrom ??= this.frame.tick;
  }

  private async playUpTo(engine: Engine, lead: number): Promise<void> {
    const before = this.frame!;
    const frame = await engine.play(Math.floor(lead), this.detail);
    this.frame = frame;
    if (frame.tick === before.tick) return;
    this.earlier = frame.tick === before.tick + 1 ? before.picture : undefined;
    this.lead = frame.progress === "running" ? lead % 1 : 1;
    const atAFault = frame.marks.some(({ tick, kind }) => tick === frame.tick && kind !== "turn");
    if (frame.progress === "ended" || atAFault) this.playing = false;
  }
}
