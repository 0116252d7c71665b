import { FixstepError } from "../error.js";
import type { LockstepGame, Notice } from "../lockstep/game.js";
import type { HostOptions } from "../lockstep/host-options.js";
import { LockstepHost } from "../lockstep/host.js";
import { resumeMatch } from "../lockstep/match-replay.js";
import { Recorder, type RecorderOptions } from "../recorder.js";
import type { World } from "../world.js";
import type { MatchFiles } from "./folder.js";
import type { Peer } from "./peer.js";

/** A match at its start. The server owns the world from then on, and disposes of it. */
export interface MatchDefinition<Game extends LockstepGame = LockstepGame> {
  world: World;
  game: Game;
  /** Left out, `maxTicksPerSecond` is twice the world's tick rate. */
  options: Omit<HostOptions, "gameVersion">;
  /** Is asked between ticks. True finishes the match. */
  isOver?: () => boolean;
}

/** It lasts until its "finished" notice has been given, or the server is closed. */
export interface HostedMatch<Game extends LockstepGame = LockstepGame, Setup = unknown> {
  /** The name of its files. */
  readonly id: string;
  readonly setup: Setup | undefined;
  readonly game: Game;
  /** For tokens, pausing, kicking, orders and figures. The server carries its packets and updates it. */
  readonly host: LockstepHost;
  readonly replayPath: string | undefined;
}

/** @internal */
export interface MatchContext {
  id: string;
  setup: unknown;
  onDemand: boolean;
  gameVersion: number | bigint;
  idleTimeoutMs: number;
  files: MatchFiles | undefined;
  recording: RecorderOptions;
  onNotice: (notice: Notice) => void;
  onError: (error: unknown) => void;
  onEnd: () => void;
}

/** One update plays ticks for this long at most, so that a match which has fallen behind leaves time for the rest. */
const sliceMs = 10;
/** A restart plays each match on from its last keyframe. */
const keyframeSeconds = 10;

/** @internal */
export class RunningMatch<Game extends LockstepGame = LockstepGame> implements HostedMatch<Game> {
  readonly id: string;
  readonly setup: unknown;
  readonly game: Game;
  readonly host: LockstepHost;
  readonly replayPath: string | undefined;
  lastUpdate = performance.now();
  /** It plays no more, and its players are cut off so that they keep trying until the server restarts. */
  suspended = false;

  readonly #definition: MatchDefinition<Game>;
  readonly #context: MatchContext;
  readonly #recorder: Recorder | undefined;
  readonly #peers = new Map<number, Peer>();
  readonly #firstTick: number;
  #nextConnection = 0;
  #storedRevision = -1;
  #lastAttended = performance.now();
  #ended = false;

  /** With `seats` it goes on from its files. If that throws, they are as they were. */
  constructor(definition: MatchDefinition<Game>, context: MatchContext, seats?: Uint8Array) {
    const { world, game, options } = (this.#definition = definition);
    const { files, gameVersion } = (this.#context = context);
    this.id = context.id;
    this.setup = context.setup;
    this.game = game;
    this.replayPath = files?.replayPath;
    this.#firstTick = world.tick;
    const resumed = seats && files && resumeMatch(world, game, files.readReplay(), { gameVersion });
    if (resumed?.complete) throw new AlreadyOver();
    const { tickRate } = world.settings();
    this.host = new LockstepHost(world, game, {
      maxTicksPerSecond: 2 * tickRate,
      ...options,
      openSeats: context.onDemand || options.openSeats,
      gameVersion,
    });
    if (seats) this.host.loadSeats(seats);
    if (!files) return;
    this.#recorder = resumed
      ? resumed.recorder
      : new Recorder(world, { keyframeInterval: keyframeSeconds * tickRate, ...context.recording });
    this.host.record(this.#recorder);
    files.openReplay(resumed?.keepBytes);
    this.#store(false);
  }

  /** Takes a connection whose first message this match expects. `onActive` asks for an update soon. */
  admit(peer: Peer, firstMessage: Uint8Array, onActive: () => void): void {
    if (this.suspended) return peer.cut();
    const connection = this.#nextConnection++ >>> 0;
    const tell = (work: () => void) => {
      if (this.#ended || this.suspended) return;
      try {
        work();
        onActive();
      } catch (error) {
        this.#suspend(error);
      }
    };
    this.#peers.set(connection, peer);
    peer.maxMessageBytes = () => (this.#ended ? 0 : this.host.maxMessageBytes);
    peer.onMessage = (bytes) => tell(() => this.host.receive(connection, bytes));
    peer.onClose = () => {
      this.#peers.delete(connection);
      tell(() => this.host.disconnect(connection));
    };
    peer.onMessage(firstMessage);
  }

  /** It never throws: a failure ends this match alone. */
  update(): void {
    if (this.#ended || this.suspended) return;
    try {
      this.#play();
      const { finished } = this.host;
      // No player may hear of a tick or a token that a restart would not know.
      this.#store(finished);
      for (const packet of this.host.takePackets()) this.#peers.get(packet.connection)?.send(packet);
      for (const notice of this.host.takeNotices()) this.#context.onNotice(notice);
      if (finished) this.#release();
    } catch (error) {
      this.#suspend(error);
    }
  }

  /** Leaves the files so that another server can go on with the match. */
  stop(): void {
    this.update();
    this.#release();
  }

  #play(): void {
    const { host } = this;
    const { isOver, options } = this.#definition;
    const now = performance.now();
    const elapsedMs = now - this.lastUpdate;
    this.lastUpdate = now;
    if (host.connectedPlayers > 0) this.#lastAttended = now;
    try {
      let played = 0;
      host.update(elapsedMs, () => !isOver?.() && (played++ === 0 || performance.now() - now < sliceMs));
      if (isOver?.()) host.finish();
    } catch (error) {
      this.#context.onError(error);
      host.abandon("the game failed on the server");
    }
    if (now - this.#lastAttended <= this.#context.idleTimeoutMs) return;
    // Anyone can open a match on demand, so one in which nothing was played must not keep its place for ever.
    const unplayed = this.#context.onDemand && host.world.tick === this.#firstTick;
    if (unplayed || (host.started && !options.turnBased)) host.abandon("all the players have left");
  }

  #store(finished: boolean): void {
    const { files, setup, onDemand } = this.#context;
    if (!files || !this.#recorder) return;
    if (finished) this.#recorder.finish();
    files.append(this.#recorder.take());
    if (finished) return files.removeSeats();
    const revision = this.host.seatsRevision;
    if (revision !== this.#storedRevision) files.writeSeats({ setup, onDemand, seats: this.host.saveSeats() });
    this.#storedRevision = revision;
  }

  /** As when the disk is full. What was not stored is never sent, so a restart can go on from the files. */
  #suspend(cause: unknown): void {
    const message = `the match stops until the server restarts: ${cause instanceof Error ? cause.message : String(cause)}`;
    this.#context.onError(new FixstepError("io", message, { cause }));
    this.suspended = true;
    for (const peer of this.#peers.values()) peer.cut();
  }

  #release(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#context.onEnd();
    this.host.dispose();
    this.#recorder?.dispose();
    this.host.world.dispose();
    this.#context.files?.close();
  }
}

/** @internal The server was killed between the replay's last line and the removal of the seats. */
export class AlreadyOver extends Error {}
