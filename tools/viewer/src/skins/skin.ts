import type { Placed } from "../drawing/figures";
import type { Pen } from "../drawing/pen";
import type { Box } from "../geometry";
import type { AimLines, Flick, GameStatus } from "../protocol";

/** A flick that is being lined up. */
export interface Aim extends Flick {
  lines?: AimLines;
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
  /** What "fit" shows on an upright screen, if all of it would be too small. It may follow the play. */
  closeUp?(figures: Placed[]): Box;
  /** Whether it may stand on end on an upright screen. */
  mayTurn?: boolean;
  /** What never changes, with the static bodies. */
  drawScenery?(pen: Pen, statics: Placed[]): void;
  drawBodies(pen: Pen, figures: Placed[], moment: Moment): void;
  /** Of a body's volume with this place, if not the usual one. */
  colorOf?(name: string, part: number): string | undefined;
  drawAim?(pen: Pen, figure: Placed, aim: Aim): void;
}
