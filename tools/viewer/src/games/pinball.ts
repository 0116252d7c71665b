/** Three balls of pinball. The keys only set the joints' motors. */

import type { World } from "fixstep";
import { origin, scaled, type Point } from "../geometry";
import type { BodyId, Key } from "../protocol";
import { named, positionOf, ticksIn, type Game } from "./game";
import { ballSpot, buildPinball, cabinet, laneNames, plungerSpot, sides, targetNames } from "./pinball_table";

const ballsInAGame = 3;
const flipperSpeed = { up: 15, down: 9 };
const plunger = { pullSpeed: 2.2, leastPull: 0.5, speed: 33, speedByPull: 6 };
const points = { bumper: 100, sling: 10, target: 250, lane: 200, mill: 50, bank: 2500 };
const kicks = { bumper: 15, sling: 12 };
const secondsOfFlash = 0.15;
const secondsBetweenBalls = 1;

interface State {
  ball: BodyId;
  held: Key[];
  /** The plunger is being pulled, and has not been let fly. */
  pulling: boolean;
  score: number;
  multiplier: number;
  ballsLeft: number;
  launched: number;
  /** What the last step's hits leave to do. */
  kicks: Point[];
  hitTargets: string[];
  lanesLit: string[];
  /** By a body's name, the tick at which its lamp goes out. */
  flashes: Record<string, number>;
  /** Once the ball has drained: the tick at which it is over. */
  nextBallAt?: number;
}

function setMotor(world: World, name: string, motorSpeed: number): void {
  const joint = world.findJoint(name)!;
  if (Math.abs(world.jointDefinition(joint).motorSpeed! - motorSpeed) < 0.001) return;
  world.replaceJoint(joint, { ...world.exact.jointDefinition(joint), motorSpeed });
}

const isInLane = (world: World, { ball }: State): boolean => positionOf(world, ball).x > cabinet.lane;

/** A tap is a launch too: the plunger always goes back some way. */
function workPlunger(world: World, state: State, down: boolean): void {
  const pull = plungerSpot.y - positionOf(world, named(world, "plunger")).y;
  if (down) {
    state.pulling = true;
    setMotor(world, "plunger", -plunger.pullSpeed);
  } else if (state.pulling && pull >= plunger.leastPull) {
    state.pulling = false;
    if (isInLane(world, state)) state.launched = ballsInAGame - state.ballsLeft + 1;
    setMotor(world, "plunger", plunger.speed + plunger.speedByPull * pull);
  }
}

function dropTargets(world: World, state: State): void {
  for (const name of state.hitTargets.splice(0)) world.set(named(world, name), { enabled: false });
  const targets = targetNames.map((name) => named(world, name));
  // They rise again only when the ball is well clear of them.
  if (world.states(targets).some(({ enabled }) => enabled) || positionOf(world, state.ball).x > 6) return;
  state.score += points.bank * state.multiplier;
  for (const target of targets) world.set(target, { enabled: true });
}

/** `normal` points out of what was hit. */
function hit(world: World, state: State, name: string, normal: Point, speed: number): void {
  const kind = (Object.keys(points) as (keyof typeof points)[]).find((each) => name.includes(each));
  // Only a sling's long face kicks, and not a ball that merely leans on it.
  if (!kind || (kind === "sling" && (normal.y < 0.2 || normal.y > 0.7 || speed < 2))) return;
  state.score += points[kind] * state.multiplier;
  state.flashes[name] = world.tick + ticksIn(world, secondsOfFlash);
  // Even kicks would let the ball bounce between two slings for ever.
  const vigor = 0.6 + Number(world.hash() % 60n) / 100;
  if (kind === "bumper" || kind === "sling") state.kicks.push(scaled(normal, vigor * kicks[kind]));
  if (kind === "target") state.hitTargets.push(name);
  if (kind === "lane" && !state.lanesLit.includes(name)) state.lanesLit.push(name);
  if (state.lanesLit.length === laneNames.length)
    Object.assign(state, { lanesLit: [], multiplier: state.multiplier + 1 });
}

export const pinball: Game<State> = {
  build: buildPinball,

  start: (world) => ({
    ball: named(world, "ball"),
    held: [],
    pulling: false,
    score: 0,
    multiplier: 1,
    ballsLeft: ballsInAGame,
    launched: 0,
    kicks: [],
    hitTargets: [],
    lanesLit: [],
    flashes: {},
  }),

  beforeStep(world, state, moves) {
    // A key that went down and up within the tick still counts.
    const keys = moves.filter((move) => move.kind === "keys");
    state.held = keys.at(-1)?.held ?? state.held;
    const isDown = (key: Key): boolean => state.held.includes(key) || keys.some(({ pressed }) => pressed === key);
    for (const { key, sign } of sides) {
      setMotor(world, `${key} flipper`, sign * (isDown(key) ? -flipperSpeed.up : flipperSpeed.down));
    }
    workPlunger(world, state, isDown("down"));
    for (const value of state.kicks.splice(0)) world.apply({ do: "apply_impulse", body: state.ball, value });
    dropTargets(world, state);
    if (state.nextBallAt === undefined || world.tick < state.nextBallAt) return;
    Object.assign(state, { nextBallAt: undefined, ballsLeft: state.ballsLeft - 1, multiplier: 1 });
    if (state.ballsLeft > 0) {
      world.set(state.ball, { enabled: true, position: ballSpot, velocity: origin, angularVelocity: 0 });
    }
  },

  afterStep(world, state) {
    for (const event of world.events()) {
      if (!("b" in event) || event.b.body !== state.ball) continue;
      const name = world.name(event.a.body);
      if (event.type === "pocketed") state.nextBallAt = world.tick + ticksIn(world, secondsBetweenBalls);
      if (event.type === "contact_begin") hit(world, state, name, event.normal, event.closingSpeed);
      if (event.type === "sensor_enter") hit(world, state, name, origin, 0);
    }
  },

  busy: (state) => state.pulling || state.nextBallAt !== undefined,

  turns: (state) => state.launched,

  status(world, state) {
    const { score, ballsLeft, multiplier, flashes } = state;
    const waiting = ballsLeft > 0 && isInLane(world, state);
    return {
      scores: [
        { label: multiplier > 1 ? `Score ×${multiplier}` : "Score", value: score, color: "#ff5fa8" },
        { label: "Balls", value: ballsLeft, color: "#d5dde8" },
      ],
      headline: waiting ? `Ball ${ballsInAGame - ballsLeft + 1}: pull the plunger` : "",
      outcome: ballsLeft === 0 ? { title: "Game over", reason: `You scored ${score}.` } : undefined,
      lit: [...state.lanesLit, ...Object.keys(flashes).filter((name) => flashes[name] > world.tick)],
    };
  },
};
