import { clamp } from "../geometry";
import type { Playback } from "../playback";
import type { Frame } from "../protocol";
import { element, input, setText } from "./dom";

/** The play buttons and the timeline. */
export class Transport {
  private readonly slider = input("scrub");

  constructor(private readonly playback: Playback) {
    const actions: Record<string, () => void> = {
      restart: () => playback.seek(0),
      back: () => playback.step(-1),
      play: () => playback.setPlaying(!playback.playing),
      forward: () => playback.step(1),
      finish: () => playback.seek(playback.frame?.lastTick ?? 0),
      "bad-mark": () => playback.seek(playback.frame?.desync?.tick ?? 0),
      "difference-mark": () => playback.seek(playback.opened?.overview.difference?.tick ?? 0),
    };
    for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", action);
    this.slider.addEventListener("pointerdown", () => playback.setPlaying(false));
    this.slider.addEventListener("input", () => playback.seek(this.slider.valueAsNumber));
  }

  show({ tick, firstTick, lastTick, reachedTick, desync }: Frame): void {
    const { playing, target, opened } = this.playback;
    const along = (at: number): number => clamp((at - firstTick) / Math.max(1, lastTick - firstTick), 0, 1);
    element("play").ariaLabel = playing ? "Pause" : "Play";
    Object.assign(this.slider, { min: firstTick, max: lastTick, value: target ?? tick });
    setText(element("tick"), String(tick));
    setText(element("last-tick"), String(lastTick));

    const { style } = element("timeline");
    style.setProperty("--good-to", `${100 * along(desync?.tick ?? reachedTick)}%`);
    style.setProperty("--checked-to", `${100 * along(reachedTick)}%`);
    const mark = (id: string, label: string, at: number | undefined): void => {
      element(id).hidden = at === undefined;
      if (at === undefined) return;
      element(id).style.setProperty("--at", String(along(at)));
      setText(element(id), `${label} ${at}`);
    };
    mark("bad-mark", "First bad tick:", desync?.tick);
    mark("difference-mark", "First difference:", opened?.overview.difference?.tick);
  }
}
