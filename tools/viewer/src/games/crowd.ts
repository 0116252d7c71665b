/** Two squads of `push` bodies march to their flags, and go round a line of guards that neither can shift. */

import type { BodyDef, BodyState, World } from "fixstep";
import { clamp, distance, distanceToSegment, dot, length, minus, scaled, unit, type Point } from "../geometry";
import type { BodyId } from "../protocol";
import { circle, named, range, scenery, worldOf, type Game } from "./game";

export const field = { halfWidth: 30, halfHeight: 17, unitRadius: 0.4 };

export const squads = [
  { name: "coral", label: "Coral", color: "#ff8a6b", side: -1 },
  { name: "teal", label: "Teal", color: "#4fd1c5", side: 1 },
];

const squadSize = 240;
const marchingSpeed = 7;
/** A unit this near its place has arrived. */
const nearEnough = 0.12;
/** Of two units, the one with the higher priority does not yield. */
const priority = { idle: 0, walking: 1, holding: 2 };

/** The line runs along x = 0, between two pillars. `end` is where the way round them is clear. */
const line = { half: 7.6, end: 11.2 };
const posts: Point[] = range(17).map((i) => ({ x: 0, y: 0.875 * (i - 8) }));
const pillars = [
  ...[-1, 1].map((side) => ({ x: 0, y: 9 * side, radius: 1.5 })),
  ...[-1, 1].flatMap((side) => [-1, 1].map((end) => ({ x: 10 * side, y: 12 * end, radius: 1.2 }))),
];

/** Every place where a unit may be told to stand. */
const lattice: Point[] = range(39)
  .flatMap((row) => range(60).map((file) => ({ x: file - 29.75 + (row % 2) / 2, y: 0.875 * (row - 19) })))
  .filter((at) => pillars.every((pillar) => distance(at, pillar) > pillar.radius + 0.6))
  .filter((at) => Math.abs(at.x) > 1.5 || Math.abs(at.y) > line.end);

interface Troop {
  units: BodyId[];
  /** Each unit has a place of its own: sent to one point, they would shove each other for ever. */
  places: Point[];
  priorities: number[];
  arrived: number;
}

interface State {
  flags: Point[];
  squads: Troop[];
  guards: Troop;
  holding: boolean;
}

/** Where the line is in the way: the side on which to go round it, and how far that is. */
function detour(at: Point, place: Point): { side: number; far: number } | undefined {
  const crossesAt = at.y + ((place.y - at.y) * at.x) / (at.x - place.x);
  if (at.x * place.x > 0 || !(Math.abs(crossesAt) < line.end)) return undefined;
  const [left, right] = [Math.sign(place.x), -Math.sign(place.x)].map((side) => {
    const end = { x: 0, y: side * line.end };
    return { side, far: distance(at, end) + distance(end, place) };
  });
  // Each would rather keep to its left, so that the two squads do not meet head on.
  return left.far < right.far + line.end ? left : { ...right, far: right.far + line.end };
}

const wayLength = (at: Point, place: Point): number => detour(at, place)?.far ?? distance(at, place);

/** For each flag, the nearest places that an earlier one has not taken. */
function camps(flags: Point[]): Point[][] {
  let free = lattice;
  return flags.map((flag) => {
    const from = { x: flag.x || 0.01, y: flag.y }; // A flag on the line is on one side of it.
    const sorted = free
      .map((place) => ({ place, far: wayLength(from, place) }))
      .sort((a, b) => a.far - b.far)
      .map(({ place }) => place);
    free = sorted.slice(squadSize);
    return sorted.slice(0, squadSize);
  });
}

const starts = camps(squads.map(({ side }) => ({ x: 19 * side, y: 0 })));

/** Lets units swap places where that shortens their ways, so that few have to cross a camp. */
function swapPlaces(places: Point[], states: BodyState[], tick: number): void {
  const cost = (i: number, place: Point): number => wayLength(states[i].position, place) ** 2;
  for (let round = 0; round < 6; ++round) {
    const offset = 1 + ((6 * tick + round) % (places.length - 1));
    for (let i = 0; i < places.length; ++i) {
      const j = (i + offset) % places.length;
      if (cost(i, places[j]) + cost(j, places[i]) >= cost(i, places[i]) + cost(j, places[j])) continue;
      [places[i], places[j]] = [places[j], places[i]];
    }
  }
}

