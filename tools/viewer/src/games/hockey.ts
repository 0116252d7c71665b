/** Air hockey through `fixstep serve`, which runs no game code. So the score is read from the world. */

import type { World } from "fixstep";
import scene from "../../hockey.json?raw";
import { clamp, type Point } from "../geometry";
import { worldOfScene } from "./game";

export const rink = { halfLength: 8, halfWidth: 4.5, halfGoal: 1.9, malletRadius: 0.65 };

/** By seat. Each defends the goal on its `side`. */
export const teams = [
  { name: "Coral", color: "#ff7a5c", side: -1 },
  { name: "Blue", color: "#4aa8ff", side: 1 },
];

export const malletName = (seat: number): string => `player${seat} mallet`;

export const buildRink = (): World => worldOfScene(scene, "hockey.json");

/** By seat. A goal is a pocket, which leaves each puck where it went in. */
export function goalsIn(world: World): number[] {
  const taken = world.states(world.bodies()).filter(({ enabled }) => !enabled);
  return teams.map(({ side }) => taken.filter(({ position }) => -side * position.x > rink.halfLength).length);
}

/** The nearest point that the seat's mallet can reach. */
export function withinReach(seat: number, { x, y }: Point): Point {
  const { halfLength, halfWidth, malletRadius } = rink;
  const { side } = teams[seat];
  return {
    x: side * clamp(side * x, malletRadius + 0.05, halfLength - malletRadius),
    y: clamp(y, malletRadius - halfWidth, halfWidth - malletRadius),
  };
}
