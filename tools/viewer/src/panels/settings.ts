import type { Playback } from "../playback";
import type { Frame } from "../protocol";
import { element, input, setText } from "./dom";

const usualRates = [2, 5, 10, 15, 20, 30, 60, 120, 240];

/** The switches and the tick-rate slider. */
export class Settings {
  private readonly slider = input("rate");
  private rates = usualRates;
  /** How many moves to or from a worker are under way. */
  private moving = 0;

  constructor(private readonly playback: Playback) {
    const on = (id: string, type: string, action: (control: HTMLInputElement) => unknown): void =>
      input(id).addEventListener(type, () => action(input(id)));
    on("show-contacts", "change", ({ checked }) => playback.setDetail({ contacts: checked }));
    on("show-grid", "change", ({ checked }) => playback.setDetail({ grid: checked }));
    on("show-sleep", "change", () => playback.redraw());
    on("interpolate", "change", () => playback.redraw());
    on("rate", "input", ({ valueAsNumber }) => playback.setRate(this.rates[valueAsNumber]));
    on("computer", "change", ({ checked }) => playback.setDetail({ computer: checked }));
    on("worker", "change", async ({ checked }) => {
      this.moving += 1;
      await playback.setWorker(checked);
      this.moving -= 1;
      playback.redraw();
    });
    for (const id of ["plots", "profile"]) {
      const section = element<HTMLDetailsElement>(id);
      section.addEventListener("toggle", () => playback.setDetail({ [id]: section.open }));
    }
  }

  /** Gives the slider a stop at the world's own rate. */
  opened({ tickRate }: Frame): void {
    this.rates = [...new Set([...usualRates, tickRate])].sort((a, b) => a - b);
    this.slider.max = String(this.rates.length - 1);
  }

  show({ tickRate }: Frame): void {
    const { rate, opened } = this.playback;
    if (this.moving === 0) input("worker").checked = opened?.inWorker ?? false;
    const text = `${rate} Hz${rate === tickRate ? "" : ` · ${Number((rate / tickRate).toPrecision(2))}× speed`}`;
    if (text === this.slider.ariaValueText && this.slider.matches(":active")) return;
    const stop = this.rates.findIndex((each) => each >= rate);
    this.slider.valueAsNumber = stop < 0 ? this.rates.length - 1 : stop;
    this.slider.ariaValueText = text;
    setText(element("rate-text"), text);
  }
}
