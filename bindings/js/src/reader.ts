import * as answers from "./answers.js";
import { ask, c, check, reserve, scoped } from "./engine.js";
import { FixstepError } from "./error.js";
import { constants, layouts } from "./generated/abi.js";
import * as forms from "./generated/forms.js";
import * as results from "./generated/results.js";
import { askEach, type Batch, putBatch, putProbe, putRay3, type QueryVolume, readTransform3D } from "./queries3d.js";
import { askRecord, bitOf, type Form, putRecord, putRecords, readRecord } from "./records.js";
import { predictPaths } from "./turns.js";
import type * as t from "./types.js";
import * as v from "./values.js";

const { queryFilter } = layouts;
const filterForm: Form = {
  name: "filter",
  size: queryFilter.sizeof,
  fields: {
    mask: { kind: "bits", at: queryFilter.mask, bit: bitOf(queryFilter, constants.QUERY_MASK) },
    ignore: { kind: "handle", at: queryFilter.ignore },
    scope: { kind: "uint32", at: queryFilter.scope },
    sensors: { kind: "bool", at: queryFilter.sensors, bit: bitOf(queryFilter, constants.QUERY_SENSORS) },
  },
};
const putFilter = (filter?: t.QueryFilter) => (filter === undefined ? 0 : putRecord(filterForm, filter, "filter"));

const searchForm: Form = {
  name: "search",
  size: layouts.nearestSearch.sizeof,
  fields: {
    point: { kind: "vec2", at: layouts.nearestSearch.point, required: true },
    radius: { kind: "fixed", at: layouts.nearestSearch.radius, required: true },
    ignore: { kind: "handle", at: layouts.nearestSearch.ignore },
  },
};

function putRay(from: t.Vec2Like, to: t.Vec2Like): number {
  const address = reserve(layouts.ray.sizeof);
  v.setVec2(address + layouts.ray.from, from, "from");
  v.setVec2(address + layouts.ray.to, to, "to");
  return address;
}

function putTransform(position: t.Vec2Like, field: string, angle: t.Scalar): number {
  const address = reserve(layouts.transform.sizeof);
  v.setVec2(address + layouts.transform.position, position, field);
  v.setFixed(address + layouts.transform.angle, angle, "angle");
  return address;
}

/** A call that fills a list of structs of the given size. */
type SizedListCall = (out: number, size: number, capacity: number, total: number) => number;

/** A geometry for a query, and how it is turned. */
export type QueryShape = t.Geometry & { angle?: t.Scalar };

function putQueryShape(shape: QueryShape): [address: number, angle: t.Scalar] {
  const address = putRecord(forms.shapeForm, shape, "shape");
  v.setU64(address + layouts.shape.angle, 0n);
  return [address, shape.angle ?? 0];
}

/**
 * The calls that read fixed-point values out of a world. They give `number` on a `World`, which is exact up to a
 * magnitude of 2^21, and `Fixed` on its `exact`. Ties in a query go to the older body.
 */
export abstract class WorldReader<N extends t.Scalar> {
  /** @internal */
  abstract readonly handle: bigint;
  readonly #get: v.Get<N>;

  /** @internal */
  constructor(get: v.Get<N>) {
    this.#get = get;
  }

