import { formatHash, Recorder } from "fixstep";
import type { Detail, Frame, Journal, Move, NamedBytes, Overview, Picture, Source } from "../protocol";
import { describeDifference, inspect } from "./describe";
import { kindOf } from "./file_kind";
import { demoOf, GameScript } from "./game_script";
import { pictureOf } from "./picture";
import { ReplayScript, SceneScript, type Script } from "./script";
import { Timeline } from "./timeline";

/** In milliseconds: how long one call may keep the page waiting. */
const timeSlice = 25;

function requireReplays(files: NamedBytes[]): void {
  const scene = files.find((file) => kindOf(file) === "scene");
  if (scene) throw new Error(`${scene.name} is a scene. Only two replays can be compared.`);
}

/** One open demo, file or pair of replays. */
export class Session {
  readonly overview: Overview;
  readonly timeline: Timeline;
  /** The second of two replays, which keeps pace with the first. */
  private readonly other?: Timeline;
  /** In milliseconds: how long the last picture took. */
  private pictureTime = 0;

  constructor(
    private readonly source: Source,
    readonly journal: Journal = { moves: new Map(), hashes: [] },
  ) {
    const scripts: Script[] = [];
    try {
      const files = "files" in source ? source.files : [];
      if (files.length > 1) requireReplays(files);
      scripts.push(this.makeScript());
      if (files.length > 1) scripts.push(new ReplayScript(files[1]));
      this.overview = this.survey(scripts);
      this.timeline = new Timeline(scripts[0], journal.hashes);
      this.other = scripts[1] && new Timeline(scripts[1]);
    } catch (error) {
      for (const script of scripts) script.dispose();
      throw error;
    }
  }

  private makeScript(): Script {
    if ("demo" in this.source) return new GameScript(this.source.demo, this.journal.moves);
    const [file] = this.source.files;
    return kindOf(file) === "scene" ? new SceneScript(file) : new ReplayScript(file);
  }

  private survey([first, second]: Script[]): Overview {
    if ("demo" in this.source) return { kind: "demo", demo: this.source.demo };
    const demo = demoOf(first.world);
    if (!(first instanceof ReplayScript)) return { kind: "scene", demo };
    if (!(second instanceof ReplayScript)) return { kind: "replay", demo, caveat: first.caveat };
    const found = first.replay.firstDifference(second.replay);
    return { kind: "pair", demo, caveat: first.caveat, difference: found && describeDifference(found) };
  }

  /** A large world gets longer slices, or most of a seek would go into its pictures. */
  private deadline(): number {
    return performance.now() + Math.max(timeSlice, 2 * this.pictureTime);
  }

  play(ticks: number): void {
    this.timeline.play(ticks, this.deadline());
    this.other?.seek(this.timeline.tick, Infinity);
  }

  seek(tick: number): void {
    this.timeline.seek(tick, this.deadline());
    this.other?.seek(this.timeline.tick, Infinity);
  }

  move(move: Move): void {
    const { timeline } = this;
    const { moves } = this.journal;
    if (timeline.tick < timeline.reachedTick) {
      timeline.forgetTheRest();
      for (const tick of moves.keys()) if (tick >= timeline.tick) moves.delete(tick);
    }
    moves.set(timeline.tick, [...(moves.get(timeline.tick) ?? []), move]);
  }

  frame(detail: Detail): Frame {
    const { timeline, other } = this;
    const { world, script, tick, firstTick, reachedTick, expectedHash } = timeline;
    const started = performance.now();
    const picture = this.picture(timeline, detail);
    this.pictureTime = performance.now() - started;
    return {
      tick,
      firstTick,
      reachedTick,
      lastTick: this.overview.kind === "demo" ? reachedTick : script.lastTick,
      tickRate: this.tickRate(),
      progress: timeline.ended ? "ended" : timeline.waiting ? "waiting" : "running",
      hash: formatHash(world.hash()),
      expectedHash: expectedHash === undefined ? undefined : formatHash(expectedHash),
      desync: timeline.desync,
      picture,
      other:
        other?.tick === tick
          ? {
              picture: this.picture(other, { contacts: false, grid: false }),
              hash: formatHash(other.expectedHash ?? other.world.hash()),
            }
          : undefined,
      status: script.status?.(),
      inspection: detail.inspected && inspect(world, detail.inspected),
    };
  }

  /** That of the coming step. */
  private tickRate(): number {
    const { tick, world } = this.timeline;
    const changes = this.journal.moves.get(tick)?.filter((move) => move.kind === "rate");
    return changes?.at(-1)?.rate ?? world.settings().tickRate;
  }

  private picture({ world, earlier, tick, firstTick }: Timeline, { contacts, grid }: Detail): Picture {
    // The grid is the last step's, and no step led to the first tick.
    return pictureOf(world, earlier, {
      contacts,
      grid: grid && tick > firstTick,
      names: this.overview.demo !== undefined,
    });
  }

  /** Plays it all again in a fresh world, since a recording cannot follow this one back and forth. */
  async record(): Promise<Uint8Array> {
    const script = this.makeScript();
    const recorder = new Recorder(script.world);
    try {
      for (let until = this.deadline(); script.world.tick < this.timeline.reachedTick; script.step()) {
        if (performance.now() < until) continue;
        await new Promise((resolve) => setTimeout(resolve));
        until = this.deadline();
      }
      if (script.world.hash() !== this.journal.hashes.at(-1))
        throw new Error("The game came out differently when played again.");
      return recorder.finish();
    } finally {
      recorder.dispose();
      script.dispose();
    }
  }

  dispose(): void {
    this.timeline.dispose();
    this.other?.dispose();
  }
}
