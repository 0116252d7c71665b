import type { Box } from "../geometry";
import type { GameStatus } from "../protocol";
import type { Placed } from "../stage/figures";
import type { Pen } from "../stage/pen";
import type { Aim } from "../stage/renderer";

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
