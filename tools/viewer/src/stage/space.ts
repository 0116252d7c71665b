import type { Pen } from "../drawing/pen";
import { between3, minus, origin, samePose3, type Point, type Point3 } from "../geometry";
import type { Playback } from "../playback";
import type { Frame, Model, Sight, Solid } from "../protocol";
import { plainColors } from "../skins/plain";
import type { Orbit } from "../space/orbit";
import type * as Library from "../space/scene";
import { drawMark, overlayColors } from "./overlays";
import type { View } from "./renderer";

const sightColors = { clear: "#ffe45c", blocked: "#10141a" };

const solidsIn = ({ picture, other }: Frame): Solid[] => [...picture.solids, ...(other?.solids ?? [])];

/** The stage's view of a world's volumes. It fetches the library and the models when it first needs them. */
export class Space {
  /** Set if the browser cannot draw in 3D. */
  failed = false;
  private loaded?: { library: typeof Library; scene: Library.SpaceScene };
  /** By stamp. One that the engine did not find is undefined, so that it is not asked for over and over. */
  private readonly models = new Map<bigint, Model | undefined>();
  private fetching = false;
  private needsFit = true;

  constructor(private readonly playback: Playback) {}

  get orbit(): Orbit | undefined {
    return this.loaded?.scene.orbit;
  }

  /** At the next picture that has anything to show. */
  fit(): void {
    this.needsFit = true;
  }

  /** Frees what the frame does not need, and sends for what it lacks. */
  update(frame: Frame): void {
    const stamps = new Set(solidsIn(frame).map(({ stamp }) => stamp));
    for (const stamp of this.models.keys()) if (!stamps.has(stamp)) this.models.delete(stamp);
    const missing = [...stamps].filter((stamp) => !this.models.has(stamp));
    if (missing.length === 0 || this.fetching || this.failed) return;
    this.fetching = true;
    const fetched = this.playback.work(async (engine) => {
      this.loaded ??= await this.load();
      for (const stamp of missing) this.models.set(stamp, undefined);
      for (const [stamp, model] of await engine.models(missing)) this.models.set(stamp, model);
    });
    void fetched.finally(() => (this.fetching = false));
  }

  draw(pen: Pen, view: View): void {
    if (!this.loaded) return;
    const { library, scene } = this.loaded;
    const { frame, fraction } = view;
    const { canvas } = pen.context;
    const { width, height, margins } = pen.camera;
    const poses = new Map(frame.picture.solids.map((solid) => [solid.id, library.poseBetween(solid, fraction)]));
    const shown = frame.picture.solids.flatMap((solid): Library.Shown[] => {
      const model = this.models.get(solid.stamp);
      return model ? [{ model, pose: poses.get(solid.id)!, color: (part) => colorOf(solid, model, part, view) }] : [];
    });
    scene.orbit.resize(width, height, margins);
    if (this.needsFit && shown.length > 0 && !this.fetching) {
      scene.fit(shown);
      this.needsFit = false;
    }
    const own = new Map(frame.other ? frame.picture.solids.map((solid) => [solid.id, solid]) : []);
    for (const solid of frame.other?.solids ?? []) {
      const [twin, model] = [own.get(solid.id), this.models.get(solid.stamp)];
      if (!model || (twin?.stamp === solid.stamp && samePose3(twin.to, solid.to))) continue;
      const pose = library.poseBetween(solid, fraction);
      shown.push({ model, pose, color: () => overlayColors.other, ghost: true });
      if (!twin) poses.set(solid.id, pose);
    }
    pen.context.drawImage(scene.render(shown, canvas.width, canvas.height), 0, 0);

    for (const sight of frame.sights ?? []) this.drawSight(pen, sight, poses);
    const [goal] = this.onCanvas(pen, frame.status?.goal) ?? [];
    if (goal)
      pen
        .upright(goal)
        .circle(6 * pen.pixel)
        .stroke("#0008", 4)
        .stroke("#fff", 2);
    const [marked] = (typeof frame.marked === "bigint" && this.onCanvas(pen, poses.get(frame.marked))) || [];
    if (marked) drawMark(pen, marked, 12 * pen.pixel, "differs");
  }

  private async load(): Promise<Space["loaded"]> {
    try {
      const library = await import("../space/scene");
      return { library, scene: new library.SpaceScene(() => this.playback.redraw()) };
    } catch (cause) {
      this.failed = true;
      throw new Error(`The volumes cannot be drawn: ${cause instanceof Error ? cause.message : String(cause)}`, {
        cause,
      });
    }
  }

  /** Where the pen must go to draw over a point or a segment. */
  private onCanvas(pen: Pen, from?: Point3, to?: Point3): Point[] | undefined {
    return from && this.orbit?.project(from, to)?.map((pixel) => pen.camera.toWorld(pixel));
  }

  /** One that is blocked is dotted, and ends where it is. */
  private drawSight(pen: Pen, { from, to, eyeHeight, blockedAt }: Sight, poses: Map<Solid["id"], Point3>): void {
    const [a, b] = [from, to].map((body) => poses.get(body)).map((feet) => feet && { ...feet, z: feet.z + eyeHeight });
    const ends = a && b && this.onCanvas(pen, a, between3(a, b, blockedAt ?? 1));
    if (!ends) return;
    const way = minus(ends[1], ends[0]);
    pen.at(ends[0]).line([origin, way]);
    if (blockedAt === undefined) pen.stroke("#0006", 4).stroke(sightColors.clear, 2);
    else
      pen
        .stroke(`${sightColors.blocked}a0`, 1.5, [1, 4])
        .circle(2.5 * pen.pixel, way)
        .fill(sightColors.blocked);
  }
}

function colorOf(solid: Solid, model: Model, part: number, { frame, skin, showSleep }: View): string {
  if (solid.id === frame.inspection?.body) return overlayColors.selected;
  if (showSleep && solid.asleep) return overlayColors.sleep;
  return skin.colorOf?.(solid.name, part) ?? plainColors[model.parts[part].sensor ? "sensor" : model.type];
}
