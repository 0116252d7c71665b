import { clamp } from "../geometry";
import type { Playback } from "../playback";
import type { Frame, Mark } from "../protocol";
import { element, input, make, onClick, rebuild, setText, styled } from "./dom";
import { showMessage } from "./readouts";

/** The play buttons and the timeline. */
export class Transport {
  private readonly slider = input("scrub");
  private readonly typed = input("tick");

  constructor(private readonly playback: Playback) {
    onClick({
      restart: () => playback.seek(0),
      back: () => playback.step(-1),
      play: () => playback.setPlaying(!playback.playing),
      forward: () => playback.step(1),
      finish: () => playback.seekEnd(),
    });
    this.slider.addEventListener("pointerdown", () => playback.setPlaying(false));
    this.slider.addEventListener("input", () => playback.seek(this.slider.valueAsNumber));
    this.typed.addEventListener("focus", () => this.typed.select());
    this.typed.addEventListener("change", () => this.goToTyped());
    this.typed.addEventListener("blur", () => playback.redraw());
  }

  private goToTyped(): void {
    const { firstTick = 0, lastTick = 0 } = this.playback.frame ?? {};
    const text = this.typed.value.trim();
    const tick = /^(\d+|\d{1,3}([, ]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN;
    const isHeld = tick >= firstTick && tick <= lastTick;
    showMessage(isHeld ? undefined : `There is no tick "${text}". The timeline runs from ${firstTick} to ${lastTick}.`);
    if (isHeld) this.playback.seek(tick);
  }

  private markButton({ tick, label, kind, side = 0, difference }: Mark, flagged: boolean): HTMLElement {
    const button = styled(
      make("button", flagged ? label : ""),
      `mark ${kind} side-${side} ${flagged ? "flag" : "pin"}`,
    );
    Object.assign(button, { ariaLabel: label, title: label });
    button.style.setProperty("--tick", String(tick));
    button.addEventListener("click", () => {
      if (difference === undefined) this.playback.seek(tick);
      else this.playback.goToDifference(difference);
    });
    return button;
  }

  show({ tick, firstTick, lastTick, reachedTick, marks }: Frame): void {
    const { playing, target, detail } = this.playback;
    const span = Math.max(1, lastTick - firstTick);
    const along = (at: number): string => `${100 * clamp((at - firstTick) / span, 0, 1)}%`;
    element("play").ariaLabel = playing ? "Pause" : "Play";
    Object.assign(this.slider, { min: firstTick, max: lastTick, value: target ?? tick });
    if (document.activeElement !== this.typed) this.typed.value = String(tick);
    setText(element("last-tick"), String(lastTick));

    const faults = marks.filter(({ kind }) => kind !== "turn").map((mark) => mark.tick);
    const properties = {
      "--good-to": along(Math.min(reachedTick, ...faults)),
      "--checked-to": along(reachedTick),
      "--first": firstTick,
      "--span": span,
      "--digits": String(Math.max(lastTick, 100)).length,
    };
    for (const [name, value] of Object.entries(properties)) element("transport").style.setProperty(name, String(value));
    rebuild(element("marks"), [marks, detail.difference], () => {
      const isFlagged = ({ kind, difference }: Mark): boolean => kind === "bad" || difference === detail.difference;
      const buttons = marks.map((mark) => this.markButton(mark, isFlagged(mark)));
      const flags = buttons.filter((_, i) => isFlagged(marks[i]));
      flags.forEach((flag, row) => flag.style.setProperty("--row", String(row)));
      return buttons;
    });
  }
}
