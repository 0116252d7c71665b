import type { Playback } from "../playback";

const aliases: Record<string, string> = { a: "ArrowLeft", d: "ArrowRight", w: "ArrowUp", s: "ArrowDown" };
const arrowOf = (key: string): string => aliases[key.toLowerCase()] ?? key;

/** Steers the character with the arrow keys, or with the buttons in `pad`, which stand for them. */
export class Walking {
  private readonly held = new Set<string>();

  constructor(
    private readonly playback: Playback,
    private readonly pad: HTMLElement,
  ) {
    addEventListener("keyup", ({ key }) => this.release(arrowOf(key)));
    addEventListener("blur", () => this.held.forEach((arrow) => this.release(arrow)));
    for (const button of pad.querySelectorAll("button")) {
      const arrow = button.dataset.key!;
      button.addEventListener("pointerdown", () => this.press(arrow));
      for (const end of ["pointerup", "pointerleave"]) button.addEventListener(end, () => this.release(arrow));
    }
  }

  /** Returns whether the key was one of its own. */
  press(key: string): boolean {
    const arrow = arrowOf(key);
    if (this.pad.hidden || !arrow.startsWith("Arrow")) return false;
    if (this.held.has(arrow)) return true;
    this.held.add(arrow);
    this.send(arrow);
    return true;
  }

  private release(arrow: string): void {
    if (this.held.delete(arrow) && !this.pad.hidden) this.send();
  }

  private send(pressed?: string): void {
    const direction = Number(this.held.has("ArrowRight")) - Number(this.held.has("ArrowLeft"));
    this.playback.move({ kind: "walk", direction, jump: pressed === "ArrowUp", drop: pressed === "ArrowDown" });
  }
}
