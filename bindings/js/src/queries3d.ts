// The arguments and answers of the queries of volumes.
import { check, reserve } from "./engine.js";
import { layouts } from "./generated/abi.js";
import { volumeForm } from "./generated/forms.js";
import { putRecord } from "./records.js";
import type * as t from "./types.js";
import * as v from "./values.js";

/** A convex geometry for a query, and how it is turned. */
export type QueryVolume = Exclude<t.Geometry3D, { type: "mesh" | "heightmap" }> & { rotation?: t.QuaternionLike };

export function putProbe(volume: QueryVolume, position: t.Vec3Like, field: string): [geometry: number, pose: number] {
  const { rotation = [0, 0, 0, 1], ...geometry } = v.toObject(volume, "volume");
  const pose = reserve(layouts.transform3.sizeof);
  v.setVec3(pose + layouts.transform3.position, position, field);
  v.setQuaternion(pose + layouts.transform3.rotation, rotation, "volume.rotation");
  return [putRecord(volumeForm, geometry, "volume"), pose];
}

export function putRay3(from: t.Vec3Like, to: t.Vec3Like): number {
  const address = reserve(layouts.ray3.sizeof);
  v.setVec3(address + layouts.ray3.from, from, "from");
  v.setVec3(address + layouts.ray3.to, to, "to");
  return address;
}

/** Rays or points in the scratch space. */
export type Batch = [address: number, count: number];

export function putBatch(numbers: t.Numbers, each: number, field: string): Batch {
  const count = v.countItems(numbers, each, field);
  return [v.putNumbers(numbers, field), count];
}

/** Makes a call that gives one answer of this size for each item, and reads them. */
export function askEach<T>(count: number, size: number, call: (out: number) => number, read: (at: number) => T): T[] {
  const out = reserve(count * size);
  check(call(out));
  return v.getAll(out, count, size, read);
}

export function readTransform3D<N>(at: number, get: v.Get<N>): t.Transform3D<N> {
  const { position, rotation } = layouts.transform3;
  return { position: v.getVec3(at + position, get), rotation: v.getQuaternion(at + rotation, get) };
}
