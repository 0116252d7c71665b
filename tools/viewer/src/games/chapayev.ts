/** Flick the other side's checkers off the board. Taking one without losing one earns another flick. */

import type { BodyDef, World } from "fixstep";
import { heading, minus } from "../geometry";
import type { BodyId, Flick } from "../protocol";
import { circle, flickAt, isInPlay, named, positionOf, range, worldOf, type Game } from "./game";
import { bestFlick, withShakyHand } from "./search";

/** A square is one unit. */
export const board = { half: 4, files: "abcdefgh" };

const sides = [
  { name: "white", label: "White", rank: -3.5, color: "#f3e7cd" },
  { name: "black", label: "Black", rank: 3.5, color: "#2a1d1a" },
];

const shot = flickAt(15);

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
  build: () =>
    worldOf(
      {
        preset: "flick",
        bounds: { min: [-board.half, -board.half], max: [board.half, board.half], mode: "eject" },
        defaults: { shape: circle(0.4), groundFriction: 6 },
      },
      sides.flatMap(({ name, rank }) =>
        range(8).map((file): BodyDef => ({ name: `${name} ${board.files[file]}`, position: [file - 3.5, rank] })),
      ),
    ),

  shot,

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

  status(world, state, computer) {
    const left = counts(world, state);
    const over = !state.before && left.includes(0);
    const scores = sides.map(({ label, color }, side) => ({
      label,
      color,
      value: left[side],
      toPlay: !over && side === state.side,
    }));
    if (state.before) return { scores, headline: "" };
    if (over && left[0] === left[1]) {
      return { scores, headline: "", outcome: { title: "A draw", reason: "The board is empty." } };
    }
    if (over) {
      const winner = left[0] > 0 ? 0 : 1;
      const reason = `${sides[1 - winner].label} has no checker left.`;
      return { scores, headline: "", outcome: { title: `${sides[winner].label} wins`, reason } };
    }
    const headline = `${sides[state.side].label} ${state.again ? "flicks again" : "to flick"}`;
    if (computer && state.side === 1) return { scores, headline, computerToMove: true };
    return { scores, headline, flickable: onBoard(world, state)[state.side] };
  },

  *think(world, state) {
    const [own, theirs] = [state.side, 1 - state.side].map((side) => onBoard(world, state)[side]);
    const flicks = own.flatMap((body) =>
      theirs.flatMap((target) => {
        const angle = heading(minus(positionOf(world, target), positionOf(world, body)));
        return [0.55, 0.8].map((power): Flick => ({ kind: "flick", body, angle, power }));
      }),
    );
    const { flick } = yield* bestFlick(world, flicks, shot, ({ world: after }) => {
      const left = counts(after, state);
      return 1.5 * left[state.side] - left[1 - state.side];
    });
    return withShakyHand(world, flick, 0.16);
  },
};
