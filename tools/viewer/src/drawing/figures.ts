/** Where a picture's figures are, and which one is under the pointer. */

import {
  between,
  boxAround,
  centeredBox,
  distance,
  distanceToSegment,
  fullTurn,
  insideConvex,
  length,
  minus,
  toLocal,
  toWorld,
  type Box,
  type Point,
  type Pose,
} from "../geometry";
import type { Figure, Outline, Picture } from "../protocol";

/** A figure as it is drawn just now. */
export interface Placed extends Figure {
  pose: Pose;
}

export function placed(figure: Figure, fraction: number): Placed {
  const { id, name, type, asleep, from, to, outlines, rolling } = figure;
  const turn = to.angle - from.angle;
  const shortTurn = turn - fullTurn * Math.round(turn / fullTurn);
  const { x, y } = between(from, to, fraction);
  // Spelled out, since spreading is slow enough to show in a large world.
  const pose = { x, y, angle: from.angle + shortTurn * fraction };
  return { id, name, type, asleep, from, to, outlines, rolling, pose };
}

/** The radius of a circle about the body's origin that holds it. */
export function reach(figure: Figure): number {
  let most = 0;
  for (const { points, radius } of figure.outlines) {
    for (const point of points) most = Math.max(most, length(point) + radius);
  }
  return most;
}

function distanceToOutline(point: Point, { kind, points, radius }: Outline): number {
  if (kind === "circle") return Math.max(0, distance(point, points[0]) - radius);
  if (kind === "polygon" && insideConvex(point, points)) return 0;
  let least = Infinity;
  for (let i = kind === "polygon" ? 0 : 1; i < points.length; ++i) {
    least = Math.min(least, distanceToSegment(point, points.at(i - 1)!, points[i]));
  }
  return Math.max(0, least - radius);
}

/** The nearest figure within `slack` of the point. Of those that hold the point, the smallest. */
export function figureAt(figures: Figure[], point: Point, slack: number): Figure | undefined {
  let best: { figure: Figure; gap: number } | undefined;
  for (const figure of figures) {
    const local = toLocal(point, figure.to);
    const gap = Math.min(...figure.outlines.map((outline) => distanceToOutline(local, outline)));
    if (gap > slack) continue;
    if (!best || gap < best.gap || (gap === best.gap && reach(figure) < reach(best.figure))) best = { figure, gap };
  }
  return best?.figure;
}

/** All that the picture shows, with some room around it. */
export function extentOf({ figures, particles, bounds }: Picture): Box {
  const corners = (center: Point, radius: number): Point[] => {
    const { min, max } = centeredBox(2 * radius, 2 * radius, center);
    return [min, max];
  };
  const points = [
    ...figures.flatMap(({ outlines, to }) =>
      outlines.flatMap(({ points, radius }) => points.flatMap((point) => corners(toWorld(point, to), radius))),
    ),
    ...particles.flatMap((particle) => corners(particle, particle.radius)),
  ];
  if (points.length === 0) return bounds ?? centeredBox(10, 10);
  let box = boxAround(points);
  // Bounds far beyond the bodies are only a safety net.
  if (bounds && distance(bounds.min, bounds.max) < 4 * distance(box.min, box.max)) {
    box = boxAround([box.min, box.max, bounds.min, bounds.max]);
  }
  const size = minus(box.max, box.min);
  const room = 0.1 * Math.max(size.x, size.y) || 1;
  return centeredBox(size.x + room, size.y + room, between(box.min, box.max, 0.5));
}
