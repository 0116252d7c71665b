import type { Playback } from "../playback";
import type { Frame } from "../protocol";
import { element, input, setText } from "./dom";

const usualRates = [2, 5, 10, 15, 20, 30, 60, 120, 240];

/** The switches, the tick-rate slider and the search for a body. */
export class Settings {
  private readonly slider = input("rate");
  private rates = usualRates;

  constructor(private readonly playback: Playback) {
    const on = (id: string, type: string, action: (control: HTMLInputElement) => unknown): void =>
      input(id).addEventListener(type, () => action(input(id)));
    on("show-contacts", "change", ({ checked }) => playback.setDetail({ contacts: checked }));
    on("show-grid", "change", ({ checked }) => playback.setDetail({ grid: checked }));
    on("show-sleep", "change", () => playback.redraw());
    on("interpolate", "change", () => playback.redraw());
    on("rate", "input", ({ valueAsNumber }) => playback.setRate(this.rates[valueAsNumber]));
    on("find", "input", ({ value }) =>
      playback.ask(async (engine) => playback.setDetail({ inspected: value ? await engine.find(value) : undefined })),
    );
    on("worker", "change", async (control) => {
      const wanted = control.checked;
      await playback.setWorker(wanted);
      if (control.checked === wanted) control.checked = playback.inWorker;
    });
  }

  /** Gives the slider a stop at the world's own rate. */
  opened({ tickRate }: Frame): void {
    this.rates = [...new Set([...usualRates, tickRate])].sort((a, b) => a - b);
    this.slider.max = String(this.rates.length - 1);
    input("find").value = "";
  }

  show({ tickRate }: Frame): void {
    const { rate } = this.playback;
    const text = `${rate} Hz${rate === tickRate ? "" : ` · ${Number((rate / tickRate).toPrecision(2))}× speed`}`;
    if (text === this.slider.ariaValueText && this.slider.matches(":active")) return;
    const stop = this.rates.findIndex((each) => each >= rate);
    this.slider.valueAsNumber = stop < 0 ? this.rates.length - 1 : stop;
    this.slider.ariaValueText = text;
    setText(element("rate-text"), text);
  }
}
