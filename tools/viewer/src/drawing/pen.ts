import { fullTurn, origin, type Box, type Point } from "../geometry";
import type { Outline } from "../protocol";
import type { Camera } from "./camera";

export type Paint = string | CanvasGradient | CanvasPattern;

/**
 * Draws in the world's units. A canvas computes in 32-bit floats, so each thing is drawn about an origin of its own,
 * which is put on the screen here in 64 bits. Paths chain: `pen.at(pose).circle(1).fill("red")`.
 */
export class Pen {
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly camera: Camera,
    private readonly density: number,
  ) {
    context.lineJoin = "round";
    context.lineCap = "round";
  }

  /** One CSS pixel, in the world's units. */
  get pixel(): number {
    return 1 / this.camera.scale;
  }

  at(place: Point = origin, angle = 0): this {
    const { x, y } = this.camera.toScreen(place);
    const cos = Math.cos(angle + this.camera.turn) * this.camera.scale * this.density;
    const sin = Math.sin(angle + this.camera.turn) * this.camera.scale * this.density;
    this.context.setTransform(cos, -sin, -sin, -cos, x * this.density, y * this.density);
    return this;
  }

  /** With y up the screen however the camera is turned, for light, shadow and text. */
  upright(place: Point): this {
    return this.at(place, -this.camera.turn);
  }

  circle(radius: number, center: Point = origin): this {
    this.context.beginPath();
    this.context.arc(center.x, center.y, radius, 0, fullTurn);
    return this;
  }

  line(points: Point[]): this {
    this.context.beginPath();
    for (const { x, y } of points) this.context.lineTo(x, y);
    return this;
  }

  polygon(points: Point[]): this {
    this.line(points).context.closePath();
    return this;
  }

  box({ min, max }: Box, cornerRadius = 0): this {
    this.context.beginPath();
    this.context.roundRect(min.x, min.y, max.x - min.x, max.y - min.y, cornerRadius);
    return this;
  }

  outline({ kind, points, radius }: Outline): this {
    if (kind === "circle") return this.circle(radius, points[0]);
    if (kind === "polygon") return this.polygon(points);
    if (kind === "chain") return this.line(points);
    const [a, b] = points;
    const across = Math.atan2(b.y - a.y, b.x - a.x) + Math.PI / 2;
    this.context.beginPath();
    this.context.arc(a.x, a.y, radius, across, across + Math.PI);
    this.context.arc(b.x, b.y, radius, across + Math.PI, across);
    this.context.closePath();
    return this;
  }

  fill(paint: Paint): this {
    this.context.fillStyle = paint;
    this.context.fill();
    return this;
  }

  /** The width and dashes are in CSS pixels. */
  stroke(paint: Paint, width = 1, dashes: number[] = []): this {
    this.context.strokeStyle = paint;
    this.context.lineWidth = width * this.pixel;
    this.context.setLineDash(dashes.map((dash) => dash * this.pixel));
    this.context.stroke();
    return this;
  }

  /** Fills the path over a soft shadow. It is slow: use it for scenery. */
  fillRaised(paint: Paint, blur: number, shade = "#000a"): this {
    const pixels = Math.min(blur * this.camera.scale, 80) * this.density;
    this.context.save();
    Object.assign(this.context, { shadowColor: shade, shadowBlur: pixels, shadowOffsetY: pixels / 3 });
    this.fill(paint).context.restore();
    return this;
  }

  /** Draws only inside the path. */
  within(draw: () => void): this {
    this.context.save();
    this.context.clip();
    draw();
    this.context.restore();
    return this;
  }

  /** Centered on the origin. */
  text(text: string, height: number, paint: Paint, weight = 700): this {
    const { context } = this;
    const nominal = 20; // Browsers round very small fonts up, so the text is scaled instead.
    context.save();
    context.scale(height / nominal, -height / nominal);
    context.font = `${weight} ${nominal}px Inter, system-ui, sans-serif`;
    context.textAlign = "center";
    context.fillStyle = paint;
    context.fillText(text, 0, 0.36 * nominal);
    context.restore();
    return this;
  }

  linear(from: Point, to: Point, stops: Stop[]): CanvasGradient {
    return withStops(this.context.createLinearGradient(from.x, from.y, to.x, to.y), stops);
  }

  radial(radius: number, stops: Stop[], center: Point = origin, focus: Point = center): CanvasGradient {
    return withStops(this.context.createRadialGradient(focus.x, focus.y, 0, center.x, center.y, radius), stops);
  }
}

type Stop = [at: number, color: string];

function withStops(gradient: CanvasGradient, stops: Stop[]): CanvasGradient {
  for (const [at, color] of stops) gradient.addColorStop(at, color);
  return gradient;
}
