import { proxy, wrap } from "comlink";
import type { Engine } from "../protocol";

/** The engine on a thread of its own. Closing it stops it at once, whatever it is doing. */
export function workerEngine(): Engine {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const remote = wrap<Engine>(worker);
  // A worker that fails to load or is stopped answers no call, and `open` is always the first.
  let failToOpen: (error: Error) => void;
  worker.addEventListener("error", () => failToOpen(new Error("The worker could not be started.")));
  return {
    open: (source, journal, report) =>
      new Promise((resolve, reject) => {
        failToOpen = reject;
        remote.open(source, journal, proxy(report)).then(resolve, reject);
      }),
    play: (ticks, detail) => remote.play(ticks, detail),
    seek: (tick, detail) => remote.seek(tick, detail),
    move: (move) => remote.move(move),
    aim: (flick) => remote.aim(flick),
    think: (report) => remote.think(proxy(report)),
    plot: (detail, report) => remote.plot(detail, proxy(report)),
    name: (body) => remote.name(body),
    models: (stamps) => remote.models(stamps),
    pick: (ray) => remote.pick(ray),
    journal: () => remote.journal(),
    record: (report) => remote.record(proxy(report)),
    close() {
      worker.terminate();
      failToOpen(new Error("The worker was stopped."));
      return Promise.resolve();
    },
  };
}
