/** Two squads of `push` bodies that march to their flags, round the pillars and through each other. */

import type { World } from "fixstep";
import { clamp, distance, length, minus, type Point } from "../geometry";
import type { BodyId } from "../protocol";
import { circle, named, positionOf, range, scenery, ticksIn, type Game, type LevelBody } from "./game";

export const field = { halfWidth: 30, halfHeight: 17, unitRadius: 0.45, campRadius: 9 };

export const squads = [
  { name: "coral", label: "Coral", color: "#ff8a6b", side: -1 },
  { name: "teal", label: "Teal", color: "#4fd1c5", side: 1 },
];

const files = 12;
const ranks = 20;
const marchingSpeed = 8;
/** Every order goes into the replay, so a unit gets one only now and then, and none long after its flag has moved. */
const secondsBetweenOrders = 0.4;
const secondsOfMarching = 14;

function units({ name, side }: (typeof squads)[number]): LevelBody[] {
  return range(files * ranks).map((i) => {
    const [file, rank] = [i % files, Math.floor(i / files)];
    return {
      name: `${name} ${i + 1}`,
      position: [side * (14 + 1.1 * file), 1.1 * (rank - ranks / 2) + 0.5 * (file % 2)],
    };
  });
}

const pillars = [
  [0, 0, 2.6],
  [0, 11, 2.6],
  [0, -11, 2.6],
  [-8, 5.5, 1.4],
  [-8, -5.5, 1.4],
  [8, 5.5, 1.4],
  [8, -5.5, 1.4],
];

interface Squad {
  units: BodyId[];
  flag: Point;
  /** How long it will go on marching. */
  seconds: number;
}

function march(world: World, { units, flag }: Squad): void {
  const period = ticksIn(world, secondsBetweenOrders);
  for (let i = world.tick % period; i < units.length; i += period) {
    const way = minus(flag, positionOf(world, units[i]));
    const far = length(way);
    const speed = marchingSpeed * Math.min(1, (far - field.campRadius / 2) / field.campRadius);
    // Sixteenths are short to write down.
    const part = (along: number): number => Math.round((16 * speed * along) / far) / 16;
    if (speed > 0.5) world.setVelocity(units[i], { x: part(way.x), y: part(way.y) });
  }
}

export const crowd: Game<Squad[]> = {
  level: {
    world: {
      preset: "crowd",
      bounds: { min: [-field.halfWidth, -field.halfHeight], max: [field.halfWidth, field.halfHeight], mode: "clamp" },
    },
    defaults: { shape: circle(field.unitRadius), linear_damping: 1.6 },
    bodies: [
      ...pillars.map(([x, y, radius], i) => scenery(`pillar ${i + 1}`, [x, y], circle(radius))),
      ...squads.flatMap(units),
    ],
  },

  start: (world) =>
    squads.map(({ name, side }) => ({
      units: range(files * ranks).map((i) => named(world, `${name} ${i + 1}`)),
      flag: { x: -20 * side, y: 6 * side },
      seconds: secondsOfMarching,
    })),

  beforeStep(world, state, moves) {
    for (const move of moves) {
      if (move.kind !== "flag") continue;
      const { halfWidth, halfHeight } = field;
      const flag = { x: clamp(move.to.x, -halfWidth, halfWidth), y: clamp(move.to.y, -halfHeight, halfHeight) };
      Object.assign(state[move.flag], { flag, seconds: secondsOfMarching });
    }
    for (const squad of state) if (squad.seconds > 0) march(world, squad);
  },

  afterStep(world, state) {
    for (const squad of state) squad.seconds -= 1 / world.settings().tickRate;
  },

  busy: (state) => state.some(({ seconds }) => seconds > 0),

  status: (world, state) => ({
    headline: "",
    flags: state.map(({ flag }) => flag),
    scores: state.map(({ units, flag }, i) => ({
      label: `${squads[i].label} at the flag`,
      color: squads[i].color,
      value: units.filter((unit) => distance(positionOf(world, unit), flag) < field.campRadius).length,
    })),
  }),
};
