import { between, clamp, minus, origin, plus, rotated, scaled, type Box, type Point } from "../geometry";

/** In CSS pixels: room for the score, the hint and the buttons. */
export interface Margins {
  side: number;
  top: number;
  bottom: number;
}

/** A view that gestures can move. */
export interface Viewpoint {
  /** Pixels to one unit of what `toWorld` gives. */
  readonly scale: number;
  toWorld(pixel: Point): Point;
  /** What a plain drag does. */
  drag(pixels: Point): void;
  pan(pixels: Point): void;
  zoom(factor: number, pixel?: Point): void;
}

/** In pixels to a unit. These show the engine's largest world and its smallest shape. */
const leastScale = 1e-5;
const mostScale = 1e6;

/** Maps the world, with y up, to the canvas's CSS pixels. */
export class Camera implements Viewpoint {
  center: Point = origin;
  scale = 1;
  /** A quarter turn lets a long table fill an upright phone. */
  turn = 0;
  /** A half turn more, from the next fit on. */
  turnedRound = false;
  width = 1;
  height = 1;
  margins: Margins = { side: 0, top: 0, bottom: 0 };
  /** Set until the user moves the view, so that a resize fits it again. */
  private fitted?: { box: Box; mayTurn: boolean };

  get isFitted(): boolean {
    return this.fitted !== undefined;
  }

  resize(width: number, height: number, margins: Margins): void {
    Object.assign(this, { width, height, margins });
    if (this.fitted) this.fit(this.fitted.box, this.fitted.mayTurn);
  }

  fit(box: Box, mayTurn: boolean): void {
    const margin = this.margins;
    const room = { x: this.width - 2 * margin.side, y: this.height - margin.top - margin.bottom };
    this.turn = (mayTurn && room.y > room.x ? Math.PI / 2 : 0) + (this.turnedRound ? Math.PI : 0);
    const size = rotated(minus(box.max, box.min), this.turn);
    this.scale = clamp(Math.min(room.x / Math.abs(size.x), room.y / Math.abs(size.y)), leastScale, mostScale);
    this.center = between(box.min, box.max, 0.5);
    this.pan({ x: 0, y: (margin.top - margin.bottom) / 2 });
    this.fitted = { box, mayTurn };
  }

  toScreen(point: Point): Point {
    const offset = rotated(minus(point, this.center), this.turn);
    return { x: this.width / 2 + offset.x * this.scale, y: this.height / 2 - offset.y * this.scale };
  }

  toWorld(pixel: Point): Point {
    return plus(this.center, this.span({ x: pixel.x - this.width / 2, y: pixel.y - this.height / 2 }));
  }

  /** The world's vector for one in pixels. */
  span(pixels: Point): Point {
    return rotated(scaled({ x: pixels.x, y: -pixels.y }, 1 / this.scale), -this.turn);
  }

  drag(pixels: Point): void {
    this.pan(pixels);
  }

  pan(pixels: Point): void {
    this.center = minus(this.center, this.span(pixels));
    this.fitted = undefined;
  }

  /** What is under `pixel` stays there. */
  zoom(factor: number, pixel: Point = { x: this.width / 2, y: this.height / 2 }): void {
    const held = this.toWorld(pixel);
    this.scale = clamp(this.scale * factor, leastScale, mostScale);
    this.pan(minus(pixel, this.toScreen(held)));
  }
}
