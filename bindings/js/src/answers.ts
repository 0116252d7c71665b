// Reads the results that generated/results.ts does not, or not in their final form.
import { layouts } from "./generated/abi.js";
import { readAnyEvent, readGroundHit, readHit, readHit3D } from "./generated/results.js";
import type * as t from "./types.js";
import { type Get, getBool, getCount, getOptional, getText, getU64, getVec2 } from "./values.js";

/** Drops the keys that mean nothing for the event's type. */
export function readEvent<N>(at: number, get: Get<N>): t.WorldEvent<N> {
  const event = readAnyEvent(at, get);
  const { type, time, a, b, point, normal, closingSpeed, impulse } = event;
  switch (type) {
    case "contact_begin":
      return { type, time, a, b, point, normal, closingSpeed, impulse };
    case "contact_end":
    case "sensor_enter":
    case "sensor_exit":
      return { type, time, a, b };
    case "bounds_exit":
      return { type, time, a, point };
    case "pocketed":
      return { type, time, a, b, point };
    case "joint_break":
      return { type, time, a, b, joint: event.joint as t.Joint };
    default:
      return event as t.WorldEvent<N>;
  }
}

const isMiss = (shapeRef: number) => getOptional(shapeRef + layouts.shapeRef.body) === undefined;

export function readHitOrMiss<N>(at: number, get: Get<N>): t.Hit<N> | undefined {
  return isMiss(at + layouts.hit.shape) ? undefined : readHit(at, get);
}

export function readHit3DOrMiss<N>(at: number, get: Get<N>): t.Hit3D<N> | undefined {
  return isMiss(at + layouts.hit3.volume) ? undefined : readHit3D(at, get);
}

export function readGroundOrMiss<N>(at: number, get: Get<N>): t.GroundHit<N> | undefined {
  return isMiss(at + layouts.groundHit.volume) ? undefined : readGroundHit(at, get);
}

export function readPathPoint<N>(at: number, get: Get<N>): t.PathPoint<N> {
  const { position, time, hit, pocket } = layouts.pathPoint;
  return {
    position: getVec2(at + position, get),
    time: get(at + time),
    hit: getOptional<t.Body>(at + hit),
    pocket: getOptional<t.Body>(at + pocket),
  };
}

export function readDifference(at: number): t.Difference | undefined {
  const difference = layouts.difference;
  if (!getBool(at + difference.found)) return undefined;
  return {
    tick: getCount(at + difference.tick),
    body: getOptional<t.Body>(at + difference.body),
    key: getU64(at + difference.key),
    name: getText(at + difference.name),
    field: getText(at + difference.field),
    valueA: getText(at + difference.valueA),
    valueB: getText(at + difference.valueB),
  };
}
