import { Camera } from "../drawing/camera";
import { placed, reach, type Placed } from "../drawing/figures";
import { Pen } from "../drawing/pen";
import { between, type Point, type Pose } from "../geometry";
import type { Frame, Picture } from "../protocol";
import { drawBounds, drawParticles, drawSegments } from "../skins/plain";
import type { Aim, Skin } from "../skins/skin";
import * as overlays from "./overlays";

export interface View {
  skin: Skin;
  frame: Frame;
  /** The picture of the tick before, if that was shown. */
  earlier?: Picture;
  /** How far to draw from the tick before to this one. */
  fraction: number;
  showSleep: boolean;
  aim?: Aim;
  pull?: overlays.Pull;
}

/** For things that have no handle, and so are matched by their place in a list. */
function blended<T extends Point>(before: T[] | undefined, now: T[], fraction: number): T[] {
  if (before?.length !== now.length) return now;
  return now.map((point, i) => ({ ...point, ...between(before[i], point, fraction) }));
}

const samePose = (a: Pose, b?: Pose): boolean => a.x === b?.x && a.y === b.y && a.angle === b.angle;

export class Renderer {
  readonly camera = new Camera();
  /** A skin's scenery is slow to draw, so it is kept until the camera moves. */
  private readonly scenery = document.createElement("canvas");
  private sceneryOf?: { skin: Skin; camera: string };

  constructor(private readonly canvas: HTMLCanvasElement) {}

  /** Follows the element's size and the screen's density. */
  resize(): void {
    const { width, height } = this.canvas.getBoundingClientRect();
    const style = getComputedStyle(this.canvas);
    const [side, top, bottom] = ["--side", "--top", "--bottom"].map((name) => parseFloat(style.getPropertyValue(name)));
    this.camera.resize(width, height, { side, top, bottom });
    const wide = Math.max(1, Math.round(width * devicePixelRatio));
    const high = Math.max(1, Math.round(height * devicePixelRatio));
    if (wide === this.canvas.width && high === this.canvas.height) return;
    for (const canvas of [this.canvas, this.scenery]) Object.assign(canvas, { width: wide, height: high });
    this.sceneryOf = undefined;
  }

  draw(view: View): void {
    const { skin, frame, earlier, fraction } = view;
    const { picture } = frame;
    const pen = this.cleanPen();
    const figures = picture.figures.map((figure) => placed(figure, fraction));
    const { camera } = this;
    if (skin.closeUp && skin.extent && camera.isFitted) {
      camera.fit(camera.height > camera.width ? skin.closeUp(figures) : skin.extent, false);
    }
    if (skin.drawScenery) pen.context.drawImage(this.sceneryFor(skin, figures), 0, 0);
    else if (picture.bounds) drawBounds(pen, picture.bounds);
    drawSegments(pen, blended(earlier?.links, picture.links, fraction), "link");
    skin.drawBodies(pen, figures, { fraction, tickRate: frame.tickRate, status: frame.status });
    if (!skin.drawScenery) drawSegments(pen, blended(earlier?.joints, picture.joints, fraction), "joint");
    drawParticles(pen, blended(earlier?.particles, picture.particles, fraction));
    this.drawOverlays(pen, figures, view);
    this.drawDifferences(pen, figures, view);
    this.drawFlick(pen, figures, view);
  }

  cleanPen(canvas = this.canvas): Pen {
    const context = canvas.getContext("2d")!;
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    return new Pen(context, this.camera, canvas.width / this.camera.width);
  }

  private sceneryFor(skin: Skin, figures: Placed[]): HTMLCanvasElement {
    const camera = JSON.stringify(this.camera);
    if (this.sceneryOf?.skin !== skin || this.sceneryOf.camera !== camera) {
      skin.drawScenery?.(
        this.cleanPen(this.scenery),
        figures.filter(({ type }) => type === "static"),
      );
      this.sceneryOf = { skin, camera };
    }
    return this.scenery;
  }

  private drawOverlays(pen: Pen, figures: Placed[], { frame, showSleep }: View): void {
    for (const figure of figures) {
      if (showSleep && figure.asleep) overlays.drawSleep(pen, figure);
      if (figure.id === frame.inspection?.body) overlays.drawEdge(pen, figure, overlays.overlayColors.selected, 2.5);
    }
    for (const correction of frame.network?.corrections ?? []) {
      const figure = figures.find(({ id }) => id === correction.body);
      if (figure) overlays.drawCorrection(pen, correction, reach(figure));
    }
    overlays.drawCells(pen, frame.picture.cells);
    overlays.drawContacts(pen, frame.picture.contacts);
  }

  /** Of the other side, only what lies elsewhere. */
  private drawDifferences(pen: Pen, figures: Placed[], { frame, fraction }: View): void {
    const { other, picture, marked } = frame;
    const others = other?.figures.map((figure) => placed(figure, fraction)) ?? [];
    const poses = new Map(others.length > 0 ? figures.map(({ id, pose }) => [id, pose]) : []);
    for (const figure of others) {
      if (samePose(figure.pose, poses.get(figure.id))) continue;
      overlays.drawEdge(pen, figure, overlays.overlayColors.other, 1.2, [3, 3]);
    }
    const keyOf = ({ x, y }: Point): string => `${x} ${y}`;
    const places = new Set(other ? picture.particles.map(keyOf) : []);
    for (const particle of other?.particles ?? []) if (!places.has(keyOf(particle))) overlays.drawStray(pen, particle);

    if (typeof marked === "object") return overlays.drawMark(pen, marked, 0, "differs");
    const body = marked === undefined ? undefined : [...figures, ...others].find(({ id }) => id === marked);
    if (body) overlays.drawMark(pen, body.pose, reach(body), "differs");
  }

  private drawFlick(pen: Pen, figures: Placed[], { skin, frame, aim, pull }: View): void {
    for (const figure of figures) {
      if (figure.id === aim?.body) {
        if (aim.lines) overlays.drawAim(pen, figure, aim.lines);
        skin.drawAim?.(pen, figure, aim);
        overlays.drawPower(pen, figure, aim.power);
      } else if (!aim && frame.status?.flickable?.includes(figure.id)) {
        overlays.drawFlickable(pen, figure);
      }
    }
    if (pull) overlays.drawPull(pen, pull, aim !== undefined);
  }
}
