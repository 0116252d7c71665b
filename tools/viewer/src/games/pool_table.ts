/** A 7-foot table, with balls and pockets a fifth larger than life so that they show on a phone. */

import { makeTable, tablePreset, type BodyDef, type Shot, type World } from "fixstep";
import { distance, rotationOf, type Point } from "../geometry";
import type { BodyId, Flick } from "../protocol";
import { worldOf } from "./game";

/** In meters, from the middle of the table. */
export const table = { halfLength: 1, halfWidth: 0.5, ballRadius: 0.035 };
export const headSpot: Point = { x: -table.halfLength / 2, y: 0 };
export const footSpot: Point = { x: table.halfLength / 2, y: 0 };
export const cueBall = 0;
export const black = 8;
export const ballName = (number: number): string => (number === cueBall ? "cue ball" : `ball ${number}`);

const rackOrder = [1, 9, 2, 3, 8, 10, 11, 4, 12, 5, 6, 13, 7, 14, 15];
const fastestCue = 7;

export function layOut(): ReturnType<typeof makeTable> {
  const real = tablePreset("bar_pool");
  const piece = { ...real.piece, radius: table.ballRadius };
  return makeTable({
    ...real,
    length: 2 * table.halfLength,
    width: 2 * table.halfWidth,
    headLine: table.halfLength / 2,
    footSpot: table.halfLength / 2,
    piece,
    striker: piece,
    cornerPockets: { ...real.cornerPockets, mouth: 0.15, holeRadius: 0.075, shelf: 0.02 },
    sidePockets: { ...real.sidePockets, mouth: 0.155, holeRadius: 0.07 },
    ball: { ...real.ball, rollingFriction: 0.02, spinningFriction: 0.04 }, // A slow cloth keeps turns short.
  });
}

export function buildTable(): World {
  const { settings, bodies, striker, piece, rack } = layOut();
  const balls = rackOrder.map((number, place): BodyDef => {
    const askew = { x: 0.3 * Math.sin(5 * number), y: 0.3 * Math.cos(3 * number), z: Math.sin(7 * number) };
    const rounded = Object.values(rotationOf(askew, 1)).map((part) => Math.round(64 * part) / 64);
    const [x, y, z, w] = rounded; // Sines differ between browsers in their last bits.
    return { ...piece, name: ballName(number), position: rack[place], orientation: { x, y, z, w } };
  });
  return worldOf(settings, [...bodies, { ...striker, name: ballName(cueBall) }, ...balls]);
}

/** The first half of the pull covers the soft strokes, which need the finer hand. */
export function stroke({ body, angle, power, spin }: Flick): Shot {
  return { body, stroke: { speed: fastestCue * (0.25 * power + 0.75 * power ** 3), angle, ...spin } };
}

/** Where each ball lies, by number. One that is down has no place. */
export type Places = (Point | undefined)[];

export function placesOf(world: World, balls: BodyId[]): Places {
  return world.states(balls).map(({ enabled, position }) => (enabled ? position : undefined));
}

export function isFree(places: Places, number: number, at: Point): boolean {
  const { halfLength, halfWidth, ballRadius } = table;
  if (Math.abs(at.x) > halfLength - ballRadius || Math.abs(at.y) > halfWidth - ballRadius) return false;
  return places.every((place, other) => other === number || !place || distance(place, at) > 2.05 * ballRadius);
}
