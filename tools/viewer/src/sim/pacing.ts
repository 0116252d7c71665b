import type { Report } from "../protocol";

/** In milliseconds: how long the engine may work at a stretch. A worker keeps no page waiting. */
export const timeSlice = typeof document === "undefined" ? 100 : 25;

/** Calls `step` until it gives true. Between slices of time it reports, and lets the thread do other things. */
export async function inSlices(
  step: () => boolean,
  report: Report,
  label: string,
  fraction?: () => number,
): Promise<void> {
  for (let until = performance.now() + timeSlice; !step();) {
    if (performance.now() < until) continue;
    await report(label, fraction?.());
    await new Promise((resolve) => setTimeout(resolve));
    until = performance.now() + timeSlice;
  }
}
