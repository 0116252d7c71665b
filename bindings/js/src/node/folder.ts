// The files of a server's matches. ID.replay is a match's recording, and ID.seats exists until the match has ended.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { FixstepError } from "../error.js";
import { fromJson, toJson } from "../json.js";

/** What a match needs to go on, besides its replay. It holds the tokens. */
export interface SavedMatch {
  setup: unknown;
  onDemand: boolean;
  seats: Uint8Array;
}

const version = 1;
const secret = 0o600;
const lockFreshMs = 10_000;
const lockedHere = new Set<string>();

export const newMatchId = () => `${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}-${randomUUID().slice(0, 8)}`;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Held by one server at a time, since two would write the same matches. */
export class Folder {
  readonly path: string;
  readonly #lock: string;
  readonly #refreshing: NodeJS.Timeout;

  constructor(path: string, onError: (error: unknown) => void) {
    fs.mkdirSync(path, { recursive: true, mode: 0o700 });
    this.path = fs.realpathSync(path);
    this.#lock = join(this.path, "server.lock");
    // A number alone does not do: after a reboot it may be another program's.
    const fresh = Date.now() - (fs.statSync(this.#lock, { throwIfNoEntry: false })?.mtimeMs ?? 0) < lockFreshMs;
    const owner = fresh ? Number(fs.readFileSync(this.#lock, "utf8")) : 0;
    if (lockedHere.has(this.path) || (owner > 0 && owner !== process.pid && isAlive(owner))) {
      throw new FixstepError("invalid_state", `folder: another server uses ${path}`);
    }
    fs.writeFileSync(this.#lock, `${process.pid}\n`);
    lockedHere.add(this.path);
    const refresh = () => fs.utimes(this.#lock, new Date(), new Date(), (error) => error && onError(error));
    this.#refreshing = setInterval(refresh, lockFreshMs / 4);
  }

  /** Oldest first. */
  unfinished(): string[] {
    return fs
      .readdirSync(this.path)
      .filter((name) => name.endsWith(".seats"))
      .map((name) => name.slice(0, -".seats".length))
      .sort();
  }

  release(): void {
    clearInterval(this.#refreshing);
    lockedHere.delete(this.path);
    fs.rmSync(this.#lock, { force: true });
  }
}

/** Each write reaches the system before it returns, so it outlives the process. */
export class MatchFiles {
  readonly replayPath: string;
  readonly #seatsPath: string;
  #replay: number | undefined;

  constructor(folder: Folder, id: string) {
    this.replayPath = join(folder.path, `${id}.replay`);
    this.#seatsPath = join(folder.path, `${id}.seats`);
  }

  readSeats(): SavedMatch {
    const saved = fromJson<(SavedMatch & { version: number }) | null>(fs.readFileSync(this.#seatsPath, "utf8"));
    if (saved?.version === version && saved.seats instanceof Uint8Array && typeof saved.onDemand === "boolean")
      return saved;
    throw new FixstepError("bad_file", `${this.#seatsPath} is not a file of seats that this version can read`);
  }

  writeSeats(saved: SavedMatch): void {
    const draft = `${this.#seatsPath}.new`;
    fs.rmSync(draft, { force: true });
    fs.writeFileSync(draft, toJson({ version, ...saved }), { mode: secret, flag: "wx" });
    fs.renameSync(draft, this.#seatsPath);
  }

  removeSeats(): void {
    fs.rmSync(this.#seatsPath, { force: true });
  }

  readReplay(): Uint8Array {
    return fs.readFileSync(this.replayPath);
  }

  /** `keepBytes` goes on with a replay from that length. */
  openReplay(keepBytes?: number): void {
    if (keepBytes !== undefined) fs.truncateSync(this.replayPath, keepBytes);
    this.#replay = fs.openSync(this.replayPath, keepBytes === undefined ? "ax" : "a", secret);
  }

  append(bytes: Uint8Array): void {
    if (bytes.length > 0) fs.writeFileSync(this.#replay as number, bytes);
  }

  close(): void {
    if (this.#replay !== undefined) fs.closeSync(this.#replay);
    this.#replay = undefined;
  }
}
