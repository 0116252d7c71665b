// Players of scenes and replays. Each has its own world, and takes its position from that world's tick count, so
// restoring a checkpoint rewinds it.
import { readDifference } from "./answers.js";
import { ask, c, check, reserve, scoped } from "./engine.js";
import { layouts, replayStatuses } from "./generated/abi.js";
import { commandForm } from "./generated/forms.js";
import { handleOf, Owner } from "./owner.js";
import { readRecord } from "./records.js";
import { Resource } from "./resource.js";
import type { Bytes, Difference, RecordedCommand } from "./types.js";
import { getBool, getCount, getFixed, getText, getU32, getU64, putBytes, putText, toTick } from "./values.js";
import { World } from "./world.js";

const notScheduled = 2n ** 64n - 1n;

type Open = (bytes: number, size: number, source: number, player: number, world: number) => number;

function open(call: Open, bytes: Bytes, source: string): [player: bigint, world: World] {
  return ask(
    16,
    (out) => call(...putBytes(bytes, "bytes"), putText(source, "source"), out, out + 8),
    (at) => [getU64(at), new World(new Owner("world", getU64(at + 8)))],
  );
}

/** Plays a scene file. */
export class ScenePlayer extends Resource {
  readonly world: World;

  /** `source` names the file in errors. */
  constructor(bytes: Bytes, source = "scene") {
    const [handle, world] = open(c.fxs_scene_open, bytes, source);
    super("scene", handle);
    this.world = world;
  }

  /** Frees its world too. */
  override dispose(): void {
    super.dispose();
    this.world.dispose();
  }

  /** Applies the scene's commands for this tick, and steps. The world may have been restored to any tick. */
  step(): void {
    check(c.fxs_scene_step(this.handle));
  }

  /** The length of the run, or its limit if it ends at rest. */
  get ticks(): number {
    return this.#info(layouts.sceneInfo.ticks, getCount);
  }

  get untilSettled(): boolean {
    return this.#info(layouts.sceneInfo.untilSettled, getBool);
  }

  /** Whether the run is over. Stepping on is allowed. */
  get finished(): boolean {
    return this.#info(layouts.sceneInfo.finished, getBool);
  }

  #info<T>(offset: number, read: (at: number) => T): T {
    const size = layouts.sceneInfo.sizeof;
    const call = (out: number) => c.fxs_scene_get_info(this.handle, out, size);
    return ask(size, call, (at) => read(at + offset));
  }
}

export interface ReplayDifference extends Difference {
  reason: string;
  /** As JSON, the first command of that tick that the other replay lacks. */
  commandA: string;
  commandB: string;
}

/** Plays a replay, even one from another simulation or one that has gone out of sync. */
export class ReplayPlayer extends Resource {
  readonly world: World;

  /** Checks every line, without simulating. `source` names the file in errors. */
  constructor(bytes: Bytes, source = "replay") {
    const [handle, world] = open(c.fxs_replay_open, bytes, source);
    super("replay", handle);
    this.world = world;
  }

  /** Frees its world too. */
  override dispose(): void {
    super.dispose();
    this.world.dispose();
  }

  /** Plays the next tick. False if there is none; the first such call applies the commands of the last line. */
  step(): boolean {
    return ask(1, (out) => c.fxs_replay_step(this.handle, out), getBool);
  }

  /** Goes forward or back, through the nearest keyframe. */
  seek(tick: number): void {
    check(c.fxs_replay_seek(this.handle, toTick(tick)));
  }

  /** The commands that the game gave while the tick count was `tick`, in order and with exact values. */
  commands(tick: number): RecordedCommand[] {
    return scoped(() => {
      const total = reserve(4);
      check(c.fxs_replay_commands(this.handle, toTick(tick), 0, 0, commandForm.size, 0, total));
      const length = getU32(total);
      const [due, out] = [reserve(8 * length), reserve(commandForm.size * length)];
      check(c.fxs_replay_commands(this.handle, toTick(tick), due, out, commandForm.size, length, total));
      return Array.from({ length }, (_, place) => ({
        command: readRecord(commandForm, out + commandForm.size * place, getFixed),
        due: getU64(due + 8 * place) === notScheduled ? undefined : getCount(due + 8 * place),
      }));
    });
  }

