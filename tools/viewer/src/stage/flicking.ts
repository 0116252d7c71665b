import type { Camera } from "../drawing/camera";
import { figureAt, reach } from "../drawing/figures";
import { clamp, heading, length, minus, rotated, scaled, type Point } from "../geometry";
import type { Playback } from "../playback";
import type { BodyId, Figure } from "../protocol";
import type { Aim } from "../skins/skin";
import type { Drag } from "./gestures";

/** In CSS pixels past the body's edge. A narrow screen has less room to pull in. */
const fullPull = (camera: Camera): number => Math.min(140, camera.width / 5);
const keyTurn = Math.PI / 180;
const keyPower = 0.05;

/** Aims and flicks, by dragging or with the keys. */
export class Flicking {
  aim?: Aim;
  /** The speed at full power. */
  strongest = 0;
  private predicting = false;

  constructor(
    private readonly playback: Playback,
    private readonly camera: Camera,
  ) {}

  private get pieces(): Figure[] {
    const { picture, status } = this.playback.frame ?? {};
    return picture?.figures.filter(({ id }) => status?.flickable?.includes(id)) ?? [];
  }

  grab(at: Point, slack: number): Drag | undefined {
    const piece = figureAt(this.pieces, at, slack);
    if (!piece) return undefined;
    return {
      move: (to) => {
        const pull = minus(piece.to, to);
        const power = ((length(pull) - reach(piece)) * this.camera.scale) / fullPull(this.camera);
        if (power > 0) this.point(piece.id, heading(pull), Math.min(power, 1));
        else this.cancel();
      },
      release: () => this.flick(),
      cancel: () => this.cancel(),
    };
  }

  /** Returns whether the key was one of its own. */
  press(key: string): boolean {
    const { pieces, aim } = this;
    if (key === "Enter" && aim) this.flick();
    else if (pieces.length === 0 || !(key === "n" || key.startsWith("Arrow"))) return false;
    else if (!aim || key === "n") {
      const { id, to } = pieces[(pieces.findIndex(({ id }) => id === aim?.body) + 1) % pieces.length];
      this.point(id, heading(scaled(to, -1)), aim?.power ?? 0.5);
    } else {
      const along = (more: string, less: string): number => Number(key === more) - Number(key === less);
      const power = clamp(aim.power + keyPower * along("ArrowUp", "ArrowDown"), keyPower, 1);
      this.point(aim.body, heading(aim.velocity) + keyTurn * along("ArrowLeft", "ArrowRight"), power);
    }
    return true;
  }

  cancel(): void {
    this.aim = undefined;
    this.playback.redraw();
  }

  /** The turn may pass while the player aims, as when watching an earlier part of the game. */
  dropIfTooLate(): void {
    if (this.aim && !this.playback.frame?.status?.flickable?.includes(this.aim.body)) this.aim = undefined;
  }

  private point(body: BodyId, angle: number, power: number): void {
    const velocity = rotated({ x: power * this.strongest, y: 0 }, angle);
    this.aim = { body, velocity, power, path: this.aim?.body === body ? this.aim.path : [] };
    if (!this.predicting) void this.predict();
  }

  /** The pointer may outrun the engine, so only the latest aim is worked out. */
  private async predict(): Promise<void> {
    this.predicting = true;
    for (let asked: Aim | undefined; this.aim && this.aim !== asked;) {
      const { body, velocity } = (asked = this.aim);
      const path = await this.playback.ask((engine) => engine.aim(body, velocity));
      if (this.aim?.body === body) this.aim.path = path ?? [];
    }
    this.predicting = false;
  }

  private flick(): void {
    if (this.aim) this.playback.move({ kind: "flick", body: this.aim.body, velocity: this.aim.velocity });
    this.cancel();
  }
}
