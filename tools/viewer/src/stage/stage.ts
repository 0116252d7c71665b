import { demos } from "../demos";
import { extentOf, figureAt } from "../drawing/figures";
import { clamp, distance, type Point } from "../geometry";
import { element, input, setText } from "../panels/dom";
import type { Opened, Playback } from "../playback";
import type { Frame, Picture } from "../protocol";
import { plain } from "../skins/plain";
import { Flicking } from "./flicking";
import { Gestures, type Drag, type GestureTarget } from "./gestures";
import { Renderer } from "./renderer";
import { Walking } from "./walking";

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
  private readonly walking: Walking;
  private skin = plain;
  /** A recording often starts before its bodies are added. */
  private fittedToNothing = false;

  constructor(private readonly playback: Playback) {
    this.flicking = new Flicking(playback, this.camera);
    this.walking = new Walking(playback, element("pad"));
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
    const played = overview.kind === "demo" ? demo : undefined;
    this.skin = demo?.skin ?? plain;
    this.gestures.cancel();
    this.flicking.cancel();
    this.flicking.strongest = played?.strongestFlick ?? 0;
    element("pad").hidden = played !== demos.character;
    const usualHint =
      overview.kind === "pair"
        ? "This is A. Where B has a body elsewhere, it is dashed."
        : "Click a body to inspect it. Drag to pan, scroll or pinch to zoom.";
    setText(element("hint"), played?.hint ?? overview.caveat ?? usualHint);
    this.fit();
  }

  draw(frame: Frame): void {
    const { earlier, fraction, detail, opened } = this.playback;
    this.flicking.dropIfTooLate();
    this.renderer.resize();
    if (this.fittedToNothing && !isEmpty(frame.picture)) this.fit();
    this.renderer.draw({
      skin: this.skin,
      frame,
      earlier,
      fraction: input("interpolate").checked ? fraction : 1,
      showSleep: input("show-sleep").checked,
      selected: detail.inspected,
      marked: opened?.overview.difference?.body,
      aim: this.flicking.aim,
    });
  }

  /** Returns whether the key was one of the stage's own. */
  press(key: string): boolean {
    if (key !== "Escape") return this.walking.press(key) || this.flicking.press(key);
    if (!this.flicking.aim) this.playback.setDetail({ inspected: undefined });
    this.gestures.cancel();
    this.flicking.cancel();
    return true;
  }

  grab(at: Point, slack: number): Drag | undefined {
    return this.grabFlag(at, slack) ?? this.flicking.grab(at, slack);
  }

  tap(at: Point, slack: number): void {
    input("find").value = "";
    this.playback.setDetail({ inspected: figureAt(this.playback.frame?.picture.figures ?? [], at, slack)?.id });
  }

  hover(at: Point | undefined, slack: number): void {
    const digits = clamp(Math.ceil(Math.log10(this.camera.scale)) + 1, 0, 8);
    setText(element("cursor"), at ? `${at.x.toFixed(digits)}, ${at.y.toFixed(digits)}` : "");
    this.canvas.style.cursor = at && this.grab(at, slack) ? "grab" : "";
  }

  viewChanged(): void {
    this.playback.redraw();
  }

  private fit(): void {
    const { frame } = this.playback;
    if (!frame) return;
    this.fittedToNothing = isEmpty(frame.picture);
    this.camera.fit(this.skin.extent ?? extentOf(frame.picture), this.skin.mayTurn ?? false);
  }

  private grabFlag(at: Point, slack: number): Drag | undefined {
    const flags = this.playback.frame?.status?.flags ?? [];
    const flag = flags.findIndex((place) => distance(place, at) < flagRadius / this.camera.scale + slack);
    if (flag < 0) return undefined;
    return { move: (to) => this.playback.move({ kind: "flag", flag, to }), release() {}, cancel() {} };
  }
}
