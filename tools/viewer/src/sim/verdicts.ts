/** What the page says about hashes, and what it marks on the timeline. */

import { formatHash } from "fixstep";
import type { Difference, Mark, Overview, Rows, Verdict } from "../protocol";
import type { Timeline } from "./timeline";

/** A recording is green only once all of it has been checked. */
function verdictOn({ desync, damage, expectedHash, reachedTick, script }: Timeline, kind: Overview["kind"]): Verdict {
  if (desync) return { text: `Out of sync from tick ${desync.tick}`, tone: "bad" };
  if (damage) return { text: `The keyframe of tick ${damage.tick} is damaged`, tone: "bad" };
  if (kind !== "replay") {
    if (expectedHash === undefined) return { text: "Recording each tick", tone: "neutral" };
    return { text: "Matches the first time through", tone: "good" };
  }
  if (expectedHash === undefined) return { text: "Not checked", tone: "neutral" };
  const sofar = `Matches up to tick ${reachedTick}`;
  if (script.cutShort) return { text: `Cut short after tick ${script.lastTick}. ${sofar}`, tone: "warning" };
  if (reachedTick < script.lastTick) return { text: `${sofar} of ${script.lastTick}`, tone: "neutral" };
  return { text: "Matches the recording", tone: "good" };
}

/** With two replays, each line says which it is about. */
const tagOf = (timelines: Timeline[], place: number): string => (timelines.length > 1 ? `${"AB"[place]}: ` : "");

export function verdictsOn(timelines: Timeline[], { kind, differences }: Overview): Verdict[] {
  const between = differences.map(({ title, found }): Verdict => ({ text: title, tone: found ? "bad" : "neutral" }));
  if (kind === "snapshot")
    return between.length > 0 ? between : [{ text: "A snapshot, with no recording", tone: "neutral" }];
  const own = timelines.map((timeline, place): Verdict => {
    const { text, tone } = verdictOn(timeline, kind);
    const tag = tagOf(timelines, place) || (differences.length > 0 ? "The replay: " : "");
    // That the host agrees with itself is no good news beside a player who does not.
    return { text: tag + text, tone: tone === "good" && differences.some(({ found }) => found) ? "neutral" : tone };
  });
  return [...between, ...own];
}

export function hashRows(timelines: Timeline[], shownTick: number, { kind }: Overview): Rows {
  return timelines.flatMap(({ tick, expectedHash, desync, damage, world }, place) => {
    const tag = tagOf(timelines, place);
    const rows: Rows = [];
    if (tick !== shownTick) {
      rows.push([`${tag}recorded`, "has no such tick"]);
    } else if (expectedHash !== undefined && (kind === "replay" || desync)) {
      rows.push([`${tag}recorded`, formatHash(expectedHash)]);
      const shown = world.hash() === expectedHash ? "the recorded state" : "a simulation, not the recorded state";
      if (desync) rows.push([`${tag}shown`, shown]);
    }
    for (const fault of [damage, desync]) if (fault) rows.push([`${tag}at ${fault.tick}`, fault.reason]);
    return rows;
  });
}

export function marksOn(timelines: Timeline[], differences: Difference[]): Mark[] {
  const [{ script, reachedTick }] = timelines;
  const turns = [...(script.turns ?? [])].filter(([tick]) => tick < reachedTick).sort(([a], [b]) => a - b);
  return [
    ...turns.map(([tick, side], i): Mark => ({ tick, side, kind: "turn", label: `Turn ${i + 1}` })),
    ...differences.flatMap(({ tick, title, found }, difference): Mark[] =>
      found ? [{ tick, difference, kind: "difference", label: title }] : [],
    ),
    ...timelines.flatMap(({ desync, damage }, place) =>
      Object.entries({ "First bad tick": desync, "Damaged keyframe": damage }).flatMap(([what, fault]): Mark[] =>
        fault ? [{ tick: fault.tick, kind: "bad", label: `${tagOf(timelines, place)}${what}: ${fault.tick}` }] : [],
      ),
    ),
  ];
}
