// The files of a server's matches. ID.replay is a match's recording, and ID.seats exists until the match has ended.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { FixstepError } from "../error.js";
import { fromJson, toJson } from "../json.js";
import { FolderLock } from "./folder-lock.js";

/** What a match needs to go on, besides its replay. It holds the tokens. */
export interface SavedMatch {
  setup: unknown;
  onDemand: boolean;
  seats: Uint8Array;
}

const version = 1;
const secret = 0o600;

export const newMatchId = () => `${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}-${randomUUID().slice(0, 8)}`;

export class Folder {
  readonly path: string;
  /** Two servers would write the same matches. */
  readonly lock: FolderLock;

  constructor(path: string, onError: (error: unknown) => void) {
    fs.mkdirSync(path, { recursive: true, mode: 0o700 });
    this.path = fs.realpathSync(path);
    this.lock = new FolderLock(this.path, onError);
  }

  /** Oldest first. */
  unfinished(): string[] {
    return fs
      .readdirSync(this.path)
      .filter((name) => name.endsWith(".seats"))
      .map((name) => name.slice(0, -".seats".length))
      .sort();
  }
}

/** Each write reaches the system before it returns, so it outlives the process. */
export class MatchFiles {
  readonly replayPath: string;
  readonly #seatsPath: string;
  readonly #lock: FolderLock;
  #replay: number | undefined;

  constructor(folder: Folder, id: string) {
    this.replayPath = join(folder.path, `${id}.replay`);
    this.#seatsPath = join(folder.path, `${id}.seats`);
    this.#lock = folder.lock;
  }

  readSeats(): SavedMatch {
    const saved = fromJson<(SavedMatch & { version: number }) | null>(fs.readFileSync(this.#seatsPath, "utf8"));
    if (saved?.version === version && saved.seats instanceof Uint8Array && typeof saved.onDemand === "boolean")
      return saved;
    throw new FixstepError("bad_file", `${this.#seatsPath} is not a file of seats that this version can read`);
  }

  writeSeats(saved: SavedMatch): void {
    this.#lock.require();
    const draft = `${this.#seatsPath}.new`;
    fs.rmSync(draft, { force: true });
    fs.writeFileSync(draft, toJson({ version, ...saved }), { mode: secret, flag: "wx" });
    fs.renameSync(draft, this.#seatsPath);
  }

  removeSeats(): void {
    this.#lock.require();
    fs.rmSync(this.#seatsPath, { force: true });
  }

  readReplay(): Uint8Array {
    return fs.readFileSync(this.replayPath);
  }

  /** `keepBytes` goes on with a replay from that length. */
  openReplay(keepBytes?: number): void {
    this.#lock.require();
    if (keepBytes !== undefined) fs.truncateSync(this.replayPath, keepBytes);
    this.#replay = fs.openSync(this.replayPath, keepBytes === undefined ? "ax" : "a", secret);
  }

  append(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.#lock.require();
    fs.writeFileSync(this.#replay as number, bytes);
  }

  close(): void {
    if (this.#replay !== undefined) fs.closeSync(this.#replay);
    this.#replay = undefined;
  }
}
