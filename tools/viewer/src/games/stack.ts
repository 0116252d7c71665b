/** A pyramid and a tower that stand and sleep until a cannonball comes. */

import { distance, origin, type Point } from "../geometry";
import type { BodyId } from "../protocol";
import {
  box,
  circle,
  isInPlay,
  named,
  pair,
  positionOf,
  range,
  scenery,
  ticksIn,
  type Game,
  type LevelBody,
} from "./game";

export const yard = { halfWidth: 17 };

const perch: Point = { x: -12, y: 3.05 };
const cannonballs = 5;
const secondsToReload = 1.2;

function pyramid(middle: number, rows: number): { position: number[] }[] {
  return range(rows).flatMap((row) =>
    range(rows - row).map((place) => ({ position: [middle + 1.0625 * (place - (rows - row - 1) / 2), row + 0.5] })),
  );
}

function tower(middle: number, storeys: number): { position: number[]; shape: object }[] {
  return range(storeys).flatMap((storey) => [
    { position: [middle - 1, 2.375 * storey + 1], shape: box(0.375, 2) },
    { position: [middle + 1, 2.375 * storey + 1], shape: box(0.375, 2) },
    { position: [middle, 2.375 * storey + 2.1875], shape: box(3, 0.375) },
  ]);
}

const pieces = [
  ...pyramid(8.5, 10).map((crate, i) => ({ name: `crate ${i + 1}`, ...crate })),
  ...tower(-0.5, 4).map((plank, i) => ({ name: `plank ${i + 1}`, mass: 0.75, ...plank })),
];

const cannonball = (number: number): LevelBody => ({
  name: `cannonball ${number + 1}`,
  position: pair(perch),
  shape: circle(0.55),
  mass: 12,
  angular_damping: 1.5,
  enabled: number === 0,
});

interface State {
  pieces: BodyId[];
  balls: BodyId[];
  shots: number;
  /** The tick at which the next ball is put on the post. Absent while one is there. */
  reloadAt?: number;
}

export const stack: Game<State> = {
  level: {
    world: { preset: "rigid", bounds: { min: [-60, -12], max: [60, 200], mode: "eject" } },
    defaults: { shape: box(1, 1) },
    bodies: [
      scenery("ground", [0, -0.75], box(2 * yard.halfWidth, 1.5)),
      scenery("post", [perch.x, 1.25], box(0.3, 2.5)),
      ...pieces,
      ...range(cannonballs).map(cannonball),
    ],
  },

  start: (world) => ({
    pieces: pieces.map(({ name }) => named(world, name)),
    balls: range(cannonballs).map((number) => named(world, `cannonball ${number + 1}`)),
    shots: 0,
  }),

  beforeStep(world, state, moves) {
    if (moves.some(({ kind }) => kind === "flick")) {
      state.shots += 1;
      state.reloadAt = world.tick + ticksIn(world, secondsToReload);
    } else if (state.reloadAt !== undefined && world.tick >= state.reloadAt) {
      const last = state.balls[(state.shots - 1) % cannonballs];
      // After a feeble shot the ball is still by the post, so it is used again.
      if (distance(positionOf(world, last), perch) < 1.2) state.balls.unshift(state.balls.pop()!);
      const next = state.balls[state.shots % cannonballs];
      world.set(next, { enabled: true, position: perch, velocity: origin, angularVelocity: 0 });
      state.reloadAt = undefined;
    }
  },

  afterStep() {},

  busy: (state) => state.reloadAt !== undefined,

  status(world, state) {
    const standing = state.pieces.filter((piece, i) => {
      const [x, y] = pieces[i].position;
      return isInPlay(world, piece) && distance(positionOf(world, piece), { x, y }) < 0.5;
    }).length;
    return {
      headline: standing === 0 ? "Flattened" : "",
      scores: [
        { label: "Standing", value: standing, color: "#e0a458" },
        { label: "Shots", value: state.shots, color: "#56606b" },
      ],
      flickable: this.busy(state) ? [] : [state.balls[state.shots % cannonballs]],
    };
  },
};
