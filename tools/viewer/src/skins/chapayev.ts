import { reach, type Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { board } from "../games/chapayev";
import { range } from "../games/game";
import { centeredBox } from "../geometry";
import { drawRoundShadow, grain, noise } from "./materials";
import type { Skin } from "./skin";

const border = 0.55;
const squares = centeredBox(2 * board.half, 2 * board.half);
const frame = centeredBox(2 * (board.half + border), 2 * (board.half + border));

const woods = {
  white: { light: "#fffaea", dark: "#d9c397", edge: "#a68b58", groove: "#8a6a3055", ridge: "#fffc" },
  black: { light: "#54403b", dark: "#1a1110", edge: "#0a0606", groove: "#000a", ridge: "#ffffff24" },
};

function drawSquare(pen: Pen, file: number, rank: number): void {
  const dark = (file + rank) % 2 === 0;
  const shade = 5 * noise(8 * file + rank);
  pen.at().box(centeredBox(1, 1, { x: file - 3.5, y: rank - 3.5 }));
  pen.fill(dark ? `hsl(24 47% ${35 + shade}%)` : `hsl(36 78% ${73 + shade}%)`);
  pen.fill(grain(pen, 2.3 + shade / 9, dark ? 90 : 0)).stroke("#2a140833");
}

function drawChecker(pen: Pen, checker: Placed): void {
  const wood = woods[checker.name.startsWith("white") ? "white" : "black"];
  const radius = reach(checker);
  const [lit, shaded] = [
    { x: -0.6 * radius, y: 0.8 * radius },
    { x: 0.6 * radius, y: -0.8 * radius },
  ];
  pen.upright(checker.pose).circle(radius).fill(wood.edge);
  pen.circle(0.94 * radius).fill(
    pen.linear(lit, shaded, [
      [0, wood.light],
      [1, wood.dark],
    ]),
  );
  pen.circle(0.7 * radius).fill(
    pen.linear(shaded, lit, [
      [0, wood.light],
      [1, wood.dark],
    ]),
  );
  const width = (0.04 * radius) / pen.pixel;
  for (const ring of [0.7, 0.48, 0.26]) {
    pen.circle(ring * radius, { x: 0.02 * radius, y: -0.03 * radius }).stroke(wood.ridge, width);
    pen.circle(ring * radius).stroke(wood.groove, width);
  }
}

export const chapayevSkin: Skin = {
  extent: centeredBox(2 * frame.max.x + 0.1, 2 * frame.max.y + 0.1),

  drawScenery(pen) {
    pen.at().box(frame, 0.16).fillRaised("#4b2915", 0.7, "#000d").fill(grain(pen, 2.6));
    pen.within(() => void pen.stroke("#ffd9a826", 6).stroke("#0009", 2));
    pen.box(centeredBox(2 * board.half + 0.14, 2 * board.half + 0.14)).stroke("#d9b776aa", 1.2);
    for (const file of range(8)) for (const rank of range(8)) drawSquare(pen, file, rank);
    pen.box(squares).fill(
      pen.radial(
        6.5,
        [
          [0, "#ffffff14"],
          [0.5, "#0000"],
          [1, "#2a100055"],
        ],
        { x: -0.5, y: 0.5 },
      ),
    );
    const middle = board.half + 0.31;
    for (const i of range(8)) {
      for (const side of [-middle, middle]) {
        pen.at({ x: i - 3.5, y: side }).text(board.files[i], 0.21, "#e3c793bb", 500);
        pen.at({ x: side, y: i - 3.5 }).text(String(i + 1), 0.21, "#e3c793bb", 500);
      }
    }
  },

  drawBodies(pen, figures) {
    for (const figure of figures) drawRoundShadow(pen, figure.pose, reach(figure));
    for (const figure of figures) drawChecker(pen, figure);
  },
};
