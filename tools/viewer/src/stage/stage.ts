import { demos, type Demo } from "../demos";
import type { Viewpoint } from "../drawing/camera";
import { extentOf, figureAt } from "../drawing/figures";
import { clamp, distance, type Point } from "../geometry";
import { element, input, setText } from "../panels/dom";
import type { Opened, Playback } from "../playback";
import type { BodyId, Frame, Picture } from "../protocol";
import { plain } from "../skins/plain";
import { Flicking } from "./flicking";
import { Gestures, type Drag, type GestureTarget } from "./gestures";
import { Pad } from "./pad";
import { Renderer } from "./renderer";
import { Space } from "./space";

const zoomStep = 1.5;
/** In CSS pixels. */
const flagRadius = 20;

const isEmpty = ({ figures, particles }: Picture): boolean => figures.length + particles.length === 0;

/** The canvas, and all that the user does on it. */
export class Stage implements GestureTarget {
  private readonly canvas = element<HTMLCanvasElement>("canvas");
  private readonly renderer = new Renderer(this.canvas);
  private readonly camera = this.renderer.camera;
  private readonly gestures = new Gestures(this.canvas, this);
  private readonly flicking: Flicking;
  private readonly pad: Pad;
  private readonly space: Space;
  private inSpace = false;
  private skin = plain;
  private played?: Demo;
  private hints = { flat: "", space: "" };
  private touched = false;
  /** A recording often starts before its bodies are added. */
  private fittedToNothing = false;

  constructor(private readonly playback: Playback) {
    this.flicking = new Flicking(playback, this.camera);
    this.pad = new Pad(playback);
    this.space = new Space(playback);
    const views = {
      "zoom-in": () => this.viewpoint.zoom(zoomStep),
      "zoom-out": () => this.viewpoint.zoom(1 / zoomStep),
      fit: () => this.fit(),
    };
    for (const [id, change] of Object.entries(views)) {
      element(id).addEventListener("click", () => {
        change();
        this.viewChanged();
      });
    }
    input("in-space").addEventListener("change", () => this.viewChanged());
    element("stage").addEventListener("pointerdown", () => (this.touched = true));
    new ResizeObserver(() => this.viewChanged()).observe(this.canvas);
    this.watchDensity();
  }

  get viewpoint(): Viewpoint {
    return (this.inSpace && this.space.orbit) || this.camera;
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
    const [flat, space] = a
      ? ["Dashed", "Pink"].map((looks) => `Solid: ${a}. ${looks}: ${b}, where it differs.`)
      : ["Drag to pan", "Drag to orbit, with Shift to pan"].map(
          (drag) => `Click a body to inspect it. ${drag}, scroll or pinch to zoom.`,
        );
    const special = played?.hint ?? overview.caveat;
    this.hints = { flat: special ?? flat, space: special ?? space };
    input("in-space").checked = true;
    this.fit();
  }

  draw(frame: Frame): void {
    const { earlier, fraction } = this.playback;
    const { inHand } = frame.status ?? {};
    this.flicking.update();
    this.pad.show(frame);
    this.chooseView(frame);
    const hint = frame.pictureNote ?? this.hints[this.inSpace ? "space" : "flat"];
    setText(element("hint"), inHand ? `${hint} Tap the cloth to move the cue ball.` : hint);
    element("stage").classList.toggle("begun", this.touched && !!this.played && !frame.status?.inHand);
    this.camera.turnedRound = frame.status?.turnedRound ?? false;
    this.renderer.resize();
    if (this.fittedToNothing && !isEmpty(frame.picture)) this.fitPlane();
    const view = {
      skin: this.skin,
      frame,
      earlier,
      fraction: input("interpolate").checked ? fraction : 1,
      showSleep: input("show-sleep").checked,
      aim: this.flicking.visibleAim,
      pull: this.flicking.pull,
    };
    if (this.inSpace) this.space.draw(this.renderer.cleanPen(), view);
    else this.renderer.draw(view);
  }

  /** A world with both volumes and shapes has a switch between them. */
  private chooseView(frame: Frame): void {
    this.space.update(frame);
    const hasSpace = frame.picture.solids.length > 0 && !this.space.failed;
    const hasBoth = hasSpace && !isEmpty(frame.picture);
    input("in-space").parentElement!.hidden = !hasBoth;
    this.inSpace = hasBoth ? input("in-space").checked : hasSpace;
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
    if (this.inSpace) return this.tapInSpace(at);
    const figures = playback.frame?.picture.figures ?? [];
    if (playback.frame?.status?.inHand && !figureAt(figures, at, 0)) return playback.move({ kind: "place", to: at });
    this.inspect(figureAt(figures, at, slack)?.id);
  }

  private tapInSpace(pixel: Point): void {
    const ray = this.space.orbit?.rayThrough(pixel);
    if (!ray) return;
    void this.playback.work(async (engine) => {
      const picked = await engine.pick(ray);
      if (picked?.ground && this.played === demos.sight) this.playback.move({ kind: "walk", to: picked.ground });
      else this.inspect(picked?.body);
    });
  }

  /** By its name a body is found again when the game puts another in its place. */
  private inspect(id: BodyId | undefined): void {
    const { playback } = this;
    void playback.work(async (engine) => playback.setDetail({ inspected: id && ((await engine.name(id)) || id) }));
  }

  hover(at: Point | undefined, slack: number): void {
    const digits = clamp(Math.ceil(Math.log10(this.camera.scale)) + 1, 0, 8);
    setText(element("cursor"), at && !this.inSpace ? `${at.x.toFixed(digits)}, ${at.y.toFixed(digits)}` : "");
    if (at && this.played === demos.online) this.playback.move({ kind: "steer", to: at });
    this.canvas.style.cursor = at && this.grab(at, slack, false) ? "grab" : "";
  }

  viewChanged(): void {
    this.playback.redraw();
  }

  private fit(): void {
    this.space.fit();
    this.fitPlane();
  }

  private fitPlane(): void {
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
