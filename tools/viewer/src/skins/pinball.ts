import { reach, type Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { range } from "../games/game";
import { cabinet, targetNames, targetSpots } from "../games/pinball_table";
import { centeredBox, origin, type Point } from "../geometry";
import { drawGloss, drawRoundShadow, noise } from "./materials";
import type { Skin } from "./skin";

const neon = { pink: "#ff5fa8", cyan: "#4fe3f0", gold: "#ffd267", violet: "#9d7bff", steel: "#c3ccd9" };
const shell = {
  min: { x: cabinet.left - 0.7, y: cabinet.bottom - 0.4 },
  max: { x: cabinet.right + 0.7, y: cabinet.top + 0.7 },
};

/** A line that glows. The width is in the world's units. */
function glow(pen: Pen, color: string, width: number): void {
  const pixels = width / pen.pixel;
  pen
    .stroke(`${color}18`, 5 * pixels)
    .stroke(`${color}38`, 2.6 * pixels)
    .stroke(color, pixels);
}

function halo(pen: Pen, radius: number, color: string): void {
  pen.circle(radius).fill(
    pen.radial(radius, [
      [0, `${color}aa`],
      [1, `${color}00`],
    ]),
  );
}

/** A night sky with a ringed planet, painted on the playfield. */
function drawArt(pen: Pen): void {
  for (const i of range(110)) {
    const star = { x: cabinet.left + 19.5 * noise(i + 3), y: 29 * noise(i + 300) };
    pen
      .at(star)
      .circle(0.03 + 0.05 * noise(i + 700))
      .fill("#ffffff70");
  }
  halo(pen.at({ x: 0.5, y: 19.3 }), 9, "#4a2a9a");
  halo(pen.at({ x: 0, y: 11 }), 5.5, "#8a2a70");
  pen.circle(2.1).fill(
    pen.linear({ x: -1.5, y: 2 }, { x: 1.5, y: -2 }, [
      [0, "#e8809a"],
      [1, "#46226e"],
    ]),
  );
  pen.at({ x: 0, y: 11 }, 0.3).context.beginPath();
  pen.context.ellipse(0, 0, 3.9, 0.9, 0, 2.15, 7.27);
  pen.stroke("#ffd26799", 0.22 / pen.pixel);
  pen.at({ x: 0, y: 7.4 }).text("FIXSTEP", 1.15, "#ffffff66", 800);
  for (const i of range(5)) {
    pen.at({ x: 9.8, y: 7 + 2.2 * i }).line([
      { x: -0.3, y: -0.25 },
      { x: 0, y: 0.15 },
      { x: 0.3, y: -0.25 },
    ]);
    pen.stroke(`${neon.cyan}70`, 0.12 / pen.pixel);
  }
  for (const spot of targetSpots)
    pen
      .at({ x: spot.x - 1.2, y: spot.y })
      .circle(0.26)
      .fill("#0006")
      .stroke(`${neon.gold}70`);
}

function drawPart(pen: Pen, { name, pose, outlines }: Placed): void {
  if (/wall|drain|bumper|lane|target/.test(name)) return;
  const color = /sling|rubber/.test(name) ? neon.pink : /post|gate/.test(name) ? neon.gold : neon.cyan;
  pen.at(pose, pose.angle);
  for (const outline of outlines) glow(pen.outline(outline).fill("#171a3a"), color, 0.1);
}

function drawBumper(pen: Pen, bumper: Placed, lit: boolean): void {
  const radius = reach(bumper);
  halo(pen.at(bumper.pose), (lit ? 2.6 : 1.5) * radius, lit ? "#ffffff" : neon.pink);
  pen
    .circle(radius)
    .fill(lit ? "#fff" : "#2a1442")
    .stroke(neon.pink, 0.16 / pen.pixel);
  pen
    .circle(0.68 * radius)
    .fill(lit ? neon.gold : neon.pink)
    .text("100", 0.62, "#2a1442", 800);
}

function drawLamp(pen: Pen, at: Point, radius: number, lit: boolean): void {
  pen.at(at);
  if (lit) halo(pen, 3 * radius, neon.gold);
  pen
    .circle(radius)
    .fill(lit ? "#fff3c4" : "#0006")
    .stroke(`${neon.gold}90`);
}

function drawPlunger(pen: Pen, { pose }: Placed): void {
  const length = pose.y - 0.3 - cabinet.bottom;
  const coil = range(15).map((i) => ({ x: i % 2 ? 0.35 : -0.35, y: -0.3 - (length * i) / 14 }));
  pen
    .at(pose)
    .line(coil)
    .stroke(neon.steel, 0.08 / pen.pixel);
  pen.box(centeredBox(1.1, 0.6), 0.12).fill(neon.pink);
}

function drawMoving(pen: Pen, { name, pose, outlines }: Placed): void {
  const isMill = name === "mill";
  pen.at(pose, pose.angle);
  for (const outline of outlines)
    glow(pen.outline(outline).fill(isMill ? neon.violet : "#f4f1ff"), isMill ? neon.violet : neon.pink, 0.11);
  pen.circle(0.2, origin).fill("#2a1442").stroke(neon.steel);
}

export const pinballSkin: Skin = {
  extent: shell,

  drawScenery(pen, statics) {
    pen.at().box(shell, 1.2).fillRaised("#0b0c1c", 2, "#000").stroke("#3a3f6b", 2);
    const wall = statics.find(({ name }) => name === "wall")!.outlines[0];
    pen.polygon(wall.points).fill(
      pen.linear({ x: 0, y: cabinet.top }, origin, [
        [0, "#1b1850"],
        [1, "#0f1230"],
      ]),
    );
    pen.within(() => drawArt(pen));
    glow(pen.at().outline(wall), neon.violet, 0.14);
    for (const figure of statics) drawPart(pen, figure);
  },

  drawBodies(pen, figures, { status }) {
    targetNames.forEach((name, i) => {
      const isDown = !figures.some((figure) => figure.name === name);
      if (isDown) drawLamp(pen, { x: targetSpots[i].x - 1.2, y: targetSpots[i].y }, 0.26, true);
    });
    for (const figure of figures) {
      const { name, pose, outlines } = figure;
      const lit = status?.lit?.includes(name) ?? false;
      if (name.startsWith("bumper")) drawBumper(pen, figure, lit);
      if (name.startsWith("lane")) drawLamp(pen, pose, 0.4, lit);
      if (name.startsWith("target")) pen.at(pose).outline(outlines[0]).fill(neon.gold).stroke("#2a1442");
      if (name.endsWith("sling") && lit) glow(pen.at(pose).outline(outlines[0]).fill(neon.pink), "#ffffff", 0.14);
      if (name.endsWith("flipper") || name === "mill") drawMoving(pen, figure);
      if (name === "plunger") drawPlunger(pen, figure);
      if (name !== "ball") continue;
      drawRoundShadow(pen, pose, reach(figure));
      pen.at(pose).circle(reach(figure)).fill("#e3e9f2");
      drawGloss(pen, pose, reach(figure));
    }
  },
};
