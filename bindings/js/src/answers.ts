// Reads the C API's output structs.
import { eventTypes, layouts } from "./abi.js";
import type * as t from "./types.js";
import { type Get, getBody, getBool, getOptional, getText, getTick, getU32, getU64, getVec2 } from "./values.js";

export function readState<N>(at: number, get: Get<N>): t.BodyState<N> {
  const state = layouts.bodyState;
  return {
    position: getVec2(at + state.position, get),
    angle: get(at + state.angle),
    velocity: getVec2(at + state.velocity, get),
    angularVelocity: get(at + state.angularVelocity),
    elevation: get(at + state.elevation),
    verticalVelocity: get(at + state.verticalVelocity),
    key: getU64(at + state.key),
    enabled: getBool(at + state.enabled),
    asleep: getBool(at + state.asleep),
  };
}

export function readShapeRef(at: number): t.ShapeRef {
  const { body, key, shape, tag } = layouts.shapeRef;
  return { body: getBody(at + body), key: getU64(at + key), shape: getU32(at + shape), tag: getU32(at + tag) };
}

export function readEvent<N>(at: number, get: Get<N>): t.WorldEvent<N> {
  const event = layouts.event;
  const type = eventTypes[getU32(at + event.type)];
  const time = get(at + event.time);
  const a = readShapeRef(at + event.a);
  if (type === "bounds_exit") return { type, time, a, point: getVec2(at + event.point, get) };
  const b = readShapeRef(at + event.b);
  if (type === "joint_break") return { type, time, a, b, joint: getU64(at + event.joint) as t.Joint };
  if (type !== "contact_begin") return { type, time, a, b };
  const point = getVec2(at + event.point, get);
  const normal = getVec2(at + event.normal, get);
  const closingSpeed = get(at + event.closingSpeed);
  return { type, time, a, b, point, normal, closingSpeed, impulse: get(at + event.impulse) };
}

export function readContact<N>(at: number, get: Get<N>): t.Contact<N> {
  const { shape, other, point, normal } = layouts.contact;
  return {
    shape: getU32(at + shape),
    other: readShapeRef(at + other),
    point: getVec2(at + point, get),
    normal: getVec2(at + normal, get),
  };
}

export function readHit<N>(at: number, get: Get<N>): t.Hit<N> {
  const shape = readShapeRef(at + layouts.hit.shape);
  const point = getVec2(at + layouts.hit.point, get);
  const normal = getVec2(at + layouts.hit.normal, get);
  return { shape, fraction: get(at + layouts.hit.fraction), point, normal };
}

export function readHitOrMiss<N>(at: number, get: Get<N>): t.Hit<N> | undefined {
  return getOptional(at + layouts.hit.shape + layouts.shapeRef.body) === undefined ? undefined : readHit(at, get);
}

export function readNeighbor<N>(at: number, get: Get<N>): t.Neighbor<N> {
  const { shape, distance, point } = layouts.neighbor;
  return { shape: readShapeRef(at + shape), distance: get(at + distance), point: getVec2(at + point, get) };
}

export function readPathPoint<N>(at: number, get: Get<N>): t.PathPoint<N> {
  const { position, time, hit } = layouts.pathPoint;
  return { position: getVec2(at + position, get), time: get(at + time), hit: getOptional<t.Body>(at + hit) };
}

export function readDifference(at: number): t.Difference | undefined {
  const difference = layouts.difference;
  if (!getBool(at + difference.found)) return undefined;
  return {
    tick: getTick(at + difference.tick),
    body: getOptional<t.Body>(at + difference.body),
    key: getU64(at + difference.key),
    name: getText(at + difference.name),
    field: getText(at + difference.field),
    valueA: getText(at + difference.valueA),
    valueB: getText(at + difference.valueB),
  };
}
