// Node has no file locks, so a server holds its folder by a lease: a file of its own, whose time it keeps fresh.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { FixstepError } from "../error.js";

const leaseMs = 10_000;
const renewalMs = 1000;

/** A live process proves nothing: after a reboot, or in another container, the number may be another program's. */
function hasDied(owner: string): boolean {
  const [pid, host] = owner.split("\n");
  try {
    if (host === hostname()) process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Watches another server's lease until it is renewed or has run out. */
async function isRenewed(file: string): Promise<boolean> {
  const start = performance.now();
  try {
    const seen = fs.statSync(file).mtimeMs;
    for (; fs.statSync(file).mtimeMs === seen; await setTimeout(renewalMs / 10)) {
      // The second term serves when the clock has been set back.
      const age = Math.max(Date.now() - seen, performance.now() - start);
      if (age > leaseMs || hasDied(fs.readFileSync(file, "utf8"))) return false;
    }
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
    throw error;
  }
}

export class FolderLock {
  readonly #folder: string;
  readonly #name = `server-${randomUUID()}.lock`;
  readonly #renewing: NodeJS.Timeout;
  #renewedAt = Date.now();

  constructor(folder: string, onError: (error: unknown) => void) {
    this.#folder = folder;
    fs.writeFileSync(join(folder, this.#name), `${process.pid}\n${hostname()}\n`, { flag: "wx" });
    let failing = false;
    this.#renewing = setInterval(() => {
      try {
        this.#renew();
        failing = false;
      } catch (error) {
        if (!failing) onError(error);
        failing = true;
      }
    }, renewalMs);
  }

  /** Throws if another server runs. Each writes its own file first, so of two that start together one sees the other. */
  async acquire(): Promise<void> {
    for (const name of fs.readdirSync(this.#folder)) {
      if (name === this.#name || !/^server-.*\.lock$/.test(name)) continue;
      const file = join(this.#folder, name);
      if (await isRenewed(file)) throw new FixstepError("invalid_state", `folder: another server uses ${this.#folder}`);
      fs.rmSync(file, { force: true });
    }
  }

  /** Comes before each write. It throws if this process stood still for so long that another took the folder. */
  require(): void {
    if (Math.abs(Date.now() - this.#renewedAt) > 2 * renewalMs) this.#renew();
  }

  release(): void {
    clearInterval(this.#renewing);
    fs.rmSync(join(this.#folder, this.#name), { force: true });
  }

  #renew(): void {
    const now = new Date();
    try {
      fs.utimesSync(join(this.#folder, this.#name), now, now);
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "ENOENT") throw cause;
      this.#renewedAt = 0;
      throw new FixstepError("invalid_state", `folder: another server has taken ${this.#folder}, or it was removed`);
    }
    this.#renewedAt = now.getTime();
  }
}
