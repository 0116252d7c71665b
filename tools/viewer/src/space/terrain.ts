/** A heightmap as square patches, which are coarser the farther they are from the eye. */

import { Box3, BufferAttribute, BufferGeometry, Color, Vector3 } from "three";
import type { Form } from "../protocol";

type Heightmap = Extract<Form, { type: "heightmap" }>;

/** A patch has at most this many cells on a side, at any level. */
const side = 64;
/** A patch is split while the eye is nearer than this many times its width. */
const splitWithin = 1.5;
const shades = { low: new Color("#c8d4d0"), high: new Color("#fff3d9") };

/** It takes every `stride`th sample from this column and row on. */
export interface Patch {
  column: number;
  row: number;
  stride: number;
}

export class Terrain {
  readonly bounds = new Box3();

  constructor(private readonly map: Heightmap) {
    let [lowest, highest] = [Infinity, -Infinity];
    for (let place = 0; place < map.heights.length; ++place) {
      lowest = Math.min(lowest, map.heights[place]);
      highest = Math.max(highest, map.heights[place]);
    }
    this.bounds.min.set(0, 0, lowest);
    this.bounds.max.set((map.columns - 1) * map.cell, (map.rows - 1) * map.cell, highest);
  }

  /** `eye` is in the heightmap's frame. */
  patchesSeenFrom(eye: Vector3): Patch[] {
    const { columns, rows, cell } = this.map;
    const within = (column: number, row: number, stride: number): Patch[] => {
      if (column >= columns - 1 || row >= rows - 1) return [];
      const cells = side * stride;
      const box = this.bounds.clone();
      box.min.setX(column * cell).setY(row * cell);
      box.max.setX((column + cells) * cell).setY((row + cells) * cell);
      if (stride === 1 || box.distanceToPoint(eye) > splitWithin * cells * cell) return [{ column, row, stride }];
      return [0, 1, 2, 3].flatMap((quarter) =>
        within(column + ((quarter & 1) * cells) / 2, row + ((quarter >> 1) * cells) / 2, stride / 2),
      );
    };
    return within(0, 0, 2 ** Math.max(0, Math.ceil(Math.log2((Math.max(columns, rows) - 1) / side))));
  }

  /** A skirt hangs from its edges, and hides the cracks beside a coarser patch. */
  geometryOf({ column, row, stride }: Patch): BufferGeometry {
    const { columns, rows, cell, heights } = this.map;
    const { min, max } = this.bounds;
    const samples = (first: number, count: number): number[] => {
      const cells = Math.min(side, Math.ceil((count - 1 - first) / stride));
      const inner = Array.from({ length: cells + 1 }, (_, i) => Math.min(first + i * stride, count - 1));
      return [inner[0], ...inner, inner[cells]];
    };
    const [xs, ys] = [samples(column, columns), samples(row, rows)];
    const [points, normals, colors] = [0, 1, 2].map(() => new Float32Array(3 * xs.length * ys.length));
    const indices: number[] = [];
    const color = new Color();
    ys.forEach((y, j) => {
      xs.forEach((x, i) => {
        const here = j * xs.length + i;
        const height = heights[y * columns + x];
        const hangsAlongX = (i === 0 || i === xs.length - 1) && x > 0 && x < columns - 1;
        const hangsAlongY = (j === 0 || j === ys.length - 1) && y > 0 && y < rows - 1;
        const drop = hangsAlongX || hangsAlongY ? 2 * stride * cell : 0;
        points.set([x * cell, y * cell, Math.max(height - drop, min.z)], 3 * here);
        color.lerpColors(shades.low, shades.high, (height - min.z) / (max.z - min.z || 1)).toArray(colors, 3 * here);
        this.normalAt(x, y, stride).toArray(normals, 3 * here);
        const across = here - xs.length - 1;
        if (i > 0 && j > 0) indices.push(across, across + 1, here, across, here, here - 1);
      });
    });
    const geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(points, 3))
      .setAttribute("color", new BufferAttribute(colors, 3))
      .setIndex(indices);
    // A small map shows its triangles. On one of many patches, that would show the skirts too.
    if (Math.max(columns, rows) > side + 1) geometry.setAttribute("normal", new BufferAttribute(normals, 3));
    return geometry;
  }

  private normalAt(column: number, row: number, stride: number): Vector3 {
    const { columns, rows, cell, heights } = this.map;
    const [west, east] = [Math.max(column - stride, 0), Math.min(column + stride, columns - 1)];
    const [south, north] = [Math.max(row - stride, 0), Math.min(row + stride, rows - 1)];
    const fallAlongX = (heights[row * columns + west] - heights[row * columns + east]) / (east - west);
    const fallAlongY = (heights[south * columns + column] - heights[north * columns + column]) / (north - south);
    return new Vector3(fallAlongX, fallAlongY, cell).normalize();
  }
}
