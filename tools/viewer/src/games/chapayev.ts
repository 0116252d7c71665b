/** Flick the other side's checkers off the board. Taking one without losing one earns another flick. */

import type { World } from "fixstep";
import type { BodyId } from "../protocol";
import { circle, isInPlay, named, range, type Game } from "./game";

/** A square is one unit. */
export const board = { half: 4, files: "abcdefgh" };

const sides = [
  { name: "white", label: "White", rank: -3.5, color: "#f3e7cd" },
  { name: "black", label: "Black", rank: 3.5, color: "#2a1d1a" },
];

interface State {
  /** By side. */
  checkers: BodyId[][];
  side: number;
  /** How many each side had as the flick began. Absent between flicks. */
  before?: number[];
  again: boolean;
}

function onBoard(world: World, state: State): BodyId[][] {
  return state.checkers.map((checkers) => checkers.filter((checker) => isInPlay(world, checker)));
}

const counts = (world: World, state: State): number[] => onBoard(world, state).map(({ length }) => length);

export const chapayev: Game<State> = {
  level: {
    world: {
      preset: "flick",
      bounds: { min: [-board.half, -board.half], max: [board.half, board.half], mode: "eject" },
    },
    defaults: { shape: circle(0.4), ground_friction: 6 },
    bodies: sides.flatMap(({ name, rank }) =>
      range(8).map((file) => ({ name: `${name} ${board.files[file]}`, position: [file - 3.5, rank] })),
    ),
  },

  start: (world) => ({
    checkers: sides.map(({ name }) => range(8).map((file) => named(world, `${name} ${board.files[file]}`))),
    side: 0,
    again: false,
  }),

  beforeStep(world, state, moves) {
    if (moves.some(({ kind }) => kind === "flick")) state.before = counts(world, state);
  },

  afterStep(world, state) {
    const { before, side } = state;
    if (!before || !world.settled) return;
    const lost = counts(world, state).map((count, i) => before[i] - count);
    state.again = lost[side] === 0 && lost[1 - side] > 0;
    if (!state.again) state.side = 1 - side;
    state.before = undefined;
  },

  busy: (state) => state.before !== undefined,

  status(world, state) {
    const left = counts(world, state);
    const over = !state.before && left.includes(0);
    const scores = sides.map(({ label, color }, side) => ({
      label,
      color,
      value: left[side],
      toPlay: !over && side === state.side,
    }));
    if (state.before) return { scores, headline: "" };
    if (over) return { scores, headline: left[0] === left[1] ? "A draw" : `${sides[left[0] > 0 ? 0 : 1].label} wins` };
    const headline = `${sides[state.side].label} ${state.again ? "flicks again" : "to flick"}`;
    return { scores, headline, flickable: onBoard(world, state)[state.side] };
  },
};
