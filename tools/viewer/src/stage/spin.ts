import { length, plus, scaled, type Point } from "../geometry";
import { element, input } from "../panels/dom";
import type { Spin } from "../protocol";

/** In the ball's radii. The engine refuses more than 0.6 as a miscue. */
const farthestTip = 0.55;
/** A tip this near the center snaps to it. */
const center = 0.07;
const nudges: Record<string, Point> = {
  w: { x: 0, y: 0.11 },
  s: { x: 0, y: -0.11 },
  a: { x: -0.11, y: 0 },
  d: { x: 0.11, y: 0 },
};

/** Where the cue meets the ball, on a picture of the ball, and how high its butt is raised. */
export class SpinControl {
  private readonly face = element("spin-face");
  private readonly raise = input("elevation");
  private tip: Point = { x: 0, y: 0 };

  constructor(private readonly changed: () => void) {
    const follow = (event: PointerEvent): void => {
      const { left, top, width } = this.face.getBoundingClientRect();
      const offset = { x: event.clientX - left - width / 2, y: top + width / 2 - event.clientY };
      this.setTip(scaled(offset, (2 * farthestTip) / (0.76 * width)));
    };
    this.face.addEventListener("pointerdown", (event) => {
      this.face.setPointerCapture(event.pointerId);
      follow(event);
    });
    this.face.addEventListener("pointermove", (event) => this.face.hasPointerCapture(event.pointerId) && follow(event));
    this.raise.addEventListener("input", () => this.setTip(this.tip));
  }

  get spin(): Spin | undefined {
    if (element("spin").hidden) return undefined;
    return { side: this.tip.x, height: this.tip.y, elevation: (this.raise.valueAsNumber * Math.PI) / 180 };
  }

  /** Returns whether the key was one of its own. */
  press(key: string): boolean {
    if (!this.spin || !Object.hasOwn(nudges, key)) return false;
    this.setTip(plus(this.tip, nudges[key]));
    return true;
  }

  reset(): void {
    this.raise.valueAsNumber = 0;
    this.setTip({ x: 0, y: 0 });
  }

  private setTip(tip: Point): void {
    this.tip = length(tip) < center ? { x: 0, y: 0 } : scaled(tip, Math.min(1, farthestTip / length(tip)));
    const { x, y } = this.tip;
    this.face.style.setProperty("--x", String(x / farthestTip));
    this.face.style.setProperty("--y", String(y / farthestTip));
    const named = (value: number, more: string, less: string): string[] =>
      Math.abs(value) < center ? [] : [value > 0 ? more : less];
    const raised = this.raise.valueAsNumber > 0 ? [`${this.raise.value}°`] : [];
    const words = [...named(y, "follow", "draw"), ...named(x, "right", "left"), ...raised];
    element("spin-text").textContent = words.join(", ") || "spin";
    this.changed();
  }
}
