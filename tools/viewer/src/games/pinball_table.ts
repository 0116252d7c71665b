/** A pinball table. Its flippers and its mill are on hinges, and its plunger is on a slide. The ball is 1 wide. */

import type { BodyDef, Shape, World } from "fixstep";
import type { Point } from "../geometry";
import { box, circle, named, polygon, range, scenery, worldOf } from "./game";

type Corners = [number, number][];

export const cabinet = { left: -9, lane: 9, right: 10.5, bottom: -0.5, top: 29 };
export const ballSpot: Point = { x: 9.8, y: 3.5 };
export const plungerSpot: Point = { x: 9.8, y: 2.7 };
export const plungerTravel = 1.6;
export const sides = [
  { key: "left", sign: -1 },
  { key: "right", sign: 1 },
] as const;
export const laneNames = range(3).map((i) => `lane ${i + 1}`);
export const targetNames = range(4).map((i) => `target ${i + 1}`);
export const targetSpots: Point[] = targetNames.map((_, i) => ({ x: 8.55, y: 15.1 + 1.05 * i }));

const flipperDroop = 0.5;
const flipperSwing = 0.95;
const mill: Point = { x: -5.6, y: 16 };

function wall(): Shape {
  const { left, right, bottom, top } = cabinet;
  const radius = (right - left) / 2;
  // Rounded, since sines differ between browsers in their last bits.
  const round = (value: number): number => Math.round(1024 * value) / 1024;
  const arch = range(49).map((i): [number, number] => [
    round(left + radius + radius * Math.cos((Math.PI * i) / 48)),
    round(top - radius + radius * Math.sin((Math.PI * i) / 48)),
  ]);
  return { type: "chain", loop: true, points: [[right, bottom], ...arch, [left, bottom]] };
}

function sideParts({ key, sign }: (typeof sides)[number]): BodyDef[] {
  const mirrored = (corners: Corners): Corners => corners.map(([x, y]) => [sign * x, y]);
  const part = (name: string, corners: Corners, radius: number): BodyDef =>
    scenery(`${key} ${name}`, [0, 0], polygon(mirrored(corners), radius));
  // prettier-ignore
  return [
    part("guide", [[7.5, 6.2], [7.5, 5.7], [4.3, 3.6], [3.95, 3.7]], 0.1),
    part("rail", [[7.5, 6], [7.45, 6], [7.45, 10.2], [7.5, 10.2]], 0.1),
    part("wedge", [[9, 14.2], [7.6, 11.9], [9, 11.3]], 0.1),
    part("sling", [[5.9, 9.6], [5.9, 7], [4.2, 5.9]], 0.2),
    {
      name: `${key} flipper`,
      position: [3.6 * sign, 3.3],
      angle: sign * flipperDroop,
      shape: polygon(mirrored([[0, 0.24], [0.24, 0], [0, -0.24], [-2.9, 0]]), 0.2),
      mass: 4,
      gravityScale: 0,
      restitution: 0.15,
      friction: 0.4,
      group: 1,
    },
  ];
}

function bodies(): BodyDef[] {
  const post: Shape = { type: "capsule", length: 1.9, radius: 0.2 };
  const fixed = [
    scenery("wall", [0, 0], wall()),
    scenery("divider", [cabinet.lane, 9.5], box(0.2, 20)),
    scenery("gate", [9.7, 20], box(2, 0.1), { angle: 0.7, oneWay: true }),
    scenery("drain", [0, 0], box(17.8, 1), { pocket: true }),
    scenery("rubber", [-6.2, 25.4], circle(0.75), { restitution: 0.35 }),
    scenery("bumper 1", [-2.3, 20.4], circle(1.25)),
    scenery("bumper 2", [3.3, 20.4], circle(1.25)),
    scenery("bumper 3", [0.5, 16.6], circle(1.25)),
    ...range(4).map((i) => scenery(`post ${i + 1}`, [2.2 * i - 2.8, 24.7], post, { angle: Math.PI / 2 })),
    ...laneNames.map((name, i) => scenery(name, [2.2 * i - 1.7, 24.7], circle(0.45), { sensor: true })),
    ...targetNames.map((name, i) => scenery(name, targetSpots[i], box(0.5, 0.95))),
    ...sides.flatMap(sideParts),
  ];
  return [
    ...fixed.map((body) => ({ ...body, group: 1 })),
    { name: "mill", position: mill, shapes: [box(3, 0.24), box(0.24, 3)], mass: 0.6, angularDamping: 0.6 },
    {
      name: "plunger",
      position: plungerSpot,
      shape: box(1.1, 0.6),
      mass: 2,
      gravityScale: 0,
      restitution: 0,
      group: 1,
    },
    { name: "ball", position: ballSpot, shape: circle(0.5), restitution: 0, maxSpeed: 55 },
  ];
}

export function buildPinball(): World {
  const world = worldOf(
    { gravity: [0, -22], restitutionMixing: "max", defaults: { restitution: 0.3, friction: 0.02 } },
    bodies(),
  );
  const pinned = (name: string) => {
    const b = named(world, name);
    return { name, a: named(world, "wall"), b, anchorA: world.exact.state(b).position };
  };
  for (const { key, sign } of sides) {
    const [lower, upper] = sign < 0 ? [0, flipperSwing] : [-flipperSwing, 0];
    world.addJoint({ ...pinned(`${key} flipper`), type: "revolute", lower, upper, maxMotorForce: 12_000 });
  }
  world.addJoint({ ...pinned("mill"), type: "revolute" });
  const slide = { axis: { x: 0, y: 1 }, lower: -plungerTravel, upper: 0 };
  world.addJoint({ ...pinned("plunger"), type: "prismatic", ...slide, maxMotorForce: 20_000 });
  return world;
}
