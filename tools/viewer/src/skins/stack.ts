import { reach, type Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { yard } from "../games/stack";
import { boxAround, centeredBox } from "../geometry";
import { cloth, drawGloss, grain, noise } from "./materials";
import { drawLandscape } from "./side_view";
import type { Skin } from "./skin";

function drawTimber(pen: Pen, piece: Placed, wood: CanvasPattern): void {
  const isCrate = piece.name.startsWith("crate");
  const shade = noise(Number(piece.name.split(" ")[1]) || 0);
  const color = isCrate ? `hsl(${29 + 8 * shade} 62% ${54 + 9 * shade}%)` : `hsl(14 48% ${47 + 8 * shade}%)`;
  pen.at(piece.pose, piece.pose.angle);
  for (const outline of piece.outlines) pen.outline(outline).fill(color).fill(wood).stroke("#3b1f0e", 1.2);
  if (!isCrate) return;
  pen.box(centeredBox(0.7, 0.7)).fill("#4a240a38").stroke("#4a240a88");
  pen
    .line([
      { x: -0.33, y: -0.33 },
      { x: 0.33, y: 0.33 },
    ])
    .stroke("#4a240a88", 0.17 / pen.pixel)
    .stroke(color, 0.12 / pen.pixel);
}

export const stackSkin: Skin = {
  extent: { min: { x: -yard.halfWidth - 0.5, y: -2 }, max: { x: yard.halfWidth + 0.5, y: 14 } },
  closeUp: () => ({ min: { x: -13.5, y: -2 }, max: { x: 14.5, y: 14 } }),

  drawScenery(pen, statics) {
    drawLandscape(pen, { x: -6.5, y: 3.3 });
    for (const { name, pose, outlines } of statics) {
      for (const outline of outlines) {
        pen
          .at(pose)
          .outline(outline)
          .fill(name === "ground" ? "#2f2a33" : "#a7adb8")
          .fill(cloth(pen, 6));
        const { min, max } = boxAround(outline.points);
        if (name === "ground") pen.box({ min: { x: min.x, y: max.y - 0.22 }, max }).fill("#6f9a62");
      }
    }
  },

  drawBodies(pen, figures) {
    const [level, upright] = [grain(pen, 2.4), grain(pen, 2.4, 90)];
    for (const figure of figures) {
      if (figure.name.startsWith("cannonball")) {
        pen.at(figure.pose).circle(reach(figure)).fill("#6b7685").stroke("#11151b");
        drawGloss(pen, figure.pose, reach(figure));
      } else if (figure.type !== "static") {
        const { max } = boxAround(figure.outlines[0].points);
        drawTimber(pen, figure, max.y > 2 * max.x ? upright : level);
      }
    }
  },
};
