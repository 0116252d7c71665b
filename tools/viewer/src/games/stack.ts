/** A pyramid and a tower that stand and sleep until a cannonball comes. */

import type { BodyDef, World } from "fixstep";
import { distance, type Point } from "../geometry";
import type { BodyId } from "../protocol";
import { box, circle, isInPlay, named, flickAt, positionOf, range, scenery, ticksIn, type Game, worldOf } from "./game";

export const yard = { halfWidth: 17 };

const perch: Point = { x: -12, y: 3.05 };
const cannonballs = 5;
const secondsToReload = 1.2;
/** After the last shot, if all has not come to rest by then. */
const secondsToFall = 7;

type Piece = BodyDef & { position: [number, number] };

function pyramid(middle: number, rows: number): Piece[] {
  return range(rows).flatMap((row) =>
    range(rows - row).map((place): Piece => ({
      position: [middle + 1.0625 * (place - (rows - row - 1) / 2), row + 0.5],
    })),
  );
}

function tower(middle: number, storeys: number): Piece[] {
  return range(storeys).flatMap((storey): Piece[] => [
    { position: [middle - 1, 2.375 * storey + 1], shape: box(0.375, 2) },
    { position: [middle + 1, 2.375 * storey + 1], shape: box(0.375, 2) },
    { position: [middle, 2.375 * storey + 2.1875], shape: box(3, 0.375) },
  ]);
}

const pieces = [
  ...pyramid(8.5, 10).map((crate, i) => ({ name: `crate ${i + 1}`, ...crate })),
  ...tower(-0.5, 4).map((plank, i) => ({ name: `plank ${i + 1}`, mass: 0.75, ...plank })),
];

const cannonball = (number: number): BodyDef => ({
  name: `cannonball ${number + 1}`,
  position: perch,
  shape: circle(0.55),
  mass: 12,
  angularDamping: 1.5,
  enabled: number === 0,
});

interface State {
  pieces: BodyId[];
  balls: BodyId[];
  shots: number;
  /** The tick at which the last shot is done with. Absent while a ball is on the post. */
  doneAt?: number;
}

function standing(world: World, state: State): number {
  return state.pieces.filter((piece, i) => {
    const [x, y] = pieces[i].position;
    return isInPlay(world, piece) && distance(positionOf(world, piece), { x, y }) < 0.5;
  }).length;
}

function reload(world: World, { balls, shots }: State): void {
  // After a feeble shot the ball is still by the post.
  if (distance(positionOf(world, balls[shots - 1]), perch) < 1.2) world.set(balls[shots - 1], { enabled: false });
  world.set(balls[shots], { enabled: true });
}

export const stack: Game<State> = {
  build: () =>
    worldOf(
      { preset: "rigid", bounds: { min: [-60, -12], max: [60, 200], mode: "eject" }, defaults: { shape: box(1, 1) } },
      [
        scenery("ground", [0, -0.75], box(2 * yard.halfWidth, 1.5)),
        scenery("post", [perch.x, 1.25], box(0.3, 2.5)),
        ...pieces,
        ...range(cannonballs).map(cannonball),
      ],
    ),

  shot: flickAt(30),

  start: (world) => ({
    pieces: pieces.map(({ name }) => named(world, name)),
    balls: range(cannonballs).map((number) => named(world, `cannonball ${number + 1}`)),
    shots: 0,
  }),

  beforeStep(world, state, moves) {
    const spent = state.shots === cannonballs;
    if (moves.some(({ kind }) => kind === "flick")) {
      state.shots += 1;
      state.doneAt = world.tick + ticksIn(world, state.shots === cannonballs ? secondsToFall : secondsToReload);
    } else if (state.doneAt !== undefined && (world.tick >= state.doneAt || (spent && world.settled))) {
      if (!spent) reload(world, state);
      state.doneAt = undefined;
    }
  },

  afterStep() {},

  busy: (state) => state.doneAt !== undefined,

  status(world, state) {
    const left = standing(world, state);
    const scores = [
      { label: "Standing", value: left, color: "#e0a458" },
      { label: "Shots left", value: cannonballs - state.shots, color: "#56606b" },
    ];
    if (this.busy(state)) return { scores, headline: "" };
    if (left > 0 && state.shots < cannonballs) return { scores, headline: "", flickable: [state.balls[state.shots]] };
    const reason = `You knocked down ${pieces.length - left} of ${pieces.length} pieces.`;
    return { scores, headline: "", outcome: { title: left === 0 ? "Flattened" : "Out of cannonballs", reason } };
  },
};
