import { demos, type Demo } from "../demos";
import { extentOf, figureAt } from "../drawing/figures";
import { clamp, distance, type Point } from "../geometry";
import { element, input, setText } from "../panels/dom";
import type { Opened, Playback } from "../playback";
import type { Frame, Picture } from "../protocol";
import { plain } from "../skins/plain";
import { Flicking } from "./flicking";
import { Gestures, type Drag, type GestureTarget } from "./gestures";
import { Pad } from "./pad";
import { Renderer } from "./renderer";

const zoomStep = 1.5;
/** In CSS pixels. */
const flagRadius = 20;

const isEmpty = ({ figures, particles }: Picture): boolean => figures.length + particles.length === 0;

/** The canvas, and all that the user does on it. */
export class Stage implements GestureTarget {
  private readonly canvas = element<HTMLCanvasElement>("canvas");
  private readonly renderer = new Renderer(this.canvas);
  private readonly camera = this.renderer.camera;
  private readonly gestures = new Gestures(this.canvas, this.camera, this);
  private readonly flicking: Flicking;
  private readonly pad: Pad;
  private skin = plain;
  private played?: Demo;
  private hint = "";
  private touched = false;
  /** A recording often starts before its bodies are added. */
  private fittedToNothing = false;

  constructor(private readonly playback: Playback) {
    this.flicking = new Flicking(playback, this.camera);
    this.pad = new Pad(playback);
    const views = {
      "zoom-in": () => this.camera.zoom(zoomStep),
      "zoom-out": () => this.camera.zoom(1 / zoomStep),
      fit: () => this.fit(),
    };
    for (const [id, change] of Object.entries(views)) {
      element(id).addEventListener("click", () => {
        change();
        this.viewChanged();
      });
    }
    element("stage").addEventListener("pointerdown", () => (this.touched = true));
    new ResizeObserver(() => this.viewChanged()).observe(this.canvas);
    this.watchDensity();
  }

  /** It changes when the window goes to another screen. */
  private watchDensity(): void {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", () => this.watchDensity(), { once: true });
    this.viewChanged();
  }

  opened({ overview }: Opened): void {
    const demo = overview.demo && demos[overview.demo];
    const played = overview.kind === "demo" || overview.kind === "online" ? demo : undefined;
    [this.skin, this.played, this.touched] = [demo?.skin ?? plain, played, false];
    this.gestures.cancel();
    this.flicking.cancel();
    this.flicking.spinControl.reset();
    this.pad.opened(played);
    element("stage").dataset.demo = played ? overview.demo : "";
    element("spin").hidden = !played?.hasSpin;
    element("opponent").hidden = !played?.hasOpponent;
    element("new-game").hidden = !played;
    const [a, b] = overview.differences.at(0)?.sides ?? [];
    const usualHint = a
      ? `Solid: ${a}. Dashed: ${b}, where it differs.`
      : "Click a body to inspect it. Drag to pan, scroll or pinch to zoom.";
    this.hint = played?.hint ?? overview.caveat ?? usualHint;
    this.fit();
  }

  draw(frame: Frame): void {
    const { earlier, fraction } = this.playback;
    const { inHand } = frame.status ?? {};
    this.flicking.update();
    this.pad.show(frame);
    const hint = frame.pictureNote ?? this.hint;
    setText(element("hint"), inHand ? `${hint} Tap the cloth to move the cue ball.` : hint);
    element("stage").classList.toggle("begun", this.touched && !!this.played && !frame.status?.inHand);
    this.camera.turnedRound = frame.status?.turnedRound ?? false;
    this.renderer.resize();
    if (this.fittedToNothing && !isEmpty(frame.picture)) this.fit();
    this.renderer.draw({
      skin: this.skin,
      frame,
      earlier,
      fraction: input("interpolate").checked ? fraction : 1,
      showSleep: input("show-sleep").checked,
      aim: this.flicking.visibleAim,
      pull: this.flicking.pull,
    });
  }

  /** Returns whether the key was one of the stage's own. In a game the arrows always are, even between turns. */
  press(key: string, shift: boolean): boolean {
    if (key !== "Escape") {
      return this.pad.press(key) || this.flicking.press(key, shift) || (!!this.played && key.startsWith("Arrow"));
    }
    if (this.playback.progress) this.playback.cancel();
    else if (!this.flicking.aim) this.playback.setDetail({ inspected: undefined });
    this.gestures.cancel();
    this.flicking.cancel();
    return true;
  }

  grab(at: Point, slack: number, byFinger: boolean): Drag | undefined {
    if (this.played === demos.online) return { move() {}, release() {}, cancel() {} }; // Hovering steers.
    return this.grabFlag(at, slack) ?? this.flicking.grab(at, slack, byFinger);
  }

  tap(at: Point, slack: number): void {
    const { playback } = this;
    if (this.played === demos.online) return this.hover(at, slack);
    const figures = playback.frame?.picture.figures ?? [];
    if (playback.frame?.status?.inHand && !figureAt(figures, at, 0)) return playback.move({ kind: "place", to: at });
    const id = figureAt(figures, at, slack)?.id;
    // By its name it is found again when the game puts another in its place.
    void playback.work(async (engine) => playback.setDetail({ inspected: id && ((await engine.name(id)) || id) }));
  }

  hover(at: Point | undefined, slack: number): void {
    const digits = clamp(Math.ceil(Math.log10(this.camera.scale)) + 1, 0, 8);
    setText(element("cursor"), at ? `${at.x.toFixed(digits)}, ${at.y.toFixed(digits)}` : "");
    if (at && this.played === demos.online) this.playback.move({ kind: "steer", to: at });
    this.canvas.style.cursor = at && this.grab(at, slack, false) ? "grab" : "";
  }

  viewChanged(): void {
    this.playback.redraw();
  }

  private fit(): void {
    const { frame } = this.playback;
    if (!frame) return;
    this.fittedToNothing = isEmpty(frame.picture);
    this.renderer.resize();
    this.camera.fit(this.skin.extent ?? extentOf(frame.picture), this.skin.mayTurn ?? false);
  }

  private grabFlag(at: Point, slack: number): Drag | undefined {
    const flags = this.playback.frame?.status?.flags ?? [];
    const flag = flags.findIndex((place) => distance(place, at) < flagRadius / this.camera.scale + slack);
    if (flag < 0) return undefined;
    return { move: (to) => this.playback.move({ kind: "flag", flag, to }), release() {}, cancel() {} };
  }
}