/** The engine finds no paths. A unit walks straight until it is at the line or a pillar, and then along it. */
function directionTo(at: Point, place: Point, holding: boolean): Point {
  const straight = unit(minus(place, at));
  const side = holding && Math.abs(at.x) < 3 ? detour(at, place)?.side : undefined;
  if (side) {
    const inTheCorner = side * at.y > line.half - 2 && Math.abs(at.x) < 2.1;
    const across = (inTheCorner ? -0.7 : 0.7) * Math.sign(place.x);
    return side * at.y < line.end ? unit({ x: across, y: side }) : { x: Math.sign(place.x), y: 0 };
  }
  const pillar = pillars.find(
    (each) => distance(at, each) < each.radius + 1 && distanceToSegment(each, at, place) < each.radius + 0.3,
  );
  if (!pillar) return straight;
  const out = unit(minus(at, pillar));
  const along = { x: -out.y, y: out.x };
  return scaled(along, dot(along, straight) < 0 ? -1 : 1);
}

/** Every order goes into the replay, so a unit gets one only when it has strayed from the last. */
function steer(world: World, troop: Troop, states: BodyState[], holding: boolean, fixedPriority?: number): void {
  const { tickRate } = world.settings();
  troop.arrived = 0;
  troop.units.forEach((body, i) => {
    const { position, velocity } = states[i];
    const far = distance(position, troop.places[i]);
    const speed = far < nearEnough ? 0 : Math.min(marchingSpeed, far * Math.min(5, tickRate));
    const wanted = scaled(directionTo(position, troop.places[i], holding), speed);
    const pushPriority = fixedPriority ?? (far > 1 ? priority.walking : priority.idle);
    if (pushPriority !== troop.priorities[i]) world.set(body, { pushPriority });
    troop.priorities[i] = pushPriority;
    if (speed === 0) troop.arrived += 1;
    if (length(minus(wanted, velocity)) <= 0.2 * speed) return;
    // Sixteenths are short to write down.
    world.setVelocity(body, { x: Math.round(16 * wanted.x) / 16, y: Math.round(16 * wanted.y) / 16 });
  });
}

const bodiesAt = (name: string, places: Point[]): BodyDef[] =>
  places.map((position, i) => ({ name: `${name} ${i + 1}`, position }));

function troopOf(world: World, name: string, places: Point[]): Troop {
  const units = places.map((_, i) => named(world, `${name} ${i + 1}`));
  return { units, places, priorities: units.map(() => priority.idle), arrived: 0 };
}

const hasArrived = ({ arrived, units }: Troop): boolean => arrived === units.length;

export const crowd: Game<State> = {
  build: () =>
    worldOf(
      {
        preset: "crowd",
        firmPushes: true,
        bounds: { min: [-field.halfWidth, -field.halfHeight], max: [field.halfWidth, field.halfHeight], mode: "clamp" },
        defaults: { shape: circle(field.unitRadius), restitution: 0, linearDamping: 0 },
      },
      [
        ...pillars.map(({ x, y, radius }, i) => scenery(`pillar ${i + 1}`, [x, y], circle(radius))),
        ...bodiesAt("guard", posts),
        ...squads.flatMap(({ name }, i) => bodiesAt(name, starts[i])),
      ],
    ),

  start(world) {
    const flags = squads.map(({ side }) => ({ x: -20 * side, y: -3 * side }));
    return {
      flags,
      squads: camps(flags).map((places, i) => troopOf(world, squads[i].name, places)),
      guards: troopOf(world, "guard", posts),
      holding: true,
    };
  },

  beforeStep(world, state, moves) {
    const { halfWidth, halfHeight } = field;
    for (const move of moves) {
      if (move.kind === "keys" && move.pressed === "hold") state.holding = !state.holding;
      if (move.kind !== "flag") continue;
      state.flags[move.flag] = {
        x: clamp(move.to.x, -halfWidth, halfWidth),
        y: clamp(move.to.y, -halfHeight, halfHeight),
      };
    }
    if (moves.some(({ kind }) => kind === "flag")) {
      camps(state.flags).forEach((places, i) => (state.squads[i].places = places));
    }
    for (const squad of state.squads) {
      const states = world.states(squad.units);
      swapPlaces(squad.places, states, world.tick);
      steer(world, squad, states, state.holding);
    }
    const { guards, holding } = state;
    steer(world, guards, world.states(guards.units), false, holding ? priority.holding : priority.idle);
  },

  afterStep() {},

  busy: (state) => ![...state.squads, state.guards].every(hasArrived),

  status(_, state) {
    const stance = state.holding ? "The line holds" : "The line gives way";
    return {
      headline: state.squads.every(hasArrived) ? `All ${2 * squadSize} have arrived` : stance,
      flags: state.flags,
      lit: state.holding ? ["hold"] : [],
      scores: squads.map(({ label, color }, i) => ({
        label: `${label} in place`,
        color,
        value: state.squads[i].arrived,
      })),
    };
  },
};
