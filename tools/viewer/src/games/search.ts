/** What the computer players share: the engine plays each candidate on a copy, and the game says what it was worth. */

import type { Shot, ShotOutcome, World } from "fixstep";
import type { Flick } from "../protocol";

const flicksAtOnce = 3;

export interface Choice {
  flick: Flick;
  worth: number;
}

export function* bestFlick(
  world: World,
  flicks: Flick[],
  shot: (flick: Flick) => Shot,
  worthOf: (outcome: ShotOutcome) => number,
): Generator<void, Choice> {
  let choice = { flick: flicks[0], worth: -Infinity };
  for (let first = 0; first < flicks.length; first += flicksAtOnce) {
    const { best, scores } = world.searchShots(flicks.slice(first, first + flicksAtOnce).map(shot), worthOf);
    if (scores[best] > choice.worth) choice = { flick: flicks[first + best], worth: Number(scores[best]) };
    yield;
  }
  return choice;
}

/** A search is exact, so without an error of up to `radians` the computer would hardly ever miss. */
export function withShakyHand(world: World, flick: Flick, radians: number): Flick {
  const chance = Number(world.hash() % 2001n) / 1000 - 1;
  return { ...flick, angle: flick.angle + chance * radians };
}
