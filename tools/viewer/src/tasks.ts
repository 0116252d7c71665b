import type { Report } from "./protocol";

export interface Progress {
  label: string;
  /** Absent if the length of the work is not known. */
  fraction?: number;
}

/** Runs tasks one at a time, and keeps the progress of the one that is running. */
export class Tasks {
  pending = 0;
  progress?: Progress;
  private queue: Promise<unknown> = Promise.resolve();
  private controller = new AbortController();

  constructor(
    private readonly changed: () => void,
    private readonly failed: (error: unknown) => void,
  ) {}

  /** Gives undefined if the task fails or is cancelled. A task that never reports cannot be cancelled. */
  run<T>(task: (report: Report, signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    const { signal } = this.controller;
    const report: Report = (label, fraction) => {
      if (signal.aborted) throw new Error("Cancelled.");
      this.progress = label ? { label, fraction } : undefined;
      this.changed();
    };
    this.pending += 1;
    this.changed();
    const result = this.queue
      .then(() => task(report, signal))
      .catch((error: unknown) => void (signal.aborted || this.failed(error)))
      .finally(() => {
        this.pending -= 1;
        this.progress = undefined;
        this.changed();
      });
    this.queue = result;
    return result;
  }

  /** Those that are waiting too. */
  cancel(): void {
    this.controller.abort();
    this.controller = new AbortController();
  }
}
