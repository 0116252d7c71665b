import { FixstepError, refuse } from "../error.js";
import { fromJson, toJson } from "../json.js";
import { init } from "../loader.js";
import type { LockstepGame, Notice } from "../lockstep/game.js";
import type { RecorderOptions } from "../recorder.js";
import { refuseKey, toBool, toInteger, toObject } from "../values.js";
import { Doorman } from "./doorman.js";
import { Folder, MatchFiles, newMatchId } from "./folder.js";
import { Gateway, type ListenOptions } from "./gateway.js";
import { AlreadyOver, type HostedMatch, type MatchDefinition, RunningMatch } from "./hosted-match.js";
import type { Peer } from "./peer.js";

export interface ServerOptions<Game extends LockstepGame = LockstepGame, Setup = unknown> extends ListenOptions {
  /** Makes a match as it is at its start. After a restart it is called again, with the same `setup`. */
  createMatch: (setup: Setup | undefined) => MatchDefinition<Game>;
  /** Where matches are recorded, and resumed from. Left out: "matches". With `false` nothing is written. */
  folder?: string | false;
  recording?: Omit<RecorderOptions, "holdUntilConfirmed">;
  /** Players with another number are refused, and matches that were recorded with another are not resumed. */
  gameVersion?: number | bigint;
  /** When a player has no token and no seat is open, opens a match with open seats and no `setup`. */
  openOnDemand?: boolean;
  /** Left out: 1000. */
  maxMatches?: number;
  /** Ends a real-time match, or an unplayed one on demand, after this long with no player. Left out: 600,000. */
  idleTimeoutMs?: number;
  onNotice?: (notice: Notice, match: HostedMatch<Game, Setup>) => void;
  /** Left out: `console.error`. */
  onError?: (error: unknown, matchId: string | undefined) => void;
}

const optionNames: Record<keyof ServerOptions, 0> = {
  port: 0,
  host: 0,
  tls: 0,
  behindProxy: 0,
  origins: 0,
  maxConnections: 0,
  maxMessageBytes: 0,
  maxQueuedBytes: 0,
  pingIntervalMs: 0,
  createMatch: 0,
  folder: 0,
  recording: 0,
  gameVersion: 0,
  openOnDemand: 0,
  maxMatches: 0,
  idleTimeoutMs: 0,
  onNotice: 0,
  onError: 0,
};

/** A match is updated when a message comes for it, and at least this often. */
const updateMs = 16;

/** Hosts matches on one WebSocket port. It resolves once it listens, and has resumed the unfinished matches in its folder. */
export async function serve<Game extends LockstepGame, Setup = unknown>(
  options: ServerOptions<Game, Setup>,
): Promise<MatchServer<Game, Setup>> {
  await init();
  const server = new MatchServer(options);
  try {
    await server.start();
  } catch (error) {
    await server.close();
    throw error;
  }
  return server;
}

