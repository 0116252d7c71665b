/** What is drawn over the bodies, whatever the skin. */

import { reach, type Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { centeredBox, length, minus, origin, scaled, type Point } from "../geometry";
import type { AimLines, Correction, Picture } from "../protocol";

export const overlayColors = {
  contact: "#ff3b5c",
  sleep: "#5b7cfa",
  grid: "#3fe0f0",
  selected: "#f2b544",
  other: "#f08bd8",
  correction: "#d6249f",
};

export function drawCells(pen: Pen, cells: Picture["cells"]): void {
  for (const { min, max, parts } of cells) {
    pen.at(min).box({ min: origin, max: minus(max, min) });
    pen.context.globalAlpha = cells.length > 1 ? Math.min(0.1 * parts, 0.45) : 0.08;
    pen.fill(overlayColors.grid).context.globalAlpha = 1;
    pen.stroke(overlayColors.grid);
  }
}

export function drawContacts(pen: Pen, contacts: Picture["contacts"]): void {
  for (const { point, normal } of contacts) {
    pen
      .at(point)
      .line([origin, scaled(normal, 9 * pen.pixel)])
      .stroke(overlayColors.contact, 1.2);
    pen.circle(2.6 * pen.pixel).fill(overlayColors.contact);
  }
}

export function drawSleep(pen: Pen, figure: Placed): void {
  pen.at(figure.pose, figure.pose.angle);
  for (const outline of figure.outlines) {
    if (outline.kind === "chain") pen.outline(outline).stroke(overlayColors.sleep, 2);
    else pen.outline(outline).fill(`${overlayColors.sleep}b8`).stroke(overlayColors.sleep, 2);
  }
  const size = Math.min(reach(figure), 13 * pen.pixel);
  if (size > 8 * pen.pixel) pen.upright(figure.pose).text("z", size, "#fff");
}

export function drawEdge(pen: Pen, figure: Placed, color: string, width: number, dashes?: number[]): void {
  pen.at(figure.pose, figure.pose.angle);
  for (const outline of figure.outlines) pen.outline(outline).stroke(color, width, dashes);
}

/** A ghost where a body was shown, and a line to where it really was. It fades. */
export function drawCorrection(pen: Pen, { shown, actual, age }: Correction, radius: number): void {
  pen.at(shown).context.globalAlpha = 0.8 * (1 - age) ** 2;
  pen.circle(radius).stroke(overlayColors.correction, 1.5, [3, 3]);
  pen.line([origin, minus(actual, shown)]).stroke(overlayColors.correction, 2).context.globalAlpha = 1;
}

/** Where the other side has a particle. */
export function drawStray(pen: Pen, particle: Picture["particles"][number]): void {
  pen
    .at(particle)
    .circle(Math.max(particle.radius, 3 * pen.pixel))
    .stroke(overlayColors.other, 1.5);
}

/** Rings a thing, and names it on a tag that stays readable at any zoom. */
export function drawMark(pen: Pen, place: Point, size: number, label: string): void {
  const radius = Math.min(size, 200 * pen.pixel) + 9 * pen.pixel;
  pen.upright(place).circle(radius).stroke("#0008", 6).stroke(overlayColors.other, 3);
  pen.context.translate(0, radius + 16 * pen.pixel);
  const tag = centeredBox((7 * label.length + 16) * pen.pixel, 20 * pen.pixel);
  pen
    .box(tag, 5 * pen.pixel)
    .fill(overlayColors.other)
    .text(label, 12 * pen.pixel, "#1d0b0a", 600);
}

/** The predicted path: firm up to its first contact and dotted after, with the body's outline where it first hits. */
export function drawAim(pen: Pen, figure: Placed, { path, struck }: AimLines): void {
  if (path.length < 2) return;
  pen.at().line(struck).stroke("#0004", 4).stroke("#ffe08a", 1.6);
  const points: Point[] = path.map((point) => minus(point, figure.pose));
  // The line starts at the body's edge.
  const outside = points.find((point) => length(point) > reach(figure));
  for (let i = 0; outside && points[i] !== outside; ++i) points[i] = scaled(outside, reach(figure) / length(outside));
  const firstHit = path.findIndex((point, i) => point.hit && i > 0);
  const firmEnd = firstHit < 0 ? path.length - 1 : firstHit;
  pen
    .at(figure.pose)
    .line(points.slice(0, firmEnd + 1))
    .stroke("#0005", 4)
    .stroke("#fff", 1.6);
  pen.line(points.slice(firmEnd)).stroke("#0003", 4, [0, 7]).stroke("#fffc", 2.2, [0, 7]);
  pen.circle(reach(figure), points[firmEnd]).fill("#fff2").stroke("#fff", 1.6);
}

export function drawPower(pen: Pen, figure: Placed, power: number): void {
  const top = Math.PI / 2;
  const radius = reach(figure) + 7 * pen.pixel;
  pen.upright(figure.pose).circle(radius).stroke("#0005", 5).context.beginPath();
  pen.context.arc(0, 0, radius, top, top - 2 * Math.PI * power, true);
  pen.stroke(overlayColors.selected, 3);
}

/** A drag that aims. Letting go within `radius` of where it began shoots nothing. */
export interface Pull {
  from: Point;
  /** In CSS pixels. */
  radius: number;
}

export function drawPull(pen: Pen, { from, radius }: Pull, armed: boolean): void {
  pen.upright(from).circle(radius * pen.pixel);
  pen.fill(armed ? "#0000" : "#0009").stroke(armed ? "#fff5" : "#fff", 1.2, [3, 4]);
  pen.context.translate(0, (radius + 20) * pen.pixel);
  pen.text("cancel", 11 * pen.pixel, armed ? "#fffa" : "#fff", 600);
}

export function drawFlickable(pen: Pen, figure: Placed): void {
  pen
    .at(figure.pose)
    .circle(reach(figure) + 4 * pen.pixel)
    .stroke(`${overlayColors.selected}cc`, 1.5, [3, 4]);
}
