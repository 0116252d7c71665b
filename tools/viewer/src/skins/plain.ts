/** The look of any world that is not a demo's. */

import type { Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { minus, origin, plus, type Box, type Point } from "../geometry";
import type { Picture } from "../protocol";
import type { Skin } from "./skin";

export const plainColors = { static: "#7d8894", kinematic: "#b79cf2", dynamic: "#6cc7c0", sensor: "#e3cf6b" };

export function drawPlain(pen: Pen, figure: Placed): void {
  pen.at(figure.pose, figure.pose.angle);
  for (const outline of figure.outlines) {
    const { kind, points, radius, sensor } = outline;
    const color = plainColors[sensor ? "sensor" : figure.type];
    pen.outline(outline);
    if (kind === "chain") pen.stroke(color, 2.5);
    else if (sensor) pen.fill(`${color}14`).stroke(color, 1.2, [4, 4]);
    else if (kind === "circle" && radius < 3 * pen.pixel)
      pen.circle(Math.max(radius, pen.pixel), points[0]).fill(color);
    else pen.fill(`${color}48`).stroke(color, 1.4);
    const showsTurn = kind === "circle" && figure.type !== "static" && radius > 6 * pen.pixel;
    if (showsTurn) pen.line([points[0], plus(points[0], { x: radius, y: 0 })]).stroke(color, 1.2);
  }
}

export function drawBounds(pen: Pen, { min, max }: Box): void {
  pen
    .at(min)
    .box({ min: origin, max: minus(max, min) })
    .fill("#ffffff05")
    .stroke("#4a555f");
}

/** `ends` holds two points for each. */
export function drawSegments(pen: Pen, ends: Point[], kind: "joint" | "link"): void {
  for (let i = 0; i < ends.length; i += 2) {
    const span = minus(ends[i + 1], ends[i]);
    pen
      .at(ends[i])
      .line([origin, span])
      .stroke(kind === "joint" ? "#e9e6df" : "#d99a6c", 1.2);
    if (kind === "link") continue;
    for (const end of [origin, span]) pen.circle(2.5 * pen.pixel, end).fill("#e9e6df");
  }
}

export function drawParticles(pen: Pen, particles: Picture["particles"]): void {
  for (const particle of particles) {
    pen
      .at(particle)
      .circle(Math.max(particle.radius, 1.5 * pen.pixel))
      .fill(particle.pinned ? "#e9e6df" : "#eeb080");
  }
}

export const plain: Skin = {
  drawBodies(pen, figures) {
    for (const figure of figures) drawPlain(pen, figure);
  },
};
