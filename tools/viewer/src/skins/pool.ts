import { reach, type Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { range } from "../games/game";
import { ballName, footSpot, headSpot, table } from "../games/pool_table";
import { centeredBox, fullTurn, heading, length, rotated, rotationOf, toWorld, turned, type Point3 } from "../geometry";
import { cloth, drawGloss, drawRoundShadow, grain } from "./materials";
import { drawPlain } from "./plain";
import type { Moment, Skin } from "./skin";

const ivory = "#f7f2e4";
const ballColors = ["#f5b919", "#1f56c4", "#d8352b", "#6532a0", "#f07218", "#0f8a4c", "#8c2230", "#17171a"];
const numbers = new Map(range(16).map((number) => [ballName(number), number]));

const rail = 0.085;
/** How much of a cushion the wood leaves bare. */
const cushion = 0.05;
const bed = centeredBox(2 * (table.halfLength + cushion), 2 * (table.halfWidth + cushion));
const frame = centeredBox(2 * (bed.max.x + rail), 2 * (bed.max.y + rail));

function drawFrame(pen: Pen): void {
  const wood = pen.at().linear(frame.max, frame.min, [
    [0, "#5d311b"],
    [0.5, "#7a4323"],
    [1, "#4e2815"],
  ]);
  pen.box(frame, 0.1).fillRaised(wood, 0.14, "#000d").fill(grain(pen, 0.45));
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
  const radius = 0.9 * reach(pocket);
  const outward = Math.atan2(Math.sign(pocket.pose.y), Math.sign(pocket.pose.x));
  const isSide = pocket.pose.x === 0;
  pen
    .at(toWorld({ x: isSide ? -0.018 : 0.012, y: 0 }, { ...pocket.pose, angle: outward }), outward)
    .context.beginPath();
  const half = isSide ? 1.68 : 1.85;
  pen.context.arc(0, 0, radius + 0.014, -half, half);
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
function drawPatch(pen: Pen, radius: number, axis: Point3, size: number, color: string): void {
  if (axis.z < -Math.sin(size)) return;
  const edge = range(32).map((i) => {
    const along = Math.sin(size) * Math.cos((fullTurn * i) / 32);
    const across = Math.sin(size) * Math.sin((fullTurn * i) / 32);
    const point = { x: Math.cos(size) * length(axis) + along * axis.z, y: across };
    const hidden = Math.cos(size) * axis.z - along * length(axis) < 0;
    const scale = hidden ? radius / length(point) : radius;
    return rotated({ x: point.x * scale, y: point.y * scale }, heading(axis));
  });
  pen.polygon(edge).fill(color);
}

/** Where the ball's own x, y and z point just now. */
function axesOf({ rolling }: Placed, { fraction }: Moment): Point3[] {
  const axes = [0, 1, 2].map((i) => ({ x: Number(i === 0), y: Number(i === 1), z: Number(i === 2) }));
  if (!rolling) return axes;
  return axes.map((axis) => turned(turned(axis, rolling.orientation), rotationOf(rolling.turn, fraction - 1)));
}

const opposite = ({ x, y, z }: Point3): Point3 => ({ x: -x, y: -y, z: -z });

/** A number is at each end of the ball's own z, and a stripe runs round its y. The cue ball has dots, to show its spin. */
function drawBall(pen: Pen, ball: Placed, number: number, moment: Moment): void {
  const radius = reach(ball);
  const [x, y, z] = axesOf(ball, moment);
  pen
    .at(ball.pose)
    .circle(radius)
    .fill(number === 0 ? ivory : ballColors[(number - 1) % 8]);
  if (number === 0) {
    for (const axis of [x, y, z].flatMap((each) => [each, opposite(each)]))
      drawPatch(pen, radius, axis, 0.17, "#d8352b");
  } else {
    for (const pole of number > 8 ? [y, opposite(y)] : []) drawPatch(pen, radius, pole, 0.88, ivory);
    for (const face of [z, opposite(z)]) drawPatch(pen, radius, face, 0.54, ivory);
    const [across, up] = z.z < 0 ? [opposite(x), opposite(z)] : [x, z];
    pen.context.transform(across.x, across.y, y.x, y.y, 0.9 * radius * up.x, 0.9 * radius * up.y);
    if (up.z > 0.4) pen.text(String(number), (number < 10 ? 0.84 : 0.68) * radius, "#15151a", 800);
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
  extent: centeredBox(2 * frame.max.x + 0.02, 2 * frame.max.y + 0.02),
  mayTurn: true,

  drawScenery(pen, statics) {
    drawFrame(pen);
    drawBed(
      pen,
      statics.filter(({ name }) => name === "cushions"),
    );
    for (const pocket of statics) if (pocket.name.startsWith("pocket")) drawPocket(pen, pocket);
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

  drawAim(pen, ball, { angle, power, spin }) {
    const tip = { x: -reach(ball) - 0.03 - 0.2 * power, y: -(spin?.side ?? 0) * reach(ball) };
    pen.at(toWorld(tip, { ...ball.pose, angle }), angle).context.scale(Math.cos(spin?.elevation ?? 0), 1);
    drawCue(pen);
  },
};
