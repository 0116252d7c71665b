/** Each form of volume as pieces, which many volumes can share. */

import {
  Box3,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CylinderGeometry,
  Matrix4,
  SphereGeometry,
  Vector3,
} from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import type { Point3 } from "../geometry";
import type { Form } from "../protocol";
import { Terrain } from "./terrain";

export interface Piece {
  /** Pieces with the same key have the same geometry. */
  key: string;
  build: () => BufferGeometry;
  /** In its volume's frame. */
  matrix?: Matrix4;
}

/** A form that is ready to draw. */
export interface Shape {
  bounds: Box3;
  /** `eye` gives the camera's place in the volume's frame, and `pixel` the length of one there. */
  pieces(eye: () => Vector3, pixel: number): Piece[];
}

const pointPixels = 3.5;

const ball = { key: "ball", build: () => new SphereGeometry(1, 24, 12).rotateX(Math.PI / 2) };
const drum = { key: "drum", build: () => new CylinderGeometry(1, 1, 1, 24).rotateX(Math.PI / 2) };
const cube = { key: "cube", build: () => new BoxGeometry() };

const sized = (piece: Piece, x: number, y: number, z: number, lift = 0): Piece => ({
  ...piece,
  matrix: new Matrix4().makeScale(x, y, z).setPosition(0, 0, lift),
});

const centered = (x: number, y: number, z: number): Box3 =>
  new Box3().setFromCenterAndSize(new Vector3(), new Vector3(x, y, z));
const always = (bounds: Box3, ...pieces: Piece[]): Shape => ({ bounds, pieces: () => pieces });

function hullOf(points: readonly Point3[]): Shape {
  const corners = points.map((point) => new Vector3().copy(point));
  const bounds = new Box3().setFromPoints(corners);
  // Each point becomes a tiny tetrahedron, since the library cannot wrap a hull that is flat.
  const speck = bounds.min.distanceTo(bounds.max) / 2000 || 1e-3;
  const specks = [new Vector3(1, 1, 1), new Vector3(1, -1, -1), new Vector3(-1, 1, -1), new Vector3(-1, -1, 1)];
  const grown = (corner: Vector3): Vector3[] => specks.map((way) => corner.clone().addScaledVector(way, speck));
  return always(bounds, { key: JSON.stringify(points), build: () => new ConvexGeometry(corners.flatMap(grown)) });
}

export function shapeOf(form: Form): Shape {
  switch (form.type) {
    case "point":
      return {
        bounds: centered(0, 0, 0),
        pieces: (_, pixel) => [sized(ball, pointPixels * pixel, pointPixels * pixel, pointPixels * pixel)],
      };
    case "sphere":
      return shapeOf({ type: "capsule", length: 0, radius: form.radius });
    case "box": {
      const { x, y, z } = form.size;
      return always(centered(x, y, z), sized(cube, x, y, z));
    }
    case "cylinder": {
      const { radius, length } = form;
      return always(centered(2 * radius, 2 * radius, length), sized(drum, radius, radius, length));
    }
    case "capsule": {
      const { radius } = form;
      const half = Math.max(form.length / 2 - radius, 0);
      const cap = (lift: number): Piece => sized(ball, radius, radius, radius, lift);
      const pieces = half > 0 ? [cap(half), cap(-half), sized(drum, radius, radius, 2 * half)] : [cap(0)];
      return always(centered(2 * radius, 2 * radius, 2 * (half + radius)), ...pieces);
    }
    case "hull":
      return hullOf(form.points);
    case "mesh": {
      const build = (): BufferGeometry =>
        new BufferGeometry()
          .setAttribute("position", new BufferAttribute(form.points, 3))
          .setIndex(new BufferAttribute(form.indices, 1));
      return always(new Box3().setFromArray(form.points), { key: form.key, build });
    }
    case "heightmap": {
      const terrain = new Terrain(form);
      return {
        bounds: terrain.bounds,
        pieces: (eye) =>
          terrain.patchesSeenFrom(eye()).map((patch) => ({
            key: `${form.key} ${patch.column} ${patch.row} ${patch.stride}`,
            build: () => terrain.geometryOf(patch),
          })),
      };
    }
  }
}
