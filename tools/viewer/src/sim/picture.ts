/** Turns the engine's drawing, which is in the world's coordinates, into bodies that the page can move between ticks. */

import { bodyTypes, figureFlags, figureKinds, type Body, type BodyState, type Drawing, type World } from "fixstep";
import { reach } from "../drawing/figures";
import { distance, length, toLocal, type Point, type Pose } from "../geometry";
import type { Figure, Picture } from "../protocol";
import { solidsOf } from "./solids";

export type States = Map<Body, BodyState>;

export interface PictureOptions {
  contacts: boolean;
  grid: boolean;
  names: boolean;
}

export function statesOf(world: World): States {
  const bodies = world.bodies();
  const states: States = new Map();
  world.states(bodies).forEach((state, i) => states.set(bodies[i], state));
  return states;
}

const poseOf = ({ position, angle }: BodyState): Pose => ({ x: position.x, y: position.y, angle });

function pointsOf({ points, firstPoint, pointCount }: Drawing, place: number): Point[] {
  const found: Point[] = [];
  for (let n = firstPoint[place]; found.length < pointCount[place]; ++n)
    found.push({ x: points[2 * n], y: points[2 * n + 1] });
  return found;
}

/** A body that went much farther than its speed explains was put there, and should not be seen to glide. */
function glided(figure: Figure, before: BodyState, now: BodyState, tickRate: number): boolean {
  const explained = (length(before.velocity) + length(now.velocity)) / tickRate + 2 * reach(figure);
  return before.enabled && distance(before.position, now.position) <= explained;
}

export function pictureOf(world: World, earlier: States | undefined, options: PictureOptions): Picture {
  const drawing = world.draw({ contacts: options.contacts, grid: options.grid });
  const states = statesOf(world);
  const solids = solidsOf(world, states, earlier, options.names);
  const picture: Picture = { figures: [], solids, joints: [], links: [], particles: [], contacts: [], cells: [] };

  /** A body's shapes come one after another. */
  const figureAt = (place: number): Figure => {
    const id = drawing.body[place] as Body;
    if (picture.figures.at(-1)?.id !== id) {
      const state = states.get(id)!;
      const [name, type, pose] = [options.names ? world.name(id) : "", bodyTypes[drawing.type[place]], poseOf(state)];
      picture.figures.push({
        id,
        name,
        type,
        asleep: state.asleep && type !== "static",
        from: pose,
        to: pose,
        outlines: [],
      });
    }
    return picture.figures.at(-1)!;
  };

  for (let place = 0; place < drawing.count; ++place) {
    const kind = figureKinds[drawing.kind[place]];
    const points = pointsOf(drawing, place);
    if (kind === "circle" || kind === "capsule" || kind === "polygon" || kind === "chain") {
      const { outlines, to } = figureAt(place);
      const sensor = (drawing.flags[place] & figureFlags.sensor) !== 0;
      outlines.push({ kind, sensor, radius: drawing.radius[place], points: points.map((point) => toLocal(point, to)) });
    } else {
      addOther(picture, kind, points, drawing.radius[place], drawing.type[place]);
    }
  }

  const { tickRate } = world.settings();
  for (const figure of picture.figures) {
    const before = earlier?.get(figure.id);
    const now = states.get(figure.id)!;
    if (before && glided(figure, before, now, tickRate)) figure.from = poseOf(before);
    if (!options.names || !figure.name.includes("ball")) continue;
    const turn = { x: now.roll.x / tickRate, y: now.roll.y / tickRate, z: now.angularVelocity / tickRate };
    figure.rolling = { orientation: now.orientation, turn };
  }
  return picture;
}

function addOther(
  picture: Picture,
  kind: (typeof figureKinds)[number],
  [a, b]: Point[],
  radius: number,
  type: number,
): void {
  if (kind === "bounds") picture.bounds = { min: a, max: b };
  else if (kind === "joint") picture.joints.push(a, b);
  else if (kind === "link") picture.links.push(a, b);
  else if (kind === "particle") picture.particles.push({ ...a, radius, pinned: bodyTypes[type] === "static" });
  else if (kind === "contact") picture.contacts.push({ point: a, normal: b });
  else if (kind === "cell") picture.cells.push({ min: a, max: b, parts: type });
}
