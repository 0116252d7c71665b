/** The engine's character controller among walls, steps, a slope, ledges and a lift. */

import type { BodyDef, Character, World } from "fixstep";
import { distance } from "../geometry";
import type { BodyId } from "../protocol";
import { box, circle, isInPlay, named, polygon, positionOf, scenery, worldOf, type Game } from "./game";

export const room = { halfWidth: 14, height: 13 };

const walkingSpeed = 6;
const jumpingSpeed = 12.5;
const lift = { low: 1.6, high: 8.4, speed: 2 };
const coins: [number, number][] = [
  [-11.5, 2.4],
  [-10, 8.6],
  [-5, 6],
  [0, 8.8],
  [3, 1],
  [6, 10.2],
  [8.5, 3],
  [12.2, 11],
];

const block = (name: string, left: number, right: number, top: number, bottom = 0, more: BodyDef = {}): BodyDef =>
  scenery(name, [(left + right) / 2, (top + bottom) / 2], box(right - left, top - bottom), more);
const ledge = (name: string, left: number, right: number, top: number): BodyDef =>
  block(`${name} ledge`, left, right, top, top - 0.25, { oneWay: true });

interface State {
  hero: Character;
  lift: BodyId;
  coins: BodyId[];
  direction: number;
  /** Until the player first steers: where it was, and for how long a wall has held it there. */
  roaming?: { x: number; seconds: number };
}

function roam(world: World, state: State): void {
  const { roaming } = state;
  if (!roaming) return;
  const { x } = positionOf(world, state.hero.body);
  roaming.seconds = Math.abs(x - roaming.x) < 0.001 ? roaming.seconds + 1 / world.settings().tickRate : 0;
  roaming.x = x;
  if (roaming.seconds < 0.8) return;
  roaming.seconds = 0;
  state.direction = -state.direction;
}

function runLift(world: World, body: BodyId): void {
  const { position, velocity } = world.state(body);
  const pastItsStop = velocity.y > 0 ? position.y >= lift.high : position.y <= lift.low;
  if (pastItsStop) world.setVelocity(body, { x: 0, y: -velocity.y });
}

export const character: Game<State> = {
  build: () =>
    worldOf(
      {
        preset: "rigid",
        gravity: [0, -25],
        bounds: { min: [-room.halfWidth, -1], max: [room.halfWidth, 30], mode: "clamp" },
      },
      [
        block("floor", -15, 15, 0, -1.2),
        block("west wall", -15, -14, room.height),
        block("east wall", 14, 15, room.height),
        block("top step", -14, -9, 1.2),
        block("upper step", -9, -8.2, 0.9),
        block("middle step", -8.2, -7.4, 0.6),
        block("low step", -7.4, -6.6, 0.3),
        scenery(
          "slope",
          [0, 0],
          polygon([
            [4, 0],
            [7.5, 0],
            [7.5, 1.4],
          ]),
        ),
        block("terrace", 7.5, 14, 1.4),
        block("pier", 9.6, 10.4, 3.6, 1.4),
        ledge("low", -12.5, -9.5, 3.8),
        ledge("middle", -7, -3, 4.8),
        ledge("west", -12, -8, 7.4),
        ledge("high", -2, 2, 7.4),
        ledge("east", 4, 8.5, 9),
        {
          name: "lift",
          type: "kinematic",
          position: [12.2, 4],
          velocity: [0, lift.speed],
          shape: box(2.6, 0.3),
          oneWay: true,
        },
        ...coins.map((position, i) => scenery(`coin ${i + 1}`, position, circle(0.3), { sensor: true })),
        { name: "hero", position: [-2, 0.8], shape: box(0.9, 1.5), response: "slide", inertia: 0 },
      ],
    ),

  start: (world) => ({
    hero: { body: named(world, "hero"), stepHeight: 0.35 },
    lift: named(world, "lift"),
    coins: coins.map((_, i) => named(world, `coin ${i + 1}`)),
    direction: 1,
    roaming: { x: 0, seconds: 0 },
  }),

  beforeStep(world, state, moves) {
    const walks = moves.filter((move) => move.kind === "keys");
    for (const { held } of walks) {
      state.direction = Number(held.includes("right")) - Number(held.includes("left"));
      state.roaming = undefined;
    }
    roam(world, state);
    runLift(world, state.lift);
    const hero = positionOf(world, state.hero.body);
    for (const coin of state.coins) {
      if (isInPlay(world, coin) && distance(positionOf(world, coin), hero) < 1) world.set(coin, { enabled: false });
    }
    world.driveCharacter(state.hero, {
      walk: state.direction * walkingSpeed,
      jump: walks.some(({ pressed }) => pressed === "up") ? jumpingSpeed : 0,
      drop: walks.some(({ pressed }) => pressed === "down"),
    });
  },

  afterStep() {},

  busy: () => true,

  status(world, state) {
    const left = state.coins.filter((coin) => isInPlay(world, coin)).length;
    return {
      headline: "",
      outcome: left === 0 ? { title: "Every coin found", reason: `All ${coins.length} are yours.` } : undefined,
      scores: [{ label: "Coins left", value: left, color: "#f2b544" }],
    };
  },
};
