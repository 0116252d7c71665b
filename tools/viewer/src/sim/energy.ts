/** The mechanical energy of a world's bodies and particles. What springs hold is not counted. */

import type { Body, World } from "fixstep";
import { dot, minus, origin, plus, scaled, type Point } from "../geometry";

export interface Energy {
  kinetic: number;
  /** Against gravity, from the origin. */
  potential: number;
}

/**
 * The square of a body's radius of gyration, and its center of mass. The engine tells neither, but shows both in how
 * a copy of the body spins when it is struck.
 */
function weigh(copy: World, body: Body, mass: number, position: Point): { gyration: number; center: Point } {
  const spinFrom = (value: Point, point: Point): number => {
    copy.set(body, { velocity: origin, angularVelocity: 0 });
    copy.apply({ do: "apply_impulse", body, value: scaled(value, mass), point });
    return copy.state(body).angularVelocity;
  };
  const [arm, speed] = [1 / 16, 1 / 16];
  const up = spinFrom({ x: 0, y: speed }, position);
  const perArm = (spinFrom({ x: 0, y: speed }, plus(position, { x: arm, y: 0 })) - up) / arm;
  if (perArm === 0) return { gyration: 0, center: position };
  const offset = { x: up / perArm, y: -spinFrom({ x: speed, y: 0 }, position) / perArm };
  return { gyration: speed / perArm, center: minus(position, offset) };
}

export function energyOf(world: World): Energy {
  const { gravity } = world.settings();
  const falls = gravity.x !== 0 || gravity.y !== 0;
  const energy = { kinetic: 0, potential: 0 };
  const bodies = world.bodies();
  using copy = world.clone();
  for (const [i, { enabled, position, velocity, angularVelocity, roll }] of world.states(bodies).entries()) {
    const spin = angularVelocity ** 2 + dot(roll, roll);
    if (!enabled || (!falls && spin + dot(velocity, velocity) === 0)) continue;
    const { type, frozen, gravityScale = 1 } = world.definition(bodies[i]);
    if (type !== "dynamic" || frozen) continue;
    const mass = world.mass(bodies[i]);
    const { gyration, center } =
      falls || spin > 0 ? weigh(copy, bodies[i], mass, position) : { gyration: 0, center: position };
    energy.kinetic += (mass * (dot(velocity, velocity) + gyration * spin)) / 2;
    energy.potential -= mass * gravityScale * dot(gravity, center);
  }
  for (const system of world.particleSystems()) {
    const { gravityScale } = world.particleSettings(system);
    for (const { alive, mass, position, velocity } of world.particles(system)) {
      if (!alive) continue;
      energy.kinetic += (mass * dot(velocity, velocity)) / 2;
      energy.potential -= mass * gravityScale * dot(gravity, position);
    }
  }
  return energy;
}
