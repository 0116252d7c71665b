import type { Demo } from "../demos";
import { element } from "../panels/dom";
import type { Playback } from "../playback";
import type { Frame, Key } from "../protocol";

const keys: Record<string, Key> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  a: "left",
  d: "right",
  w: "up",
  s: "down",
  h: "hold",
};

/** Tells a game which of its keys are down, from the keyboard or from the buttons that stand for them. */
export class Pad {
  private readonly buttons = [...element("pad").querySelectorAll("button")];
  private readonly held = new Set<Key>();
  private labels: Demo["keys"];

  constructor(private readonly playback: Playback) {
    addEventListener("keyup", ({ key }) => this.release(keys[key] ?? keys[key.toLowerCase()]));
    addEventListener("blur", () => this.held.forEach((key) => this.release(key)));
    for (const button of this.buttons) {
      const key = button.value as Key;
      button.addEventListener("pointerdown", () => this.hold(key));
      button.addEventListener("contextmenu", (event) => event.preventDefault());
      for (const end of ["pointerup", "pointerleave"]) button.addEventListener(end, () => this.release(key));
      button.addEventListener("click", ({ pointerType }) => {
        if (pointerType) return; // Otherwise it was worked from the keyboard.
        this.hold(key);
        this.release(key);
      });
    }
  }

  opened(demo: Demo | undefined): void {
    this.labels = demo?.keys;
    this.held.clear();
    for (const button of this.buttons) {
      const label = this.labels?.[button.value as Key];
      Object.assign(button, { hidden: !label, ariaLabel: label, title: label });
    }
  }

  show({ status }: Frame): void {
    for (const button of this.buttons) button.classList.toggle("down", this.held.has(button.value as Key));
    element("hold").ariaPressed = String(status?.lit?.includes("hold") ?? false);
  }

  /** Returns whether the key was one of its own. */
  press(name: string): boolean {
    if (!this.labels?.[keys[name]]) return false;
    this.hold(keys[name]);
    return true;
  }

  private hold(pressed: Key): void {
    if (this.held.has(pressed)) return;
    this.held.add(pressed);
    this.playback.move({ kind: "keys", held: [...this.held], pressed });
    if (this.playback.inThePast) this.held.clear(); // The question that follows takes the key's release.
  }

  private release(key: Key): void {
    if (this.held.delete(key) && !this.playback.inThePast) this.playback.move({ kind: "keys", held: [...this.held] });
  }
}
