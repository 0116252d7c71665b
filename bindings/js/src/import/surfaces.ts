import { layouts } from "../generated/abi.js";
import { Heightmap, Mesh } from "../meshes.js";
import type { Scalar } from "../types.js";
import { refuseKey, toBool, toFixed, toObject } from "../values.js";
import { type FileReader, Importer, toNonZero } from "./importer.js";

export interface MeshOptions {
  /** Lengths in the file are multiplied by this. Default: 1. */
  scale?: Scalar;
  /** Keeps the file's axes. Otherwise its (x, y, z) becomes (x, -z, y). */
  zUp?: boolean;
  /** If given, only this object or group of an OBJ, or this glTF node with its children. */
  object?: string;
}

export interface HeightmapOptions {
  /** The distance between pixels. Default: 1. */
  cell?: Scalar;
  /** The height of black. Default: 0. */
  low?: Scalar;
  /** The height of white. */
  high: Scalar;
  /** The top row is at y = 0. Otherwise the bottom row is. */
  yDown?: boolean;
}

/** Runs an import whose options are at `given`, and gives its handle in the importers' module. */
async function importHandle(
  importer: Importer,
  path: string,
  read: FileReader,
  given: number,
  layout: { files: number; fileCount: number },
  call: (path: number, options: number, out: number) => number,
): Promise<bigint> {
  const name = importer.putText(path, "path");
  const out = importer.reserve(8);
  await importer.callWithFiles(path, read, (files, count) => {
    importer.view.setUint32(given + layout.files, files, true);
    importer.view.setUint32(given + layout.fileCount, count, true);
    return call(name, given, out);
  });
  return importer.view.getBigUint64(out, true);
}

/** The bytes of a list whose items have `size` bytes each. */
function fetchList(importer: Importer, size: number, call: (out: number, room: number, total: number) => number) {
  const total = importer.reserve(4);
  importer.check(call(0, 0, total));
  const count = importer.view.getUint32(total, true);
  const out = importer.reserve(size * count);
  importer.check(call(out, count, total));
  return importer.c.memory.buffer.slice(out, out + size * count);
}

/** The limits of a mesh and a heightmap keep each of their numbers exact. */
function toNumbers(bytes: ArrayBuffer): Float64Array {
  const raw = new BigInt64Array(bytes);
  return new Float64Array(raw.length).map((_, place) => Number(raw[place]) / 2 ** 32);
}

/** Reads an .obj, .gltf or .glb file, after `init`. `read` is asked for it, and once for each buffer that it needs. */
export async function importMesh(path: string, read: FileReader, options: MeshOptions = {}): Promise<Mesh> {
  const { scale = 1, zUp = false, object = "", ...others } = toObject(options, "options") as MeshOptions;
  Object.keys(others).forEach(refuseKey);
  const importer = await Importer.start();
  const { c } = importer;
  const layout = layouts.meshOptions;
  const given = importer.putStructs(layout.sizeof, [
    {
      [layout.size]: layout.sizeof,
      [layout.object]: importer.putText(object, "object"),
      [layout.zUp]: Number(toBool(zUp, "zUp")),
    },
  ]);
  importer.view.setBigInt64(given + layout.scale, toNonZero(scale, "scale"), true);

  const mesh = await importHandle(importer, path, read, given, layout, c.fxs_import_mesh);
  const points = fetchList(importer, layouts.vec3.sizeof, (...list) => c.fxs_mesh_points(mesh, ...list));
  const indices = fetchList(importer, 4, (...list) => c.fxs_mesh_indices(mesh, ...list));
  return new Mesh(toNumbers(points), new Uint32Array(indices));
}

/** Reads a grey PNG of 16 bits or fewer, after `init`. */
export async function importHeightmap(path: string, read: FileReader, options: HeightmapOptions): Promise<Heightmap> {
  const {
    cell = 1,
    low = 0,
    high,
    yDown = false,
    ...others
  } = toObject(options, "options") as Partial<HeightmapOptions>;
  Object.keys(others).forEach(refuseKey);
  const importer = await Importer.start();
  const { c } = importer;
  const layout = layouts.heightmapOptions;
  const given = importer.putStructs(layout.sizeof, [
    { [layout.size]: layout.sizeof, [layout.yDown]: Number(toBool(yDown, "yDown")) },
  ]);
  importer.view.setBigInt64(given + layout.cell, toNonZero(cell, "cell"), true);
  importer.view.setBigInt64(given + layout.low, toFixed(low, "low"), true);
  importer.view.setBigInt64(given + layout.high, toFixed(high, "high"), true);

  const map = await importHandle(importer, path, read, given, layout, c.fxs_import_heightmap);
  const grid = importer.reserve(16);
  importer.check(c.fxs_heightmap_grid(map, grid, grid + 8, grid + 12));
  const heights = fetchList(importer, 8, (...list) => c.fxs_heightmap_heights(map, ...list));
  return new Heightmap(cell, importer.view.getUint32(grid + 8, true), toNumbers(heights));
}
