import { ScenePlayer, World, type BodyDef, type Shape, type Shot, type Vec2Like, type WorldSettings } from "fixstep";
import { rotated, type Point } from "../geometry";
import type { BodyId, Flick, GameStatus, Move, Sight } from "../protocol";

/**
 * A demo's rules. They keep all they know in `State`, which is plain data, and they look at no clock,
 * so a game can be rewound, and played again from its moves.
 */
export interface Game<State> {
  build(): World;
  start(world: World): State;
  shot?(flick: Flick): Shot;
  /** Gives the commands for the coming step. A flick among the moves has been checked and made. */
  beforeStep(world: World, state: State, moves: Move[]): void;
  /** Reads the outcome. It gives no commands, since the tick's hash has been taken. */
  afterStep(world: World, state: State): void;
  /** Whether the rules have more to do, though the world may be at rest. */
  busy(state: State): boolean;
  /** How many turns have begun. Without it, each flick begins one. */
  turns?(state: State): number;
  /** With `computer`, the second side's turns are the computer's. */
  status(world: World, state: State, computer: boolean): GameStatus;
  /** Who sees whom. It needs no state, so a replay has it too. */
  sights?(world: World): Sight[];
  /** Finds the computer's move. It yields often, so that the page stays alive. */
  think?(world: World, state: State): Generator<void, Move>;
}

export const circle = (radius: number): Shape => ({ type: "circle", radius });
export const box = (width: number, height: number): Shape => ({ type: "box", width, height });
export const polygon = (points: Vec2Like[], cornerRadius = 0): Shape => ({ type: "polygon", points, cornerRadius });
export const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

export function scenery(name: string, position: Vec2Like, shape: Shape, more: BodyDef = {}): BodyDef {
  return { name, type: "static", position, shape, ...more };
}

export function worldOf(settings: WorldSettings, bodies: readonly BodyDef[]): World {
  const world = new World(settings);
  world.addAll(bodies);
  return world;
}

/** The world at a scene's start. */
export function worldOfScene(text: string, name: string): World {
  using player = new ScenePlayer(text, name);
  return player.world.clone();
}

/** For a game whose flick at full power has this speed. */
export function flickAt(speed: number): (flick: Flick) => Shot {
  return ({ body, angle, power }) => ({ body, velocity: rotated({ x: power * speed, y: 0 }, angle) });
}

export function named(world: World, name: string): BodyId {
  const body = world.findByName(name);
  if (!body) throw new Error(`The level has no body named "${name}".`);
  return body;
}

export const isInPlay = (world: World, body: BodyId): boolean => world.state(body).enabled;
export const positionOf = (world: World, body: BodyId): Point => world.state(body).position;
export const ticksIn = (world: World, seconds: number): number => Math.ceil(seconds * world.settings().tickRate);
