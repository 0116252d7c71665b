import type { Viewpoint } from "../drawing/camera";
import { between, distance, minus, type Point } from "../geometry";

/** A drag that belongs to a game. Its points are in the world. */
export interface Drag {
  move(to: Point): void;
  release(): void;
  cancel(): void;
}

export interface GestureTarget {
  readonly viewpoint: Viewpoint;
  /** Offers a press to the game. If it declines, dragging moves the view. `slack` is how far a press may miss. */
  grab(at: Point, slack: number, byFinger: boolean): Drag | undefined;
  tap(at: Point, slack: number): void;
  hover(at: Point | undefined, slack: number): void;
  viewChanged(): void;
}

/** In CSS pixels. */
const tapTravel = { mouse: 5, finger: 12 };
const mouseSlack = 6;
const fingerSlack = 20;
const middleButton = 4;

/** Turns mouse, pen and touch input into taps, drags, pans and zooms. */
export class Gestures {
  private readonly pointers = new Map<number, Point>();
  /** Where the press began, for as long as it may still be a tap. */
  private pressed?: Point;
  private drag?: Drag;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly target: GestureTarget,
  ) {
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", () => this.cancel());
    canvas.addEventListener("pointerleave", () => target.hover(undefined, 0));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  cancel(): void {
    this.dropDrag();
    this.pointers.clear();
  }

  private dropDrag(): void {
    this.drag?.cancel();
    this.drag = this.pressed = undefined;
  }

  private pixelOf(event: MouseEvent): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  private slackOf(event: PointerEvent): number {
    return (event.pointerType === "touch" ? fingerSlack : mouseSlack) / this.target.viewpoint.scale;
  }

  private press(event: PointerEvent): void {
    if (event.button > 1) return;
    const pixel = this.pixelOf(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, pixel);
    if (this.pointers.size > 1 || event.button !== 0) return this.dropDrag();
    this.pressed = pixel;
    this.drag = this.target.grab(
      this.target.viewpoint.toWorld(pixel),
      this.slackOf(event),
      event.pointerType === "touch",
    );
  }

  private move(event: PointerEvent): void {
    const pixel = this.pixelOf(event);
    const last = this.pointers.get(event.pointerId);
    this.target.hover(this.target.viewpoint.toWorld(pixel), this.slackOf(event));
    if (!last) return;
    if (event.button === 2) return this.cancel(); // A second button that is pressed comes as a move.
    const wobble = event.pointerType === "touch" ? tapTravel.finger : tapTravel.mouse;
    if (this.pressed && distance(pixel, this.pressed) < wobble) return;
    this.pressed = undefined;
    this.pointers.set(event.pointerId, pixel);
    if (this.drag) return this.drag.move(this.target.viewpoint.toWorld(pixel));

    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) this.pinch(other, last, pixel);
    else if (event.shiftKey || event.buttons === middleButton) this.target.viewpoint.pan(minus(pixel, last));
    else this.target.viewpoint.drag(minus(pixel, last));
    this.target.viewChanged();
  }

  private pinch(still: Point, from: Point, to: Point): void {
    const middle = between(still, to, 0.5);
    this.target.viewpoint.pan(minus(middle, between(still, from, 0.5)));
    this.target.viewpoint.zoom(Math.max(1, distance(still, to)) / Math.max(1, distance(still, from)), middle);
  }

  private release(event: PointerEvent): void {
    if (!this.pointers.delete(event.pointerId)) return;
    if (this.pressed) {
      this.target.tap(this.target.viewpoint.toWorld(this.pressed), this.slackOf(event));
      return this.dropDrag();
    }
    this.drag?.release();
    this.drag = undefined;
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
    // A pinch on a trackpad comes as small turns of the wheel with Ctrl held.
    this.target.viewpoint.zoom(2 ** (-pixels / (event.ctrlKey ? 100 : 400)), this.pixelOf(event));
    this.target.viewChanged();
  }
}
