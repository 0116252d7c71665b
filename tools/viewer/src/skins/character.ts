import { reach, type Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { room } from "../games/character";
import { boxAround, centeredBox, clamp } from "../geometry";
import { grain, noise } from "./materials";
import { drawLandscape } from "./side_view";
import type { Moment, Skin } from "./skin";

const brick = { width: 1.2, height: 0.6 };
const closeUpWidth = 15;
const isCoin = ({ name }: Placed): boolean => name.startsWith("coin");

/** The courses are laid out in the world, so that they run on from one block to the next. */
function drawMasonry(pen: Pen, { pose, outlines }: Placed): void {
  for (const outline of outlines) {
    const { min, max } = boxAround(outline.points);
    pen.at(pose).outline(outline).fill("#2b3040");
    pen.within(() => {
      pen.at();
      for (let row = Math.floor((pose.y + min.y) / brick.height); row * brick.height < pose.y + max.y; ++row) {
        for (let i = Math.floor((pose.x + min.x) / brick.width); (i - 1) * brick.width < pose.x + max.x; ++i) {
          const center = { x: (i + (row & 1) / 2) * brick.width, y: (row + 0.5) * brick.height };
          pen.box(centeredBox(brick.width - 0.05, brick.height - 0.05, center), 0.06);
          pen.fill(`hsl(224 14% ${38 + 8 * noise(41 * row + i)}%)`);
        }
      }
    });
  }
}

function drawBoard(pen: Pen, { pose, outlines }: Placed, color: string): void {
  for (const outline of outlines) pen.at(pose).outline(outline).fill(color).fill(grain(pen, 2.4)).stroke("#1b1420");
}

function drawHero(pen: Pen, { pose, from, to }: Placed, { tickRate }: Moment): void {
  const pace = clamp(((to.x - from.x) * tickRate) / 6, -1, 1);
  const stride = 0.16 * Math.abs(pace) * Math.sin(3.2 * pose.x);
  pen.at(pose);
  for (const side of [-1, 1])
    pen.box(centeredBox(0.3, 0.4, { x: side * (0.2 + stride), y: -0.55 }), 0.1).fill("#b84a35");
  pen.box(centeredBox(0.9, 1.25, { x: 0, y: 0.125 }), 0.32).fill("#ff8a6b");
  pen.box(centeredBox(0.6, 0.36, { x: 0.11 * pace, y: 0.34 }), 0.18).fill("#1b2030");
  for (const side of [-1, 1]) pen.circle(0.065, { x: 0.16 * pace + 0.13 * side, y: 0.34 }).fill("#d8fbff");
}

export const characterSkin: Skin = {
  extent: { min: { x: -room.halfWidth - 1.5, y: -1.5 }, max: { x: room.halfWidth + 1.5, y: room.height + 0.3 } },

  closeUp(figures) {
    const most = room.halfWidth + 1 - closeUpWidth / 2;
    const x = clamp(figures.find(({ name }) => name === "hero")?.pose.x ?? 0, -most, most);
    return centeredBox(closeUpWidth, room.height + 2, { x, y: room.height / 2 - 0.5 });
  },

  drawScenery(pen, statics) {
    drawLandscape(pen, { x: 2.5, y: 4.6 });
    for (const figure of statics) {
      if (figure.name.endsWith("ledge")) drawBoard(pen, figure, "#d39a5a");
      else if (!isCoin(figure)) drawMasonry(pen, figure);
    }
  },

  drawBodies(pen, figures, moment) {
    for (const figure of figures) {
      if (figure.name === "hero") drawHero(pen, figure, moment);
      if (figure.name === "lift") drawBoard(pen, figure, "#4fd1c5");
      if (!isCoin(figure)) continue;
      const radius = reach(figure);
      pen
        .at(figure.pose)
        .circle(2.4 * radius)
        .fill(
          pen.radial(2.4 * radius, [
            [0, "#f2b54466"],
            [1, "#f2b54400"],
          ]),
        );
      pen
        .circle(radius)
        .fill("#ffd267")
        .circle(0.62 * radius)
        .stroke("#b9821f", 1.5);
    }
  },
};
