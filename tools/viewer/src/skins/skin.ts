import type { Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import type { Box, Point } from "../geometry";
import type { AimPoint, BodyId, GameStatus } from "../protocol";

/** A flick that the player is lining up. */
export interface Aim {
  body: BodyId;
  velocity: Point;
  /** From 0 to 1. */
  power: number;
  path: AimPoint[];
}

export interface Moment {
  fraction: number;
  tickRate: number;
  /** Absent in a replay. */
  status?: GameStatus;
}

/** How a world looks. A skin knows its bodies by their names. */
export interface Skin {
  /** What "fit" shows. Without it, every body. */
  extent?: Box;
  /** Whether it may stand on end on an upright screen. */
  mayTurn?: boolean;
  /** What never changes, with the static bodies. */
  drawScenery?(pen: Pen, statics: Placed[]): void;
  drawBodies(pen: Pen, figures: Placed[], moment: Moment): void;
  drawAim?(pen: Pen, figure: Placed, aim: Aim): void;
}
