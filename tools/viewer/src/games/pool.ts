/** Eight-ball with few rules: pot one of your own to shoot again, and the black once they are all down. */

import type { World } from "fixstep";
import { distance, origin, type Point } from "../geometry";
import type { BodyId } from "../protocol";
import { circle, isInPlay, named, pair, polygon, positionOf, range, scenery, type Game, type LevelBody } from "./game";

/** In meters, from the middle of the table. */
export const table = { halfLength: 1.12, halfWidth: 0.56, cushion: 0.05, ballRadius: 0.033, drag: 0.32 };
export const headSpot: Point = { x: -table.halfLength / 2, y: 0 };
export const footSpot: Point = { x: table.halfLength / 2, y: 0 };
export const ballName = (number: number): string => (number === 0 ? "cue ball" : `ball ${number}`);

const cueBall = 0;
const black = 8;
const groups = { solids: [1, 2, 3, 4, 5, 6, 7], stripes: [9, 10, 11, 12, 13, 14, 15] };
type Group = keyof typeof groups;

function railsAndPockets(): LevelBody[] {
  const { halfLength: x, halfWidth: y, cushion } = table;
  const mouth = 0.095;
  const jaw = mouth - cushion;
  const long = [
    [0.072, y],
    [x - mouth, y],
    [x - jaw, y + cushion],
    [0.058, y + cushion],
  ];
  const short = [
    [x, mouth - y],
    [x, y - mouth],
    [x + cushion, y - jaw],
    [x + cushion, jaw - y],
  ];
  const rail = (name: string, points: number[][], east: number, north: number): LevelBody =>
    scenery(`${name} cushion`, [0, 0], polygon(points.map(([x, y]) => [east * x, north * y])), { restitution: 0.62 });
  const pocket = (name: string, position: number[], radius: number): LevelBody =>
    scenery(`${name} pocket`, position, circle(radius), { pocket: true });

  const bodies = [rail("head", short, -1, 1), rail("foot", short, 1, 1)];
  for (const [side, north] of Object.entries({ north: 1, south: -1 })) {
    bodies.push(pocket(`${side} side`, [0, north * (y + 0.065)], 0.062));
    for (const [end, east] of Object.entries({ east: 1, west: -1 })) {
      bodies.push(rail(`${side} ${end}`, long, east, north));
      bodies.push(pocket(`${side} ${end}`, [east * (x + 0.022), north * (y + 0.022)], 0.073));
    }
  }
  return bodies;
}

function rack(): LevelBody[] {
  const spacing = 2 * table.ballRadius; // A rack with gaps breaks poorly, as a real one does.
  const rows = [[1], [9, 2], [3, 8, 10], [11, 4, 12, 5], [6, 13, 7, 14, 15]];
  return rows.flatMap((numbers, row) =>
    numbers.map((number, place) => ({
      name: ballName(number),
      position: [footSpot.x + (row * spacing * Math.sqrt(3)) / 2, (place - row / 2) * spacing],
    })),
  );
}

interface State {
  /** By number. */
  balls: BodyId[];
  player: number;
  /** Each player's, once a ball has gone down. */
  groups?: Group[];
  /** The numbers that were on the table as the shot began. Absent between shots. */
  before?: number[];
  toRespot: number[];
  winner?: number;
  news: string;
}

function onTable(world: World, { balls }: State): number[] {
  return range(balls.length).filter((number) => isInPlay(world, balls[number]));
}

/** On the spot, or else as near as there is room toward the far end. */
function respot(world: World, state: State, number: number): void {
  const spot = number === cueBall ? headSpot : footSpot;
  const others = onTable(world, state).map((other) => positionOf(world, state.balls[other]));
  const place = { ...spot };
  while (others.some((other) => distance(other, place) < 2.1 * table.ballRadius)) {
    place.x -= (Math.sign(spot.x) * table.ballRadius) / 2;
  }
  world.apply({ do: "teleport", body: state.balls[number], position: place });
  world.setVelocity(state.balls[number], origin);
}

function judge(state: State, before: number[], after: number[]): void {
  const { player } = state;
  const opponent = 1 - player;
  const potted = before.filter((number) => !after.includes(number));
  const scratched = potted.includes(cueBall);
  if (potted.includes(black) && state.groups) {
    const cleared = !groups[state.groups[player]].some((number) => before.includes(number));
    state.winner = cleared && !scratched ? player : opponent;
    return;
  }
  state.toRespot = potted.filter((number) => number === cueBall || number === black);
  const colors = potted.filter((number) => !state.toRespot.includes(number));
  if (colors.length > 0 && !state.groups) {
    const playerHasSolids = colors[0] < black;
    state.groups = playerHasSolids === (player === 0) ? ["solids", "stripes"] : ["stripes", "solids"];
  }
  const own = state.groups ? groups[state.groups[player]] : [];
  const again = !scratched && colors.some((number) => own.includes(number));
  state.player = again ? player : opponent;
  state.news = `${scratched ? "Scratch. " : ""}Player ${state.player + 1} ${again ? "shoots again" : "to shoot"}`;
}

export const pool: Game<State> = {
  level: {
    world: { bounds: { min: [-1.3, -0.74], max: [1.3, 0.74], mode: "eject" }, settle_speed: 0.001 },
    defaults: {
      shape: circle(table.ballRadius),
      mass: 0.17,
      restitution: 0.94,
      friction: 0.05,
      ground_friction: table.drag,
    },
    bodies: [...railsAndPockets(), { name: ballName(cueBall), position: pair(headSpot) }, ...rack()],
  },

  start: (world) => ({
    balls: range(16).map((number) => named(world, ballName(number))),
    player: 0,
    toRespot: [],
    news: "Player 1 to break",
  }),

  beforeStep(world, state, moves) {
    for (const number of state.toRespot.splice(0)) respot(world, state, number);
    if (moves.some(({ kind }) => kind === "flick")) state.before = onTable(world, state);
  },

  afterStep(world, state) {
    if (!state.before || !world.settled) return;
    judge(state, state.before, onTable(world, state));
    state.before = undefined;
  },

  busy: (state) => state.before !== undefined || state.toRespot.length > 0,

  status(world, state) {
    const left = onTable(world, state);
    const over = state.winner !== undefined;
    const scores = range(2).map((player) => {
      const group = state.groups?.[player];
      return {
        label: `Player ${player + 1}${group ? ` · ${group}` : ""}`,
        value: group ? groups[group].filter((number) => !left.includes(number)).length : 0,
        color: group
          ? { solids: "#d8352b", stripes: "linear-gradient(#fff 28%, #d8352b 0 72%, #fff 0)" }[group]
          : "#f4efe2",
        toPlay: !over && player === state.player,
      };
    });
    if (state.winner !== undefined) return { scores, headline: `Player ${state.winner + 1} wins` };
    if (this.busy(state)) return { scores, headline: "" };
    return { scores, headline: state.news, flickable: [state.balls[cueBall]] };
  },
};
