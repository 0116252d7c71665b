import { reach, type Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { range } from "../games/game";
import { malletName, rink, teams } from "../games/hockey";
import { centeredBox } from "../geometry";
import { drawGloss, drawRoundShadow } from "./materials";
import type { Skin } from "./skin";

const cabinet = centeredBox(2 * rink.halfLength + 2.4, 2 * rink.halfWidth + 1.1);

function drawMarkings(pen: Pen): void {
  const paint = 0.07 / pen.pixel;
  const across = (x: number): Pen => pen.line([-1, 1].map((end) => ({ x, y: end * rink.halfWidth })));
  for (const x of range(31))
    for (const y of range(17)) pen.circle(0.022, { x: x / 2 - 7.5, y: y / 2 - 4 }).fill("#50658044");
  across(0).stroke("#8fa3bd", paint);
  pen.circle(1.4).fill("#eaf1f8").stroke("#8fa3bd", paint).circle(0.12).fill("#8fa3bd");
  for (const { side, color } of teams) {
    across(2.9 * side).stroke(`${color}90`, paint);
    pen
      .circle(2.4, { x: side * rink.halfLength, y: 0 })
      .fill(`${color}22`)
      .stroke(color, paint);
    pen.box(centeredBox(1, 2 * rink.halfGoal, { x: side * (rink.halfLength + 0.5), y: 0 })).fill("#090c11");
    pen.box(centeredBox(0.1, 2 * rink.halfGoal, { x: side * rink.halfLength, y: 0 })).fill(color);
  }
}

function drawPiece(pen: Pen, piece: Placed): void {
  const radius = reach(piece);
  const team = teams.find((_, seat) => piece.name === malletName(seat));
  pen
    .at(piece.pose)
    .circle(radius)
    .fill(team?.color ?? "#1d2430")
    .stroke("#0006");
  if (!team) return void pen.circle(0.66 * radius).stroke("#ffd267", 0.07 / pen.pixel);
  pen
    .circle(0.78 * radius)
    .fill("#0003")
    .circle(0.46 * radius)
    .fill(team.color);
  drawGloss(pen, piece.pose, 0.46 * radius);
}

export const hockeySkin: Skin = {
  extent: cabinet,
  mayTurn: true,

  drawScenery(pen, statics) {
    const rim = statics.find(({ name }) => name === "rim")?.outlines[0].points ?? [];
    pen.at().box(cabinet, 1.5).fillRaised("#232b38", 1, "#000d").stroke("#465266", 2);
    pen
      .polygon(rim)
      .stroke("#9fb0c6", 0.24 / pen.pixel)
      .fill(
        pen.radial(10, [
          [0, "#f2f7fc"],
          [1, "#c5d4e6"],
        ]),
      );
    pen.within(() => drawMarkings(pen));
  },

  drawBodies(pen, figures) {
    const pieces = figures.filter(({ type }) => type === "dynamic");
    for (const piece of pieces) drawRoundShadow(pen, piece.pose, reach(piece));
    for (const piece of pieces) drawPiece(pen, piece);
  },
};
