import { reach } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import { field, squads } from "../games/crowd";
import { centeredBox, heading, length, minus, type Point } from "../geometry";
import { cloth, noise } from "./materials";
import type { Skin } from "./skin";

const ground = centeredBox(2 * (field.halfWidth + field.unitRadius), 2 * (field.halfHeight + field.unitRadius));
const paving = 3;

function drawPaving(pen: Pen): void {
  for (let row = -6; row <= 6; ++row) {
    for (let column = -11; column <= 11; ++column) {
      const center = { x: paving * (column + (row % 2) / 2), y: paving * row };
      pen.box(centeredBox(paving - 0.1, paving - 0.1, center), 0.2);
      pen.fill(`hsl(212 17% ${17 + 2.5 * noise(31 * row + column)}%)`);
    }
  }
}

/** In CSS pixels, so that it is as easy to take hold of at any zoom. */
function drawFlag(pen: Pen, flag: Point, color: string): void {
  const at = (x: number, y: number): Point => ({ x: x * pen.pixel, y: y * pen.pixel });
  pen
    .upright(flag)
    .circle(19 * pen.pixel)
    .fill("#10151ae6")
    .stroke(color, 2);
  pen.polygon([at(-5, 10), at(10, 5), at(-5, 0)]).fill(color);
  pen.line([at(-5, 10), at(-5, -10)]).stroke("#f4efe2", 2);
}

export const crowdSkin: Skin = {
  extent: centeredBox(2 * ground.max.x + 1, 2 * ground.max.y + 1),
  mayTurn: true,

  drawScenery(pen, pillars) {
    pen.at().box(ground, 0.6).stroke("#46525f", 8).fillRaised("#1c232b", 3);
    pen.within(() => drawPaving(pen));
    pen
      .box(ground, 0.6)
      .fill(cloth(pen, 16))
      .fill(
        pen.radial(38, [
          [0, "#ffffff0d"],
          [1, "#0005"],
        ]),
      );
    for (const pillar of pillars) {
      const radius = reach(pillar);
      const stone = pen.upright(pillar.pose).linear({ x: -radius, y: radius }, { x: radius, y: -radius }, [
        [0, "#9aa6b2"],
        [1, "#566270"],
      ]);
      pen.circle(radius).fillRaised(stone, 1.2);
      pen
        .circle(0.74 * radius)
        .fillRaised("#8793a0", 0.3, "#0006")
        .fill(cloth(pen, 16));
    }
  },

  drawBodies(pen, figures, { status, tickRate }) {
    const holding = status?.lit?.includes("hold") ?? true;
    const guardColor = holding ? "#ffd267" : "#a79b7c";
    const guards = figures.filter(({ name }) => name.startsWith("guard")).map(({ pose }) => pose);
    if (holding)
      pen
        .at()
        .line(guards)
        .stroke("#ffd26722", 2.6 / pen.pixel)
        .stroke("#ffd26744", 1.5 / pen.pixel);
    for (const unit of figures) {
      if (unit.type === "static") continue;
      const step = minus(unit.to, unit.from);
      const radius = reach(unit);
      const color = squads.find(({ name }) => unit.name.startsWith(name))?.color ?? guardColor;
      pen
        .at(unit.pose, heading(step))
        .circle(radius)
        .fill("#0e1114")
        .circle(0.86 * radius)
        .fill(color);
      const lean = Math.min(0.42, (length(step) * tickRate) / 4);
      pen.circle(0.3 * radius, { x: lean * radius, y: 0 }).fill("#fffb");
    }
    status?.flags?.forEach((flag, i) => drawFlag(pen, flag, squads[i].color));
  },
};