  settings(): Required<Omit<t.WorldSettings<N>, "preset" | "defaults">> {
    const settings = this.#record<t.WorldSettings<N>>(forms.settingsForm, (out) =>
      c.fxs_world_settings(this.handle, out),
    );
    delete settings.preset;
    return settings as Required<t.WorldSettings<N>>;
  }

  state(body: t.Body): t.BodyState<N> {
    v.toHandle(body, "body");
    return this.states([body])[0];
  }

  states(bodies: t.Bodies): t.BodyState<N>[] {
    return scoped(() => {
      const size = layouts.bodyState.sizeof;
      const handles = v.putBodies(bodies);
      const out = reserve(bodies.length * size);
      check(c.fxs_world_states(this.handle, handles, bodies.length, out, size));
      return v.getAll(out, bodies.length, size, (at) => results.readBodyState(at, this.#get));
    });
  }

  /** Everything about a body. Passing it to `add` makes a copy of the body. */
  definition(body: t.Body): t.BodyDef<N> & { shapes: t.Shape<N>[] } {
    const handle = v.toHandle(body, "body");
    return {
      ...this.#record<t.BodyDef<N>>(forms.bodyDefForm, (out) => c.fxs_body_definition(this.handle, handle, out)),
      shapes: this.#records(forms.shapeForm, (...list) => c.fxs_body_shapes(this.handle, handle, ...list)),
    };
  }

  /** The mass that was given, or the one that follows from the density. */
  mass(body: t.Body): N {
    return ask(8, (out) => c.fxs_body_mass(this.handle, v.toHandle(body, "body"), out), this.#get);
  }

  jointDefinition(joint: t.Joint): t.JointDef<N> {
    const handle = v.toHandle(joint, "joint");
    return this.#record(forms.jointDefForm, (out) => c.fxs_joint_definition(this.handle, handle, out));
  }

  /** What a joint applied to `b` in the last tick. */
  reaction(joint: t.Joint): { force: t.Vec2<N>; torque: N } {
    const torque = layouts.vec2.sizeof;
    return ask(
      torque + 8,
      (out) => c.fxs_joint_reaction(this.handle, v.toHandle(joint, "joint"), out, out + torque),
      (at) => ({ force: v.getVec2(at, this.#get), torque: this.#get(at + torque) }),
    );
  }

  particleSettings(system: t.ParticleSystem): Required<t.ParticleSettings<N>> {
    const handle = v.toHandle(system, "system");
    return this.#record(forms.particleSettingsForm, (out) => c.fxs_particle_system_settings(this.handle, handle, out));
  }

  /** One for each index, so those of removed particles are there too, with `alive` false. */
  particles(system: t.ParticleSystem): t.ParticleState<N>[] {
    return this.#list(layouts.particleState.sizeof, results.readParticleState, (...list) =>
      c.fxs_particle_system_particles(this.handle, v.toHandle(system, "system"), ...list),
    );
  }

  /** In the order of creation. */
  particleLinks(system: t.ParticleSystem): Required<t.ParticleLink<N>>[] {
    return this.#records(forms.particleLinkForm, (...list) =>
      c.fxs_particle_system_links(this.handle, v.toHandle(system, "system"), ...list),
    );
  }

  /** The events of the last step, in time order. */
  events(): t.WorldEvent<N>[] {
    return this.#list(layouts.event.sizeof, answers.readEvent, (...list) => c.fxs_world_events(this.handle, ...list));
  }

  /** What a body touches now. */
  contacts(body: t.Body): t.Contact<N>[] {
    return this.#list(layouts.contact.sizeof, results.readContact, (...list) =>
      c.fxs_body_contacts(this.handle, v.toHandle(body, "body"), ...list),
    );
  }

  /** The closest hit. A ray passes out of a shape that it starts inside. */
  rayCast(from: t.Vec2Like, to: t.Vec2Like, filter?: t.QueryFilter): t.Hit<N> | undefined {
    return scoped(() => this.#castRays(putRay(from, to), 1, filter)[0]);
  }

  /** The closest hit of each ray. A ray is four numbers: x and y of its start, then of its end. */
  rayCastBatch(rays: t.Numbers, filter?: t.QueryFilter): (t.Hit<N> | undefined)[] {
    if (rays.length % 4 !== 0) throw new FixstepError("invalid_value", "rays: must hold four numbers for each ray");
    return scoped(() => this.#castRays(v.putNumbers(rays, "rays"), rays.length / 4, filter));
  }

  /** The first hit on each shape, nearest first. */
  rayCastAll(from: t.Vec2Like, to: t.Vec2Like, filter?: t.QueryFilter): t.Hit<N>[] {
    return this.#list(layouts.hit.sizeof, results.readHit, (...list) =>
      c.fxs_world_ray_cast_all(this.handle, putRay(from, to), putFilter(filter), ...list),
    );
  }

  /** Moves a shape without turning it, and gives the first hit. A start in overlap hits at 0. */
  shapeCast(shape: QueryShape, from: t.Vec2Like, to: t.Vec2Like, filter?: t.QueryFilter): t.Hit<N> | undefined {
    const size = layouts.hit.sizeof;
    const cast = (out: number) => {
      const [geometry, angle] = putQueryShape(shape);
      const start = putTransform(from, "from", angle);
      return c.fxs_world_shape_cast(this.handle, geometry, start, v.putVec2(to, "to"), putFilter(filter), out, size);
    };
    return ask(size, cast, (at) => answers.readHitOrMiss(at, this.#get));
  }

  /** In the order of creation. Shapes that only touch do not overlap. */
  overlapShape(shape: QueryShape, position: t.Vec2Like, filter?: t.QueryFilter): t.ShapeRef[] {
    const call: v.ListCall = (...list) => {
      const [geometry, angle] = putQueryShape(shape);
      const at = putTransform(position, "position", angle);
      return c.fxs_world_overlap_shape(this.handle, geometry, at, putFilter(filter), ...list);
    };
    return v.askList(layouts.shapeRef.sizeof, call, results.readShapeRef);
  }

  overlapPoint(point: t.Vec2Like, filter?: t.QueryFilter): t.ShapeRef[] {
    const call: v.ListCall = (...list) =>
      c.fxs_world_overlap_point(this.handle, v.putVec2(point, "point"), putFilter(filter), ...list);
    return v.askList(layouts.shapeRef.sizeof, call, results.readShapeRef);
  }

  /** The `count` nearest bodies within `radius`, nearest first. Left out, the count is all of them. */
  nearest(point: t.Vec2Like, radius: t.Scalar, count = Infinity, filter?: t.QueryFilter): t.Neighbor<N>[] {
    return scoped(() => {
      const size = layouts.neighbor.sizeof;
      const wanted = count === Infinity ? count : v.toInteger(count, "count");
      const query = [v.putVec2(point, "point"), v.toFixed(radius, "radius"), putFilter(filter)] as const;
      const found = reserve(4);
      for (let room = Math.min(wanted, 256); ; room = Math.min(wanted, 8 * room)) {
        const out = reserve(room * size);
        check(c.fxs_world_nearest(this.handle, ...query, out, size, room, found));
        if (v.getU32(found) === room && room < wanted) continue;
        return v.getAll(out, v.getU32(found), size, (at) => results.readNeighbor(at, this.#get));
      }
    });
  }

  /** Every body no farther than `radius` from the point, nearest first. */
  withinRadius(point: t.Vec2Like, radius: t.Scalar, filter?: t.QueryFilter): t.Neighbor<N>[] {
    return this.nearest(point, radius, Infinity, filter);
  }

  /** For each search, its `count` nearest bodies or as many as there are, nearest first. */
  nearestBatch(searches: readonly t.NearestSearch[], count = 1, filter?: t.QueryFilter): t.Neighbor<N>[][] {
    return scoped(() => {
      const size = layouts.neighbor.sizeof;
      const given = putRecords(searchForm, searches, "searches");
      // The answers must fit in the module's memory.
      const each = v.toInteger(count, "count", 0, Math.floor(2 ** 24 / Math.max(searches.length, 1)));
      const out = reserve(searches.length * each * size);
      check(c.fxs_world_nearest_batch(this.handle, given, searches.length, putFilter(filter), out, size, each));
      return v.getAll(out, searches.length, each * size, (first) => {
        const found: t.Neighbor<N>[] = [];
        for (let at = first; found.length < each; at += size) {
          if (v.getOptional(at + layouts.neighbor.shape + layouts.shapeRef.body) === undefined) break;
          found.push(results.readNeighbor(at, this.#get));
        }
        return found;
      });
    });
  }

  /** A body's pose in space: its `tilt`, then its `angle` about the vertical, then its position and elevation. */
  transform3d(body: t.Body): t.Transform3D<N> {
    v.toHandle(body, "body");
    return this.transforms3d([body])[0];
  }

  transforms3d(bodies: t.Bodies): t.Transform3D<N>[] {
    return scoped(() => {
      const handles = v.putBodies(bodies);
      const fill = (out: number) => c.fxs_world_transforms_3d(this.handle, handles, bodies.length, out);
      return askEach(bodies.length, layouts.transform3.sizeof, fill, (at) => readTransform3D(at, this.#get));
    });
  }

  /**
   * For each body, 0 if it has no volumes, or else a number that changes when they do. A renderer may keep its models by
   * it: bodies that differ only in name, key and state have the same.
   */
  volumeStamps(bodies: t.Bodies): bigint[] {
    return scoped(() => {
      const handles = v.putBodies(bodies);
      const fill = (out: number) => c.fxs_world_volume_stamps(this.handle, handles, bodies.length, out);
      return askEach(bodies.length, 8, fill, v.getU64);
    });
  }

  /** The closest hit on a volume. A ray passes out of one that it starts inside. */
  rayCast3d(from: t.Vec3Like, to: t.Vec3Like, filter?: t.QueryFilter): t.Hit3D<N> | undefined {
    return scoped(() => this.#castRays3d([putRay3(from, to), 1], filter)[0]);
  }

  /** The closest hit of each ray. A ray is six numbers: x, y and z of its start, then of its end. */
  rayCastBatch3d(rays: t.Numbers, filter?: t.QueryFilter): (t.Hit3D<N> | undefined)[] {
    return scoped(() => this.#castRays3d(putBatch(rays, 6, "rays"), filter));
  }

  /** Whether there is a hit at all, as for a line of sight. */
  rayCastAny3d(from: t.Vec3Like, to: t.Vec3Like, filter?: t.QueryFilter): boolean {
    return scoped(() => this.#testRays3d([putRay3(from, to), 1], filter)[0]);
  }

  /** The same for each ray of six numbers. */
  rayCastAnyBatch3d(rays: t.Numbers, filter?: t.QueryFilter): boolean[] {
    return scoped(() => this.#testRays3d(putBatch(rays, 6, "rays"), filter));
  }

  /** The first hit on each volume, nearest first. */
  rayCastAll3d(from: t.Vec3Like, to: t.Vec3Like, filter?: t.QueryFilter): t.Hit3D<N>[] {
    return this.#list(layouts.hit3.sizeof, results.readHit3D, (...list) =>
      c.fxs_world_ray_cast_all_3d(this.handle, putRay3(from, to), putFilter(filter), ...list),
    );
  }

  /** Moves a convex volume without turning it, and gives the first hit. A start in overlap hits at 0. */
  shapeCast3d(volume: QueryVolume, from: t.Vec3Like, to: t.Vec3Like, filter?: t.QueryFilter): t.Hit3D<N> | undefined {
    const size = layouts.hit3.sizeof;
    const cast = (out: number) => {
      const path = [...putProbe(volume, from, "from"), v.putVec3(to, "to")] as const;
      return c.fxs_world_shape_cast_3d(this.handle, ...path, putFilter(filter), out, size);
    };
    return ask(size, cast, (at) => answers.readHit3DOrMiss(at, this.#get));
  }

  /** Each volume that a convex one overlaps, in the order of creation, with the shortest way out of it. */
  overlap3d(volume: QueryVolume, position: t.Vec3Like, filter?: t.QueryFilter): t.Hit3D<N>[] {
    return this.#list(layouts.hit3.sizeof, results.readHit3D, (...list) =>
      c.fxs_world_overlap_3d(this.handle, ...putProbe(volume, position, "position"), putFilter(filter), ...list),
    );
  }

  /** The highest surface that faces up, at or under a point. */
  groundUnder(point: t.Vec3Like, filter?: t.QueryFilter): t.GroundHit<N> | undefined {
    return scoped(() => this.#findGrounds([v.putVec3(point, "point"), 1], filter)[0]);
  }

  /** The same for each point of three numbers. */
  groundUnderBatch(points: t.Numbers, filter?: t.QueryFilter): (t.GroundHit<N> | undefined)[] {
    return scoped(() => this.#findGrounds(putBatch(points, 3, "points"), filter));
  }

  /** Where a flick would take a body, for an aiming line: the start, each contact and the end of each tick. */
  predictShot(body: t.Body, velocity: t.Vec2Like, maxTicks: number): t.PathPoint<N>[] {
    return this.#list(layouts.pathPoint.sizeof, answers.readPathPoint, (...list) => {
      const shot = [v.toHandle(body, "body"), v.putVec2(velocity, "velocity"), v.toTick(maxTicks, "maxTicks")] as const;
      return c.fxs_world_predict_shot(this.handle, ...shot, ...list);
    });
  }

  /** Where a shot would take each body, for aiming lines. It is played on a copy. */
  predictPaths(shot: t.Shot, options: t.SettleOptions = {}): t.ShotPaths<N> {
    return predictPaths(this.handle, shot, options, this.#get);
  }

  #castRays(rays: number, count: number, filter?: t.QueryFilter): (t.Hit<N> | undefined)[] {
    const size = layouts.hit.sizeof;
    const cast = (out: number) => c.fxs_world_ray_cast_batch(this.handle, rays, count, putFilter(filter), out, size);
    return askEach(count, size, cast, (at) => answers.readHitOrMiss(at, this.#get));
  }

  #castRays3d([rays, count]: Batch, filter?: t.QueryFilter): (t.Hit3D<N> | undefined)[] {
    const size = layouts.hit3.sizeof;
    const cast = (out: number) => c.fxs_world_ray_cast_batch_3d(this.handle, rays, count, putFilter(filter), out, size);
    return askEach(count, size, cast, (at) => answers.readHit3DOrMiss(at, this.#get));
  }

  #testRays3d([rays, count]: Batch, filter?: t.QueryFilter): boolean[] {
    const cast = (out: number) => c.fxs_world_ray_cast_any_3d(this.handle, rays, count, putFilter(filter), out);
    return askEach(count, 1, cast, v.getBool);
  }

  #findGrounds([points, count]: Batch, filter?: t.QueryFilter): (t.GroundHit<N> | undefined)[] {
    const size = layouts.groundHit.sizeof;
    const find = (out: number) => c.fxs_world_ground_under(this.handle, points, count, putFilter(filter), out, size);
    return askEach(count, size, find, (at) => answers.readGroundOrMiss(at, this.#get));
  }

  #record<T>(form: Form, call: (out: number) => number): T {
    return askRecord<T>(form, call, this.#get);
  }

  #records<T>(form: Form, call: SizedListCall): T[] {
    return this.#list(form.size, (at, get) => readRecord<T>(form, at, get), call);
  }

  #list<T>(size: number, read: (at: number, get: v.Get<N>) => T, call: SizedListCall): T[] {
    return v.askList(
      size,
      (out, capacity, total) => call(out, size, capacity, total),
      (at) => read(at, this.#get),
    );
  }
}
