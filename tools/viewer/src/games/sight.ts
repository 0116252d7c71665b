/** Two squads walk a terrain with the 3D character controller, and exact rays say who sees whom. */

import type { Character3D, World } from "fixstep";
import scene from "../../../../examples/scenes/line-of-sight.json?raw";
import { distance, fullTurn, heading, minus, scaled, unit, type Point, type Point3 } from "../geometry";
import type { BodyId, Sight } from "../protocol";
import { named, positionOf, worldOfScene, type Game } from "./game";

export const squads = [
  { name: "Coral", color: "#ff7a5c" },
  { name: "Blue", color: "#4aa8ff" },
];

/** The player's unit, which is Coral's. */
export const scout = "Coral scout";

/** Each unit goes round its places. */
const rounds: Record<string, [number, number][]> = {
  [scout]: [
    [-17, -8],
    [-5, -5],
    [-4, -17],
    [-5, -5],
    [-17, -8],
    [-18, -15],
  ],
  "Coral 2": [
    [-11, 7],
    [-3, 17],
    [-20, 15],
    [-20, -3],
  ],
  "Coral 3": [
    [-9.5, -12],
    [-20, -6],
    [-20, -18],
    [-9.5, -21],
  ],
  "Blue 1": [
    [11, -8],
    [4, -18],
    [20, -18],
  ],
  "Blue 2": [
    [5, 19],
    [5, 3],
    [20, 9],
    [20, 19],
  ],
  "Blue 3": [
    [11, -8],
    [21, 0],
    [2, -3],
  ],
};

const walkingSpeed = 3.5;
const turningRate = 8;
const eyeHeight = 1.9;
/** The scene's category for the land and what stands on it. Units do not hide each other. */
const obstacles = 1;

interface Walker {
  character: Character3D;
  /** Its place in its round. */
  next: number;
  /** For how long something has held it up. */
  stuckSeconds: number;
}

interface State {
  walkers: Record<string, Walker>;
  /** Once the player has sent the scout somewhere, it leaves its round. */
  goal?: Point3;
}

function walk(world: World, walker: Walker, goal: Point): boolean {
  const { body } = walker.character;
  const { position, velocity, angle } = world.state(body);
  const { tickRate } = world.settings();
  const way = minus(goal, position);
  const speed = Math.min(walkingSpeed, distance(goal, position) * tickRate);
  const arrived = distance(goal, position) < 0.05;
  const turn = arrived ? 0 : heading(way) - angle;
  const angularVelocity = (turn - fullTurn * Math.round(turn / fullTurn)) * Math.min(turningRate, tickRate);
  world.set(body, { angularVelocity });
  world.driveCharacter3d(walker.character, { walk: scaled(unit(way), arrived ? 0 : speed) });
  const isHeldUp = Math.hypot(velocity.x, velocity.y) < walkingSpeed / 4;
  walker.stuckSeconds = isHeldUp ? walker.stuckSeconds + 1 / tickRate : 0;
  return arrived || walker.stuckSeconds > 1;
}

function sights(world: World): Sight[] {
  const [coral, blue] = squads.map(({ name }) =>
    Object.keys(rounds).flatMap((each) => (each.startsWith(name) && world.findByName(each)) || []),
  );
  const eyeOf = (body: BodyId): Point3 => ({ ...positionOf(world, body), z: world.state(body).elevation + eyeHeight });
  return coral.flatMap((from) =>
    blue.map((to) => {
      const blockedAt = world.rayCast3d(eyeOf(from), eyeOf(to), { mask: obstacles })?.fraction;
      return { from, to, eyeHeight, blockedAt };
    }),
  );
}

export const sight: Game<State> = {
  build: () => worldOfScene(scene, "line-of-sight.json"),

  start(world) {
    const walkerOf = (name: string): Walker => ({
      character: { body: named(world, name), stepHeight: 0.4 },
      next: 0,
      stuckSeconds: 0,
    });
    return { walkers: Object.fromEntries(Object.keys(rounds).map((name) => [name, walkerOf(name)])) };
  },

  beforeStep(world, state, moves) {
    for (const move of moves) if (move.kind === "walk") state.goal = move.to;
    for (const [name, walker] of Object.entries(state.walkers)) {
      const [x, y] = rounds[name][walker.next];
      if (!walk(world, walker, (name === scout && state.goal) || { x, y })) continue;
      walker.next = (walker.next + 1) % rounds[name].length;
      walker.stuckSeconds = 0;
    }
  },

  afterStep() {},

  busy: () => true,

  sights,

  status(world, { goal }) {
    const clear = sights(world).filter(({ blockedAt }) => blockedAt === undefined);
    const inSight = [clear.map(({ from }) => from), clear.map(({ to }) => to)].map((units) => new Set(units).size);
    const scores = squads.map(({ name, color }, side) => ({ label: `${name} in sight`, value: inSight[side], color }));
    return { headline: "", scores, goal };
  },
};
