import type { World } from "fixstep";
import type { Point } from "../geometry";
import type { BodyId, GameStatus, Move } from "../protocol";

export interface LevelBody {
  name: string;
  [key: string]: unknown;
}

/** A scene file's contents, less its format and version. */
export interface Level {
  world: object;
  defaults?: object;
  bodies: LevelBody[];
}

/**
 * A demo's rules. They keep all they know in `State`, which is plain data, and they look at no clock,
 * so a game can be rewound, and played again from its moves.
 */
export interface Game<State> {
  level: Level;
  start(world: World): State;
  /** Gives the commands for the coming step. A flick among the moves has been checked and made. */
  beforeStep(world: World, state: State, moves: Move[]): void;
  /** Reads the outcome. It gives no commands, since the tick's hash has been taken. */
  afterStep(world: World, state: State): void;
  /** Whether the rules have more to do, though the world may be at rest. */
  busy(state: State): boolean;
  status(world: World, state: State): GameStatus;
}

export const pair = ({ x, y }: Point): [number, number] => [x, y];
export const circle = (radius: number): object => ({ type: "circle", radius });
export const box = (width: number, height: number): object => ({ type: "box", width, height });
export const polygon = (points: number[][]): object => ({ type: "polygon", points });
export const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

export function scenery(name: string, position: number[], shape: object, more: object = {}): LevelBody {
  return { name, type: "static", position, shape, ...more };
}

export function named(world: World, name: string): BodyId {
  const body = world.findByName(name);
  if (!body) throw new Error(`The level has no body named "${name}".`);
  return body;
}

export const isInPlay = (world: World, body: BodyId): boolean => world.state(body).enabled;
export const positionOf = (world: World, body: BodyId): Point => world.state(body).position;
export const ticksIn = (world: World, seconds: number): number => Math.ceil(seconds * world.settings().tickRate);