  get startTick(): number {
    return this.#info(layouts.replayInfo.startTick, getCount);
  }

  get lastTick(): number {
    return this.#info(layouts.replayInfo.lastTick, getCount);
  }

  /** Whether it has its last line. */
  get complete(): boolean {
    return this.#info(layouts.replayInfo.complete, getBool);
  }

  /** Whether it holds only a match's inputs. It then needs a `MatchPlayer`, and here can only seek to a keyframe. */
  get inputsOnly(): boolean {
    return this.#info(layouts.replayInfo.inputsOnly, getBool);
  }

  /** Whether the next tick has a keyframe, which seeking to it would load. */
  get keyframeIsNext(): boolean {
    return this.#info(layouts.replayInfo.keyframeIsNext, getBool);
  }

  /** The one that recorded it. */
  get simulation(): number {
    return this.#info(layouts.replayInfo.simulation, getU32);
  }

  /** For the point that the player has reached. */
  get recordedHash(): bigint {
    return this.#info(layouts.replayInfo.recordedHash, getU64);
  }

  /** Whether the world has `recordedHash`. */
  get inSync(): boolean {
    return this.#info(layouts.replayInfo.inSync, getBool);
  }

  /**
   * For a replay of another simulation: the earliest tick played so far whose hash was not the recorded one. Such a
   * replay is put back on course at each keyframe.
   */
  get partedAt(): number | undefined {
    const { parted, partedAt } = layouts.replayInfo;
    return this.#info(0, (at) => (getBool(at + parted) ? getCount(at + partedAt) : undefined));
  }

  /** Why the last step skipped a recorded command. Empty if the world took them all. */
  get refusal(): string {
    return this.#info(layouts.replayInfo.refusal, getText);
  }

  /** The first tick at which the recorded hashes differ, or one of the two stops. */
  firstDifference(other: ReplayPlayer): ReplayDifference | undefined {
    const { sizeof, reason, commandA, commandB } = layouts.difference;
    const compare = (out: number) => c.fxs_replay_first_difference(this.handle, handleOf(other, "replay"), out, sizeof);
    return ask(sizeof, compare, (at) => {
      const difference = readDifference(at);
      if (!difference) return undefined;
      const text = (offset: number) => getText(at + offset);
      return { ...difference, reason: text(reason), commandA: text(commandA), commandB: text(commandB) };
    });
  }

  #info<T>(offset: number, read: (at: number) => T): T {
    const size = layouts.replayInfo.sizeof;
    const call = (out: number) => c.fxs_replay_get_info(this.handle, out, size);
    return ask(size, call, (at) => read(at + offset));
  }
}

export interface Verdict {
  /** An incomplete replay is cut short, and every tick that it holds is right. */
  status: (typeof replayStatuses)[number];
  /** The last tick that was read. */
  ticks: number;
  /** Of a desync, or of an earlier simulation. */
  firstBadTick: number | undefined;
  message: string;
}

/** Simulates a replay and compares every hash. A bad file gives a verdict, not an error. */
export function verifyReplay(bytes: Bytes): Verdict {
  const { verdict } = layouts;
  const verify = (out: number) => c.fxs_verify_replay(...putBytes(bytes, "bytes"), out, verdict.sizeof);
  return ask(verdict.sizeof, verify, (at) => {
    const status = replayStatuses[getU32(at + verdict.status)];
    const firstBadTick = getBool(at + verdict.hasFirstBadTick) ? getCount(at + verdict.firstBadTick) : undefined;
    return { status, ticks: getCount(at + verdict.ticks), firstBadTick, message: getText(at + verdict.message) };
  });
}
