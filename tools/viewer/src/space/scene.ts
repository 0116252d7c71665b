/** Draws volumes with three.js. The page loads this module only for a world that has some. */

import {
  Box3,
  Color,
  DirectionalLight,
  HemisphereLight,
  Matrix4,
  Quaternion,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Pose3 } from "../geometry";
import type { Form, Model, Solid } from "../protocol";
import { Batches } from "./batches";
import { shapeOf, type Shape } from "./forms";
import { Orbit } from "./orbit";

/** A solid as it is drawn just now. */
export interface Shown {
  model: Model;
  pose: Pose3;
  /** Of the part with this place. */
  color(part: number): string;
  /** All of it is see-through, as a sensor is. */
  ghost?: boolean;
}

const unscaled = new Vector3(1, 1, 1);
const [position, rotation] = [new Vector3(), new Quaternion()];

function setPose(matrix: Matrix4, pose: Pose3, origin = new Vector3()): Matrix4 {
  const { x, y, z, w } = pose.rotation;
  return matrix.compose(position.subVectors(pose, origin), rotation.set(x, y, z, w), unscaled);
}

export function poseBetween({ from, to }: Solid, fraction: number): Pose3 {
  const [a, b] = [from, to].map(({ rotation: { x, y, z, w } }) => new Quaternion(x, y, z, w));
  const { x, y, z } = position.lerpVectors(from, to, fraction);
  return { x, y, z, rotation: a.slerp(b, fraction) };
}

export class SpaceScene {
  readonly orbit = new Orbit();
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  private readonly scene = new Scene();
  private readonly opaque = new Batches(1);
  private readonly clear = new Batches(0.3);
  private readonly shapes = new WeakMap<Form, Shape>();
  private readonly colors = new Map<string, Color>();

  /** Throws if the browser has no WebGL. `restored` is called when the GPU is back after a loss. */
  constructor(restored: () => void) {
    const sky = new HemisphereLight("#ffffff", "#4a4f58", 1.5);
    const sun = new DirectionalLight("#fff6e6", 1.9);
    sky.position.set(0, 0, 1);
    sun.position.set(0.6, -0.7, 0.75);
    this.scene.add(sky, sun, this.opaque, this.clear);
    this.renderer.domElement.addEventListener("webglcontextrestored", restored);
  }

  fit(solids: Shown[]): void {
    const box = new Box3();
    for (const { model, pose } of solids) {
      for (const part of model.parts) {
        const matrix = setPose(new Matrix4(), pose).multiply(setPose(new Matrix4(), part.pose));
        box.union(this.shapeOf(part.form).bounds.clone().applyMatrix4(matrix));
      }
    }
    this.orbit.fit(box.min.equals(box.max) ? box.expandByScalar(1) : box);
  }

  /** The picture must be copied before the browser's next frame. */
  render(solids: Shown[], width: number, height: number): HTMLCanvasElement {
    const { renderer, orbit, opaque, clear } = this;
    const [body, volume, piece] = [new Matrix4(), new Matrix4(), new Matrix4()];
    const eye = (): Vector3 => new Vector3().applyMatrix4(volume.clone().invert());
    opaque.begin();
    clear.begin();
    for (const solid of solids) {
      setPose(body, solid.pose, orbit.eye);
      solid.model.parts.forEach(({ form, pose, sensor }, place) => {
        setPose(volume, pose).premultiply(body);
        const color = this.colorOf(solid.color(place));
        for (const each of this.shapeOf(form).pieces(eye, orbit.pixelAt(solid.pose))) {
          const matrix = each.matrix ? piece.multiplyMatrices(volume, each.matrix) : volume;
          (sensor || solid.ghost ? clear : opaque).put(each, matrix, color);
        }
      });
    }
    opaque.end();
    clear.end();
    const canvas = renderer.domElement;
    if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
    renderer.render(this.scene, orbit.camera);
    return canvas;
  }

  private shapeOf(form: Form): Shape {
    if (!this.shapes.has(form)) this.shapes.set(form, shapeOf(form));
    return this.shapes.get(form)!;
  }

  private colorOf(name: string): Color {
    if (!this.colors.has(name)) this.colors.set(name, new Color(name));
    return this.colors.get(name)!;
  }
}
