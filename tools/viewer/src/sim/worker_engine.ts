import { wrap } from "comlink";
import type { Engine } from "../protocol";

/** The engine on a thread of its own. */
export function workerEngine(): Engine {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const remote = wrap<Engine>(worker);
  // A worker that fails to load answers no call, and `open` is always the first.
  const failure = new Promise<never>((_, reject) => {
    worker.addEventListener("error", () => reject(new Error("The worker could not be started.")));
  });
  return {
    open: (source, journal) => Promise.race([remote.open(source, journal), failure]),
    play: (ticks, detail) => remote.play(ticks, detail),
    seek: (tick, detail) => remote.seek(tick, detail),
    move: (move) => remote.move(move),
    aim: (body, velocity) => remote.aim(body, velocity),
    find: (name) => remote.find(name),
    journal: () => remote.journal(),
    record: () => remote.record(),
    close: () => Promise.resolve(worker.terminate()),
  };
}
