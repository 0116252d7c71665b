/** Plane geometry in floats, for drawing and pointing. The simulation uses none of it. */

export interface Point {
  x: number;
  y: number;
}

export interface Point3 extends Point {
  z: number;
}

export interface Pose extends Point {
  angle: number;
}

export type Rotation = Point3 & { w: number };

export interface Pose3 extends Point3 {
  rotation: Rotation;
}

export interface Box {
  min: Point;
  max: Point;
}

export const origin: Point = { x: 0, y: 0 };
export const fullTurn = 2 * Math.PI;

export const plus = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y });
export const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
export const scaled = (a: Point, factor: number): Point => ({ x: a.x * factor, y: a.y * factor });
export const length = (a: Point): number => Math.sqrt(a.x * a.x + a.y * a.y);
export const distance = (a: Point, b: Point): number => length(minus(a, b));
export const between = (a: Point, b: Point, fraction: number): Point => plus(a, scaled(minus(b, a), fraction));
export const dot = (a: Point, b: Point): number => a.x * b.x + a.y * b.y;
export const unit = (a: Point): Point => scaled(a, 1 / (length(a) || 1));
export const heading = (a: Point): number => Math.atan2(a.y, a.x);
export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export function rotated(a: Point, angle: number): Point {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return { x: a.x * cos - a.y * sin, y: a.x * sin + a.y * cos };
}

/** By a unit quaternion. */
export function turned(a: Point3, { x, y, z, w }: Rotation): Point3 {
  const twice = { x: 2 * (y * a.z - z * a.y), y: 2 * (z * a.x - x * a.z), z: 2 * (x * a.y - y * a.x) };
  return {
    x: a.x + w * twice.x + y * twice.z - z * twice.y,
    y: a.y + w * twice.y + z * twice.x - x * twice.z,
    z: a.z + w * twice.z + x * twice.y - y * twice.x,
  };
}

/** The quaternion for a share of a rotation vector. */
export function rotationOf({ x, y, z }: Point3, share: number): Rotation {
  const angle = Math.hypot(x, y, z);
  const part = Math.sin((share * angle) / 2) / (angle || 1);
  return { x: x * part, y: y * part, z: z * part, w: Math.cos((share * angle) / 2) };
}

/** The rotation by `b` and then by `a`. */
export const product = (a: Rotation, b: Rotation): Rotation => ({
  x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
  y: a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
  z: a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
  w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
});

export const distance3 = (a: Point3, b: Point3): number => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
export const between3 = (a: Point3, b: Point3, fraction: number): Point3 => ({
  ...between(a, b, fraction),
  z: a.z + (b.z - a.z) * fraction,
});
export const samePose3 = (a: Pose3, b: Pose3): boolean =>
  distance3(a, b) === 0 && distance3(a.rotation, b.rotation) === 0 && a.rotation.w === b.rotation.w;

export const toLocal = (point: Point, pose: Pose): Point => rotated(minus(point, pose), -pose.angle);
export const toWorld = (point: Point, pose: Pose): Point => plus(pose, rotated(point, pose.angle));

export function centeredBox(width: number, height: number, center: Point = origin): Box {
  const half = { x: width / 2, y: height / 2 };
  return { min: minus(center, half), max: plus(center, half) };
}

export function boxAround(points: Point[]): Box {
  const box = { min: { x: Infinity, y: Infinity }, max: { x: -Infinity, y: -Infinity } };
  for (const { x, y } of points) {
    box.min = { x: Math.min(box.min.x, x), y: Math.min(box.min.y, y) };
    box.max = { x: Math.max(box.max.x, x), y: Math.max(box.max.y, y) };
  }
  return box;
}

export function distanceToSegment(point: Point, a: Point, b: Point): number {
  const along = minus(b, a);
  const fraction = dot(minus(point, a), along) / (dot(along, along) || 1);
  return distance(point, between(a, b, clamp(fraction, 0, 1)));
}

export function insideConvex(point: Point, corners: Point[]): boolean {
  const sides = corners.map((a, i) => {
    const b = corners[(i + 1) % corners.length];
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
  });
  return sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
}
