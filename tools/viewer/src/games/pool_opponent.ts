/** The computer at pool. Geometry proposes strokes, the engine plays each, and the rules say what it was worth. */

import type { ShotOutcome, World } from "fixstep";
import {
  distance,
  distanceToSegment,
  dot,
  fullTurn,
  heading,
  minus,
  plus,
  scaled,
  unit,
  type Point,
} from "../geometry";
import type { BodyId, Flick, Move } from "../protocol";
import { range } from "./game";
import { judge, targetsOf, watch, type Standing } from "./pool_rules";
import { cueBall, isFree, layOut, placesOf, stroke, table, type Places } from "./pool_table";
import { bestFlick, withShakyHand } from "./search";

const potsTried = 3;
const aimError = 0.016;
const worthOfAFoul = -50;

interface Pot {
  /** Where the cue ball starts, and where it must be as it meets the ball. */
  from: Point;
  ghost: Point;
  /** From 0 to 1. */
  ease: number;
}

function isClear(places: Places, from: Point, to: Point, ball: number): boolean {
  return places.every(
    (place, number) =>
      !place || number === cueBall || number === ball || distanceToSegment(place, from, to) > 2 * table.ballRadius,
  );
}

/** Easiest first. With ball in hand, each has the cue ball just behind the ghost. */
function potsOf(places: Places, aims: readonly Point[], standing: Standing, inHand = false): Pot[] {
  const pots = targetsOf(standing).flatMap((number) =>
    aims.flatMap((aim) => {
      const ball = places[number];
      if (!ball) return [];
      const line = unit(minus(aim, ball));
      const ghost = plus(ball, scaled(line, -2 * table.ballRadius));
      const from = inHand ? plus(ghost, scaled(line, -0.25)) : places[cueBall]!;
      const fullness = dot(unit(minus(ghost, from)), line);
      const shutOut = aim.x === 0 && Math.abs(line.y) < 0.5; // A side pocket takes no ball from along its rail.
      if (shutOut || fullness < 0.25 || (inHand && !isFree(places, cueBall, from))) return [];
      if (!isClear(places, ball, aim, number) || !isClear(places, from, ghost, number)) return [];
      return { from, ghost, ease: fullness ** 2 / ((1 + distance(from, ghost)) * (1 + distance(ball, aim))) };
    }),
  );
  return pots.sort((a, b) => b.ease - a.ease);
}

/** Puts the cue ball down first, if `mayPlace` and there is a pot to be had. */
export function* chooseMove(
  world: World,
  balls: BodyId[],
  standing: Standing,
  mayPlace: boolean,
): Generator<void, Move> {
  const { aims } = layOut();
  const places = placesOf(world, balls);
  const [gift] = mayPlace ? potsOf(places, aims, standing, true) : [];
  if (gift) return { kind: "place", to: gift.from };

  const toward = (point: Point): number => heading(minus(point, places[cueBall]!));
  const flickOf = (angle: number, power: number, height = 0.2): Flick => {
    return { kind: "flick", body: balls[cueBall], angle, power, spin: { side: 0, height, elevation: 0 } };
  };
  /** The game, then the turn, then the ease of the next shot, whoever has it. */
  const worthOf = ({ world: after, events }: ShotOutcome): number => {
    const next = judge(standing, watch({ potted: [] }, balls, events));
    if (next.winner !== undefined) return next.winner === standing.player ? 100 : -200;
    if (next.foul) return worthOfAFoul;
    const ease = potsOf(placesOf(after, balls), aims, next).at(0)?.ease ?? 0;
    return next.again ? 30 + 30 * ease : -30 * ease;
  };

  const pots = potsOf(places, aims, standing)
    .slice(0, potsTried)
    .flatMap(({ ghost }) =>
      [0.4, 0.55, 0.7].flatMap((power) => [0.35, 0, -0.45].map((height) => flickOf(toward(ghost), power, height))),
    );
  const safeties = targetsOf(standing).flatMap((number) =>
    [-0.03, 0, 0.03].map((off) => flickOf(toward(places[number]!) + off, 0.55)),
  );
  const escapes = range(48).map((i) => flickOf((fullTurn * i) / 48, 0.6));

  let best = yield* bestFlick(world, pots, stroke, worthOf);
  for (const [flicks, ifBelow] of [
    [safeties, 0],
    [escapes, worthOfAFoul + 1],
  ] as const) {
    if (best.worth >= ifBelow) break;
    const choice = yield* bestFlick(world, flicks, stroke, worthOf);
    if (choice.worth > best.worth) best = choice;
  }
  return withShakyHand(world, best.flick, aimError);
}