export class MatchServer<Game extends LockstepGame = LockstepGame, Setup = unknown> {
  readonly #options: ServerOptions<Game, Setup>;
  readonly #maxMatches: number;
  readonly #idleTimeoutMs: number;
  readonly #gateway: Gateway;
  readonly #doorman: Doorman;
  readonly #matches = new Set<RunningMatch<Game>>();
  readonly #active = new Set<RunningMatch<Game>>();
  #address = { port: 0, url: "" };
  #folder: Folder | undefined;
  #timer: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(options: ServerOptions<Game, Setup>) {
    for (const key in toObject(options, "options")) if (!Object.hasOwn(optionNames, key)) refuseKey(key);
    const { createMatch, openOnDemand = false, maxMatches = 1000, idleTimeoutMs = 600_000, gameVersion = 0 } = options;
    if (typeof createMatch !== "function") refuse("createMatch", "a function", createMatch);
    toBool(openOnDemand, "openOnDemand");
    this.#options = { ...options };
    this.#maxMatches = toInteger(maxMatches, "maxMatches", 1);
    this.#idleTimeoutMs = idleTimeoutMs > 0 ? idleTimeoutMs : refuse("idleTimeoutMs", "above 0", idleTimeoutMs);
    this.#gateway = new Gateway(options, (peer) => (peer.onMessage = (first) => this.#route(peer, first)));
    this.#doorman = new Doorman(gameVersion);
  }

  /** @internal */
  async start(): Promise<void> {
    const { folder = "matches" } = this.#options;
    if (folder !== false) this.#folder = new Folder(folder, (error) => this.#report(error));
    await this.#folder?.lock.acquire();
    // Before it listens, or players who come back would be refused for good.
    for (const id of this.#folder?.unfinished() ?? []) this.#resume(new MatchFiles(this.#folder as Folder, id), id);
    this.#address = await this.#gateway.listen((error) => this.#report(error));
    this.#timer = setInterval(() => {
      const stale = performance.now() - updateMs / 2;
      for (const match of this.#matches) if (match.lastUpdate < stale) match.update();
    }, updateMs);
  }

  get port(): number {
    return this.#address.port;
  }

  /** Such as "ws://127.0.0.1:8080". */
  get url(): string {
    return this.#address.url;
  }

  /** Those that have not ended, oldest first. */
  matches(): HostedMatch<Game, Setup>[] {
    return [...this.#matches] as HostedMatch<Game, Setup>[];
  }

  /** Opens a match. Give each player its `host.token(seat)`. `setup` is any value that `toJson` takes, and is stored. */
  open(setup?: Setup): HostedMatch<Game, Setup> {
    // A copy, so that the match is made from just what a restart will have.
    return this.#open(fromJson<Setup>(toJson(setup)), false) as HostedMatch<Game, Setup>;
  }

  /** Cuts every connection. The unfinished matches stay in the folder, for the next server to resume. */
  close(): Promise<void> {
    // Later, since the call may come from within a match's update.
    return (this.#closing ??= Promise.resolve().then(() => {
      clearInterval(this.#timer);
      for (const match of this.#matches) match.stop();
      this.#folder?.lock.release();
      this.#doorman.dispose();
      return this.#gateway.close();
    }));
  }

  #open(setup: Setup | undefined, onDemand: boolean): RunningMatch<Game> {
    if (this.#closing) throw new FixstepError("invalid_state", "the server is closed");
    if (this.#matches.size >= this.#maxMatches) {
      throw new FixstepError("limit_exceeded", `maxMatches: ${this.#maxMatches} matches are open already`);
    }
    const id = newMatchId();
    return this.#run(id, this.#folder && new MatchFiles(this.#folder, id), setup, onDemand);
  }

  #resume(files: MatchFiles, id: string): void {
    try {
      const { setup, onDemand, seats } = files.readSeats();
      this.#run(id, files, setup as Setup, onDemand, seats);
    } catch (cause) {
      if (cause instanceof AlreadyOver) return files.removeSeats();
      this.#report(
        new FixstepError("bad_file", `the match cannot be resumed: ${(cause as Error)?.message}`, { cause }),
        id,
      );
    }
  }

  #run(
    id: string,
    files: MatchFiles | undefined,
    setup: Setup | undefined,
    onDemand: boolean,
    seats?: Uint8Array,
  ): RunningMatch<Game> {
    const { createMatch, gameVersion = 0, recording = {}, onNotice } = this.#options;
    const definition = createMatch(setup);
    const onError = (error: unknown) => this.#report(error, id);
    const tell = (notice: Notice) => {
      try {
        onNotice?.(notice, match as HostedMatch<Game, Setup>);
      } catch (error) {
        onError(error);
      }
    };
    const onEnd = () => this.#matches.delete(match);
    const context = {
      id,
      setup,
      onDemand,
      gameVersion,
      idleTimeoutMs: this.#idleTimeoutMs,
      files,
      recording,
      onNotice: tell,
      onError,
      onEnd,
    };
    let match: RunningMatch<Game>;
    try {
      match = new RunningMatch(definition, context, seats);
    } catch (error) {
      files?.close();
      definition?.world?.dispose();
      throw error;
    }
    this.#matches.add(match);
    return match;
  }

  #route(peer: Peer, firstMessage: Uint8Array): void {
    if (this.#closing) return peer.cut();
    try {
      const match = this.#matchFor(firstMessage);
      if (match) return match.admit(peer, firstMessage, () => this.#updateSoon(match));
    } catch (error) {
      this.#report(error);
    }
    this.#doorman.refuse(peer, firstMessage);
  }

  #matchFor(firstMessage: Uint8Array): RunningMatch<Game> | undefined {
    const anySeat = this.#doorman.wantsOpenSeat(firstMessage);
    for (const match of this.#matches) {
      if (!(anySeat && match.suspended) && match.host.expects(firstMessage)) return match;
    }
    const mayOpen = anySeat && this.#options.openOnDemand && this.#matches.size < this.#maxMatches;
    return mayOpen ? this.#open(undefined, true) : undefined;
  }

  /** After the other messages that have arrived. */
  #updateSoon(match: RunningMatch<Game>): void {
    if (this.#active.size === 0) {
      setImmediate(() => {
        const active = [...this.#active];
        this.#active.clear();
        for (const each of active) each.update();
      });
    }
    this.#active.add(match);
  }

  #report(error: unknown, matchId?: string): void {
    if (this.#options.onError) this.#options.onError(error, matchId);
    else console.error(matchId === undefined ? "Server:" : `Match ${matchId}:`, error);
  }
}
