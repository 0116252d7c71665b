import { Box3, PerspectiveCamera, Vector3 } from "three";
import type { Margins, Viewpoint } from "../drawing/camera";
import { clamp, type Point, type Point3 } from "../geometry";
import type { Ray } from "../protocol";

const fieldOfView = 35;
const radiansPerPixel = 0.006;
const steepest = Math.PI / 2 - 0.01;
const usual = { heading: -1.85, pitch: 0.62 };

/** A camera that goes round a point, with z up. Its points, for the gestures, are the canvas's CSS pixels. */
export class Orbit implements Viewpoint {
  /** It stands at the origin, and the world is drawn about it, since a GPU computes in 32-bit floats. */
  readonly camera = new PerspectiveCamera(fieldOfView);
  readonly eye = new Vector3();
  readonly scale = 1;
  private readonly target = new Vector3();
  private distance = 10;
  private angles = { ...usual };
  private size = { width: 1, height: 1, margins: { side: 0, top: 0, bottom: 0 } };
  /** Set until the user moves the view, so that a resize fits it again. */
  private fitted?: Box3;

  resize(width: number, height: number, margins: Margins): void {
    this.size = { width, height, margins };
    if (this.fitted) this.fit(this.fitted);
    else this.update();
  }

  /** Comes as near as it can with every corner of the box inside the margins. */
  fit(box: Box3): void {
    const { width, height, margins } = this.size;
    this.angles = { ...usual };
    box.getCenter(this.target);
    this.update();
    const toView = this.camera.quaternion.clone().invert();
    const corners = [box.min.x, box.max.x]
      .flatMap((x) => [box.min.y, box.max.y].flatMap((y) => [box.min.z, box.max.z].map((z) => new Vector3(x, y, z))))
      .map((corner) => corner.sub(this.target).applyQuaternion(toView));
    const room = { x: width - 2 * margins.side, y: height - margins.top - margins.bottom };
    // Along each axis of the screen, the two sides of the view touch a corner each, and meet at the eye.
    const [across, up] = (["x", "y"] as const).map((axis) => {
      const slope = Math.max(room[axis], 1) / 2 / this.focalLength;
      const [a, b] = [1, -1].map((side) =>
        Math.max(...corners.map((corner) => side * corner[axis] + slope * corner.z)),
      );
      return { middle: (a - b) / 2, distance: (a + b) / 2 / slope };
    });
    this.target.add(new Vector3(across.middle, up.middle, 0).applyQuaternion(this.camera.quaternion));
    this.distance = Math.max(across.distance, up.distance);
    this.pan({ x: 0, y: (margins.top - margins.bottom) / 2 });
    // The eye stays, and the point that it goes round comes back to the box's level.
    const share = (box.getCenter(new Vector3()).z - this.target.z) / (this.eye.z - this.target.z);
    this.target.lerp(this.eye, share);
    this.distance *= 1 - share;
    this.update();
    this.fitted = box;
  }

  toWorld(pixel: Point): Point {
    return pixel;
  }

  drag(pixels: Point): void {
    const { heading, pitch } = this.angles;
    this.angles = {
      heading: heading - pixels.x * radiansPerPixel,
      pitch: clamp(pitch + pixels.y * radiansPerPixel, -steepest, steepest),
    };
    this.moved();
  }

  pan(pixels: Point): void {
    this.target.sub(this.span(pixels));
    this.moved();
  }

  /** What is under `pixel`, as far away as the target, stays there. */
  zoom(factor: number, pixel?: Point): void {
    const distance = clamp(this.distance / factor, 1e-3, 1e8);
    if (pixel) this.target.addScaledVector(this.span(this.fromMiddle(pixel)), 1 - distance / this.distance);
    this.distance = distance;
    this.moved();
  }

  rayThrough(pixel: Point): Ray {
    const direction = this.span(this.fromMiddle(pixel)).add(this.target).sub(this.eye).normalize();
    return { from: { ...this.eye }, direction: { ...direction } };
  }

  /** The world's length for one pixel, at a point. */
  pixelAt(point: Point3): number {
    return this.eye.distanceTo(point) / this.focalLength;
  }

  /** The pixels of the ends of as much of a segment as is in front of the camera. */
  project(a: Point3, b: Point3 = a): [Point, Point] | undefined {
    const ends = [a, b].map((end) =>
      new Vector3().subVectors(end, this.eye).applyMatrix4(this.camera.matrixWorldInverse),
    );
    const [nearer, farther] = ends[0].z > ends[1].z ? ends : [ends[1], ends[0]];
    const nearest = -this.camera.near;
    if (farther.z > nearest) return undefined;
    if (nearer.z > nearest) nearer.lerp(farther, (nearer.z - nearest) / (nearer.z - farther.z));
    const [from, to] = ends.map(({ x, y, z }) => ({
      x: this.size.width / 2 - (x / z) * this.focalLength,
      y: this.size.height / 2 + (y / z) * this.focalLength,
    }));
    return [from, to];
  }

  /** In pixels. */
  private get focalLength(): number {
    return this.size.height / 2 / Math.tan((fieldOfView * Math.PI) / 360);
  }

  private fromMiddle({ x, y }: Point): Point {
    return { x: x - this.size.width / 2, y: y - this.size.height / 2 };
  }

  /** The world's vector, at the target, for one in pixels. */
  private span({ x, y }: Point): Vector3 {
    return new Vector3(x, -y, 0)
      .applyQuaternion(this.camera.quaternion)
      .multiplyScalar(this.distance / this.focalLength);
  }

  private moved(): void {
    this.fitted = undefined;
    this.update();
  }

  private update(): void {
    const { camera, distance, angles } = this;
    const level = Math.cos(angles.pitch);
    const back = new Vector3(
      level * Math.cos(angles.heading),
      level * Math.sin(angles.heading),
      Math.sin(angles.pitch),
    );
    this.eye.copy(this.target).addScaledVector(back, distance);
    camera.up.set(0, 0, 1);
    camera.lookAt(back.negate());
    Object.assign(camera, { aspect: this.size.width / this.size.height, near: distance / 50, far: distance * 1e5 });
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
