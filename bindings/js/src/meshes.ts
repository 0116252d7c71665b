import { ask, c, check, heap, reserve, scoped } from "./engine.js";
import { refuse } from "./error.js";
import { layouts } from "./generated/abi.js";
import { Owner } from "./owner.js";
import { Resource } from "./resource.js";
import type { Numbers, Scalar } from "./types.js";
import * as v from "./values.js";

export type Indices = readonly number[] | Uint8Array | Uint16Array | Uint32Array | Int32Array;

/**
 * It never changes and belongs to no world. Whatever uses it holds a reference of its own, so it may be disposed of at
 * any time. Its limits keep each of its numbers exact as a `number`.
 */
export abstract class SharedGeometry extends Resource {
  /** The same for equal contents, on every platform. */
  hash(): bigint {
    return ask(8, (out) => c.fxs_content_hash(this.handle, out), v.getU64);
  }
}

function askNumbers(each: number, call: v.ListCall): Float64Array<ArrayBuffer> {
  return scoped(() => {
    const [at, count] = v.fetchList(8 * each, call);
    return new Float64Array(each * count).map((_, place) => v.getNumber(at + 8 * place));
  });
}

function putIndices(indices: Indices): [address: number, count: number] {
  const count = 3 * v.countItems(indices, 3, "indices");
  const address = reserve(4 * count);
  for (let place = 0; place < count; ++place) v.setU32(address + 4 * place, v.toInteger(indices[place], "indices"));
  return [address, count];
}

/** A surface of triangles. */
export class Mesh extends SharedGeometry {
  /** A point is three numbers. A triangle is three indices of points, counter-clockwise as seen from outside. */
  constructor(points: Numbers, indices: Indices);
  /** @internal */
  constructor(owner: Owner);
  constructor(points: Numbers | Owner, indices?: Indices) {
    const create = (out: number) => {
      const count = v.countItems(points as Numbers, 3, "points");
      const corners = v.putNumbers(points as Numbers, "points");
      return c.fxs_mesh_create(corners, count, ...putIndices(indices as Indices), out);
    };
    super("mesh", points instanceof Owner ? points : ask(8, create, v.getU64));
  }

  points(): Float64Array<ArrayBuffer> {
    return askNumbers(layouts.vec3.sizeof / 8, (...list) => c.fxs_mesh_points(this.handle, ...list));
  }

  indices(): Uint32Array<ArrayBuffer> {
    return scoped(() => {
      const [at, count] = v.fetchList(4, (...list) => c.fxs_mesh_indices(this.handle, ...list));
      return new Uint32Array(heap.buffer, at, count).slice();
    });
  }
}

/** A terrain: heights on a square grid, with the first at the volume's origin. */
export class Heightmap extends SharedGeometry {
  readonly cell: number;
  readonly columns: number;
  readonly rows: number;

  /** `heights` holds rows along y, each of `columns` samples along x. The samples are `cell` apart. */
  constructor(cell: Scalar, columns: number, heights: Numbers);
  /** @internal */
  constructor(owner: Owner);
  constructor(cell: Scalar | Owner, columns?: number, heights?: Numbers) {
    const create = (out: number) => {
      const grid = [v.toFixed(cell, "cell"), v.toInteger(columns, "columns")] as const;
      const count = v.countItems(heights as Numbers, 1, "heights");
      return c.fxs_heightmap_create(...grid, v.putNumbers(heights as Numbers, "heights"), count, out);
    };
    super("heightmap", cell instanceof Owner ? cell : ask(8, create, v.getU64));
    [this.cell, this.columns, this.rows] = ask(
      16,
      (out) => c.fxs_heightmap_grid(this.handle, out, out + 8, out + 12),
      (at) => [v.getNumber(at), v.getU32(at + 8), v.getU32(at + 12)],
    );
  }

  heights(): Float64Array<ArrayBuffer> {
    return askNumbers(1, (...list) => c.fxs_heightmap_heights(this.handle, ...list));
  }
}

/** @internal How a definition's member holds a mesh or a heightmap. */
export function sharedKind(name: string, Class: new (owner: Owner) => SharedGeometry) {
  return {
    size: 8,
    write(at: number, value: unknown, path: string): void {
      v.setU64(at, value instanceof Class ? value.handle : refuse(path, `a ${name}`, value));
    },
    /** Trades the lent handle for one of its own, so that the loan keeps no memory alive. */
    read(at: number): SharedGeometry {
      const lent = v.getU64(at);
      const own = ask(8, (out) => c.fxs_share(lent, out), v.getU64);
      check(c.fxs_destroy(lent));
      return new Class(new Owner(name.toLowerCase(), own));
    },
  };
}
