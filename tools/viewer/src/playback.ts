import type { Detail, Engine, Frame, Move, Overview, Picture, Source } from "./protocol";
import { LocalEngine } from "./sim/local_engine";
import { workerEngine } from "./sim/worker_engine";

/** After a stall, such as a hidden tab, play goes on and does not catch up. */
const longestFrameSeconds = 0.25;

export interface Opened {
  source: Source;
  overview: Overview;
}

export interface PlaybackListener {
  opened(opened: Opened, first: Frame): void;
  /** At most once for each animation frame, and only while something changes. */
  draw(): void;
  failed(error: unknown): void;
}

const hasArrived = ({ tick, progress }: Frame, target: number): boolean =>
  tick === target || (tick < target && progress === "ended");

/** Keeps time for the engine, and holds the last frame that it gave. Calls go to the engine one at a time. */
export class Playback {
  opened?: Opened;
  frame?: Frame;
  /** The picture of the tick before the frame's, if there was one. */
  earlier?: Picture;
  playing = false;
  inWorker = false;
  /** The tick that is being sought. */
  target?: number;
  detail: Detail = { contacts: false, grid: false };

  private engine: Engine = new LocalEngine();
  private queue: Promise<unknown> = Promise.resolve();
  private queued = 0;
  /** How far the clock has run past the frame, in ticks. */
  private lead = 1;
  /** The ticks a second at which to play a file, if not its own. */
  private pace?: number;
  private lastTime?: number;
  private detailChanged = false;
  private scheduled = false;

  constructor(private readonly listener: PlaybackListener) {}

  get running(): boolean {
    return this.playing && this.target === undefined && this.frame?.progress === "running";
  }

  get busy(): boolean {
    return this.running || this.queued > 0 || this.target !== undefined || this.detailChanged;
  }

  get rate(): number {
    return this.pace ?? this.frame?.tickRate ?? 0;
  }

  /** How far from the tick before to the frame's own to draw. */
  get fraction(): number {
    return this.running ? this.lead : 1;
  }

  /** Gives undefined, and tells the listener, if the task fails. */
  ask<T>(task: (engine: Engine) => Promise<T>): Promise<T | undefined> {
    this.queued += 1;
    this.redraw();
    const result = this.queue
      .then(() => task(this.engine))
      .catch((error: unknown) => void this.listener.failed(error))
      .finally(() => {
        this.queued -= 1;
        this.redraw();
      });
    this.queue = result;
    return result;
  }

  open(makeSource: () => Source | Promise<Source>, play: boolean): void {
    void this.ask(async (engine) => {
      const source = await makeSource();
      const overview = await engine.open(source);
      const { difference } = overview;
      this.detail = { ...this.detail, inspected: difference?.body };
      this.frame = await engine.play(0, this.detail);
      this.opened = { source, overview };
      this.earlier = this.pace = this.target = undefined;
      this.setPlaying(play && !difference && this.frame.progress !== "ended");
      if (difference) this.seek(difference.tick);
      this.listener.opened(this.opened, this.frame);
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
    this.target = Math.max(tick, this.frame.firstTick);
  }

  step(ticks: number): void {
    if (this.frame) this.seek((this.target ?? this.frame.tick) + ticks);
  }

  setDetail(changes: Partial<Detail>): void {
    this.detail = { ...this.detail, ...changes };
    this.detailChanged = true;
    this.redraw();
  }

  /** A move by the player also sets the game going. */
  move(move: Move): void {
    const { opened } = this;
    void this.ask(async (engine) => {
      if (opened !== this.opened) return;
      await engine.move(move);
      this.target = undefined;
      this.frame = await engine.play(0, this.detail);
      if (!this.playing && move.kind !== "rate") this.setPlaying(true);
    });
  }

  /** A demo's world takes up the new rate. A file's cannot, so it plays faster or slower. */
  setRate(rate: number): void {
    if (this.opened?.overview.kind === "demo") this.move({ kind: "rate", rate });
    else this.pace = rate;
    this.redraw();
  }

  /** The new engine plays everything again from the start, so each hash of the old one is checked. */
  setWorker(inWorker: boolean): Promise<unknown> {
    return this.ask(async (old) => {
      const { opened, frame } = this;
      if (inWorker === this.inWorker || !opened || !frame) return;
      const engine = inWorker ? workerEngine() : new LocalEngine();
      try {
        await engine.open(opened.source, await old.journal());
        await this.travel(engine, frame.reachedTick);
        this.frame = await this.travel(engine, frame.tick);
      } catch (error) {
        await engine.close();
        throw error;
      }
      [this.engine, this.inWorker] = [engine, inWorker];
      await old.close();
    });
  }

  redraw(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    requestAnimationFrame((time) => {
      this.scheduled = false;
      // Drawing comes first, so the picture lags by the same one frame whether the answer takes a thread or not.
      this.listener.draw();
      if (this.queued === 0) this.advance(time);
    });
  }

  private async travel(engine: Engine, tick: number): Promise<Frame> {
    for (;;) {
      const frame = await engine.seek(tick, this.detail);
      if (hasArrived(frame, tick)) return frame;
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  private advance(time: number): void {
    const { frame, target, running } = this;
    const seconds = Math.min((time - (this.lastTime ?? time)) / 1000, longestFrameSeconds);
    this.lastTime = running ? time : undefined;
    if (!frame) return;
    if (target !== undefined) return this.update(() => this.approach(target));
    const lead = this.lead + seconds * this.rate;
    if (running && lead >= 1) return this.update(() => this.playUpTo(lead));
    if (running) this.lead = lead;
    if (this.detailChanged) this.update(() => this.playUpTo(0));
    else if (running) this.redraw();
  }

  /** A failure, as of a scene's command, stops play where it is. */
  private update(task: () => Promise<void>): void {
    this.detailChanged = false;
    void this.ask(() =>
      task().catch((error: unknown) => {
        [this.playing, this.target] = [false, undefined];
        throw error;
      }),
    );
  }

  private async approach(target: number): Promise<void> {
    this.frame = await this.engine.seek(target, this.detail);
    this.earlier = undefined;
    if (this.target === target && hasArrived(this.frame, target)) this.target = undefined;
  }

  private async playUpTo(lead: number): Promise<void> {
    const before = this.frame!;
    const frame = await this.engine.play(Math.floor(lead), this.detail);
    this.frame = frame;
    if (frame.tick === before.tick) return;
    this.earlier = frame.tick === before.tick + 1 ? before.picture : undefined;
    this.lead = frame.progress === "running" ? lead % 1 : 1;
    if (frame.progress === "ended" || frame.tick === frame.desync?.tick) this.playing = false;
  }
}
