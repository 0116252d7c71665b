/** Eight-ball without called pockets. The game and the computer player share it. */

import type { WorldEvent } from "fixstep";
import type { BodyId } from "../protocol";
import { black, cueBall } from "./pool_table";

export const groups = { solids: [1, 2, 3, 4, 5, 6, 7], stripes: [9, 10, 11, 12, 13, 14, 15] };
export type Group = keyof typeof groups;

/** What a referee saw of a shot. */
export interface Facts {
  firstHit?: number;
  /** In the order in which they dropped. */
  potted: number[];
}

export interface Standing {
  player: number;
  breaking: boolean;
  /** Each player's, once a ball has gone down without a foul. */
  groups?: Group[];
  /** The object balls that are down. */
  down: number[];
  winner?: number;
  /** These tell of the last shot. */
  foul?: string;
  again?: boolean;
  news?: string;
}

export function watch(facts: Facts, balls: BodyId[], events: WorldEvent[]): Facts {
  for (const event of events) {
    if (event.type === "pocketed") facts.potted.push(balls.indexOf(event.b.body));
    // The table is older than the cue ball, and that than the other balls, so the cue ball is `a` only when it hits one.
    if (event.type === "contact_begin" && event.a.body === balls[cueBall])
      facts.firstHit ??= balls.indexOf(event.b.body);
  }
  return facts;
}

/** The balls that the player may hit first. */
export function targetsOf({ groups: taken, player, down }: Standing): number[] {
  const own = taken ? groups[taken[player]] : [...groups.solids, ...groups.stripes];
  const left = own.filter((number) => !down.includes(number));
  return left.length > 0 ? left : [black];
}

function foulOf(before: Standing, { firstHit, potted }: Facts): string | undefined {
  if (potted.includes(cueBall)) return "Scratch";
  if (firstHit === undefined) return "No ball hit";
  return before.breaking || targetsOf(before).includes(firstHit) ? undefined : "Wrong ball first";
}

export function judge(before: Standing, facts: Facts): Standing {
  const { player } = before;
  const foul = foulOf(before, facts);
  const colors = facts.potted.filter((number) => number !== cueBall && number !== black);
  const after: Standing = { player, breaking: false, groups: before.groups, down: [...before.down, ...colors], foul };
  if (facts.potted.includes(black)) {
    const early = !targetsOf(before).includes(black);
    if (before.breaking) after.news = "The black dropped on the break, and is back on its spot.";
    else if (early) return { ...after, winner: 1 - player, news: "The black went down too early." };
    else if (foul) return { ...after, winner: 1 - player, news: "The black went down on a foul." };
    else return { ...after, winner: player, news: "The black is down." };
  }
  if (!foul && !after.groups && colors.length > 0) {
    after.groups = colors[0] < black === (player === 0) ? ["solids", "stripes"] : ["stripes", "solids"];
  }
  const own = after.groups ? groups[after.groups[player]] : [];
  const again = !foul && colors.some((number) => own.includes(number));
  return { ...after, again, player: again ? player : 1 - player };
}
