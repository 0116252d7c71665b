/** A world's volumes, for the page to draw and to point at. */

import { quaternion, type Body, type BodyState, type Volume, type World } from "fixstep";
import { length, distance3, product, rotationOf, type Point3, type Pose3 } from "../geometry";
import type { Form, Model, Picked, Ray, Solid } from "../protocol";

type States = ReadonlyMap<Body, BodyState>;

/** The engine's range. */
const mostCoordinate = 1e7;

function poseOf({ position, elevation, angle, tilt }: BodyState): Pose3 {
  const rotation = product(rotationOf({ x: 0, y: 0, z: angle }, 1), tilt);
  return { x: position.x, y: position.y, z: elevation, rotation };
}

const speedOf = ({ velocity, verticalVelocity }: BodyState): number => length(velocity) + Math.abs(verticalVelocity);

/** The enabled bodies that have volumes. */
export function solidsOf(world: World, states: States, earlier: States | undefined, names: boolean): Solid[] {
  const bodies = [...states.keys()];
  const { tickRate } = world.settings();
  return world.volumeStamps(bodies).flatMap((stamp, place) => {
    const id = bodies[place];
    const now = states.get(id)!;
    if (stamp === 0n || !now.enabled) return [];
    const before = earlier?.get(id);
    const to = poseOf(now);
    let from = before?.enabled ? poseOf(before) : to;
    // A body that went much farther than its speed explains was put there, and should not be seen to glide.
    if (before && distance3(from, to) > (4 * (speedOf(before) + speedOf(now))) / tickRate) {
      from = { ...to, rotation: from.rotation };
    }
    return { id, name: names ? world.name(id) : "", stamp, asleep: now.asleep, from, to };
  });
}

/** `surfaces` keeps a mesh or a heightmap from being copied for each use. */
function formOf(volume: Volume<number>, surfaces: Map<string, Form>): Form {
  if (volume.type !== "mesh" && volume.type !== "heightmap") return volume;
  using shared = volume.type === "mesh" ? volume.mesh : volume.heightmap;
  const key = `${volume.type} ${shared.hash()}`;
  if (!surfaces.has(key)) {
    if ("indices" in shared) {
      surfaces.set(key, { type: "mesh", key, points: new Float32Array(shared.points()), indices: shared.indices() });
    } else {
      const { cell, columns, rows } = shared;
      surfaces.set(key, { type: "heightmap", key, cell, columns, rows, heights: new Float32Array(shared.heights()) });
    }
  }
  return surfaces.get(key)!;
}

/** Each stamp is looked for in all the worlds. */
export function modelsOf(worlds: World[], wanted: bigint[]): Map<bigint, Model> {
  const missing = new Set(wanted);
  const models = new Map<bigint, Model>();
  const surfaces = new Map<string, Form>();
  for (const world of worlds) {
    const bodies = world.bodies();
    world.volumeStamps(bodies).forEach((stamp, place) => {
      if (!missing.delete(stamp)) return;
      const { type = "dynamic", sensor = false, volumes = [] } = world.definition(bodies[place]);
      const parts = volumes.map((volume) => ({
        form: formOf(volume, surfaces),
        pose: {
          x: 0,
          y: 0,
          z: 0,
          ...volume.offset,
          rotation: quaternion.toNumbers(quaternion.normalize(volume.rotation ?? [0, 0, 0, 1])),
        },
        sensor: volume.sensor ?? sensor,
      }));
      models.set(stamp, { type, parts });
    });
  }
  return models;
}

/** The part of a ray that is in the engine's range. */
function inRange({ from, direction }: Ray): [Point3, Point3] | undefined {
  let [near, far] = [0, 4 * mostCoordinate];
  for (const axis of ["x", "y", "z"] as const) {
    const ends = [1 - mostCoordinate, mostCoordinate - 1].map((side) => (side - from[axis]) / direction[axis]);
    [near, far] = [Math.max(near, Math.min(...ends)), Math.min(far, Math.max(...ends))];
  }
  const at = (way: number): Point3 => ({
    x: from.x + way * direction.x,
    y: from.y + way * direction.y,
    z: from.z + way * direction.z,
  });
  return near < far ? [at(near), at(far)] : undefined;
}

/** A sensor is see-through, so it is picked only if nothing that can move is behind it. */
export function pick(world: World, ray: Ray): Picked | undefined {
  const ends = inRange(ray);
  const first = ends && world.rayCast3d(...ends, { sensors: true });
  if (!first) return undefined;
  const solid = world.rayCast3d(...ends);
  const moves = solid !== undefined && world.definition(solid.volume.body).type !== "static";
  return { body: (moves ? solid : first).volume.body, ground: moves ? undefined : solid?.point };
}
