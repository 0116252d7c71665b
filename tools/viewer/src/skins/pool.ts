import { reach, type Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { range } from "../games/game";
import { ballName, footSpot, headSpot, table } from "../games/pool";
import { centeredBox, fullTurn, heading, length, minus, rotated, toWorld, type Point } from "../geometry";
import { cloth, drawGloss, drawRoundShadow, grain } from "./materials";
import { drawPlain } from "./plain";
import type { Moment, Skin } from "./skin";

const ivory = "#f7f2e4";
const ballColors = ["#f5b919", "#1f56c4", "#d8352b", "#6532a0", "#f07218", "#0f8a4c", "#8c2230", "#17171a"];
const numbers = new Map(range(16).map((number) => [ballName(number), number]));

const rail = 0.105;
const bed = centeredBox(2 * (table.halfLength + table.cushion), 2 * (table.halfWidth + table.cushion));
const frame = centeredBox(2 * (bed.max.x + rail), 2 * (bed.max.y + rail));

function drawFrame(pen: Pen): void {
  const wood = pen.at().linear(frame.max, frame.min, [
    [0, "#5d311b"],
    [0.5, "#7a4323"],
    [1, "#4e2815"],
  ]);
  pen.box(frame, 0.085).fillRaised(wood, 0.14, "#000d").fill(grain(pen, 0.45));
  pen.within(() => void pen.stroke("#ffd9a826", 6).stroke("#0009", 2));
  const sight = (x: number, y: number): void => {
    pen
      .at({ x, y }, Math.PI / 4)
      .box(centeredBox(0.013, 0.013))
      .fill("#efe2c6");
  };
  for (const sign of [-1, 1]) {
    for (const step of [-3, -2, -1, 1, 2, 3]) sight((step * table.halfLength) / 4, sign * (bed.max.y + rail / 2));
    for (const step of [-1, 0, 1]) sight(sign * (bed.max.x + rail / 2), (step * table.halfWidth) / 2);
  }
}

function drawBed(pen: Pen, cushions: Placed[]): void {
  const felt = pen.at().radial(1.4, [
    [0, "#1f9468"],
    [0.55, "#167a56"],
    [1, "#0c553c"],
  ]);
  pen.box(bed).stroke("#0008", 4).fill(felt);
  pen.within(() => {
    pen
      .line([
        { x: headSpot.x, y: bed.min.y },
        { x: headSpot.x, y: bed.max.y },
      ])
      .stroke("#ffffff1c");
    for (const spot of [headSpot, footSpot]) pen.circle(0.006, spot).fill("#fff5");
    for (const { outlines, pose } of cushions) {
      for (const outline of outlines) pen.at(pose).outline(outline).fillRaised("#126b4a", 0.03).stroke("#ffffff14");
    }
  });
  pen.at().box(bed).fill(cloth(pen, 0.5));
}

function drawPocket(pen: Pen, pocket: Placed): void {
  const radius = reach(pocket);
  const outward = Math.atan2(Math.sign(pocket.pose.y), Math.sign(pocket.pose.x));
  const half = pocket.pose.x === 0 ? 1.78 : 1.98;
  pen.at(pocket.pose, outward).context.beginPath();
  pen.context.arc(0, 0, radius + 0.017, -half, half);
  const brass = pen.linear({ x: 0, y: -radius }, { x: 0, y: radius }, [
    [0, "#8d6c33"],
    [0.5, "#e2c27d"],
    [1, "#8d6c33"],
  ]);
  pen.fillRaised(brass, 0.008);
  pen.circle(radius).fill(
    pen.radial(radius, [
      [0.6, "#020303"],
      [1, "#14181a"],
    ]),
  );
}

/** Fills what can be seen of a round patch on a ball. `axis` is its middle, and `size` the angle to its edge. */
function drawPatch(pen: Pen, radius: number, axis: Point & { z: number }, size: number): void {
  if (axis.z < -Math.sin(size)) return;
  const edge = range(32).map((i) => {
    const along = Math.sin(size) * Math.cos((fullTurn * i) / 32);
    const across = Math.sin(size) * Math.sin((fullTurn * i) / 32);
    const point = { x: Math.cos(size) * length(axis) + along * axis.z, y: across };
    const hidden = Math.cos(size) * axis.z - along * length(axis) < 0;
    const scale = hidden ? radius / length(point) : radius;
    return rotated({ x: point.x * scale, y: point.y * scale }, heading(axis));
  });
  pen.polygon(edge).fill(ivory);
}

/** Only a look: a ball has as far to turn as it has to roll, so each comes to rest with its number up. */
function rollOf({ from, to }: Placed, radius: number, { fraction, tickRate }: Moment): number {
  const step = length(minus(to, from));
  return -((step * tickRate) ** 2 / (2 * table.drag) + step * (0.5 - fraction)) / radius;
}

function drawBall(pen: Pen, ball: Placed, number: number, moment: Moment): void {
  const radius = reach(ball);
  pen
    .upright(ball.pose)
    .circle(radius)
    .fill(number === 0 ? ivory : ballColors[(number - 1) % 8]);
  if (number !== 0) {
    const roll = rollOf(ball, radius, moment);
    const travel = heading(minus(ball.to, ball.from)) + pen.camera.turn;
    const pole = rotated({ x: 0, y: 1 }, -travel);
    for (const sign of number > 8 ? [1, -1] : []) {
      const axis = rotated({ x: sign * pole.x * Math.cos(roll), y: sign * pole.y }, travel);
      drawPatch(pen, radius, { ...axis, z: -sign * pole.x * Math.sin(roll) }, 0.9);
    }
    const facing = Math.abs(Math.cos(roll));
    const offset = Math.sin(roll) * Math.sign(Math.cos(roll));
    drawPatch(pen, radius, { ...rotated({ x: offset, y: 0 }, travel), z: facing }, 0.56);
    pen.context.rotate(travel);
    pen.context.transform(facing, 0, 0, 1, 0.85 * radius * offset, 0);
    pen.context.rotate(-travel);
    if (facing > 0.4) pen.text(String(number), (number < 10 ? 0.86 : 0.72) * radius, "#15151a", 800);
  }
  drawGloss(pen, ball.pose, radius);
}

/** Along -x from its tip at the origin. */
function drawCue(pen: Pen): void {
  const part = (from: number, to: number): Pen => {
    const half = (along: number): number => 0.0065 + 0.0075 * along;
    return pen.polygon([from, to, to, from].map((along, i) => ({ x: -along, y: (i < 2 ? 1 : -1) * half(along) })));
  };
  part(0, 1.25).fillRaised("#e6c690", 0.03, "#000b");
  part(0, 0.008).fill("#4f8fd0");
  part(0.008, 0.035).fill(ivory);
  part(0.7, 1.25).fill("#5a2418");
  part(0.86, 1.12).fill("#1b1b1f");
  for (const ring of [0.69, 0.85, 1.12]) part(ring, ring + 0.012).fill("#e2c27d");
  part(0, 1.25).fill(
    pen.linear({ x: 0, y: 0.014 }, { x: 0, y: -0.014 }, [
      [0, "#0005"],
      [0.4, "#fff3"],
      [1, "#0007"],
    ]),
  );
}

export const poolSkin: Skin = {
  extent: centeredBox(2 * frame.max.x + 0.08, 2 * frame.max.y + 0.04),
  mayTurn: true,

  drawScenery(pen, statics) {
    drawFrame(pen);
    drawBed(
      pen,
      statics.filter(({ name }) => name.endsWith("cushion")),
    );
    for (const pocket of statics) if (pocket.name.endsWith("pocket")) drawPocket(pen, pocket);
  },

  drawBodies(pen, figures, moment) {
    const moving = figures.filter(({ type }) => type !== "static");
    for (const figure of moving) drawRoundShadow(pen, figure.pose, reach(figure));
    for (const figure of moving) {
      const number = numbers.get(figure.name);
      if (number === undefined) drawPlain(pen, figure);
      else drawBall(pen, figure, number, moment);
    }
  },

  drawAim(pen, ball, { velocity, power }) {
    const angle = heading(velocity);
    drawCue(pen.at(toWorld({ x: -reach(ball) - 0.03 - 0.2 * power, y: 0 }, { ...ball.pose, angle }), angle));
  },
};
