import type { Camera } from "../drawing/camera";
import { figureAt } from "../drawing/figures";
import { clamp, heading, length, minus, scaled, type Point } from "../geometry";
import type { Playback } from "../playback";
import type { BodyId, Figure, Flick } from "../protocol";
import type { Aim } from "../skins/skin";
import type { Drag } from "./gestures";
import type { Pull } from "./overlays";
import { SpinControl } from "./spin";

/** In CSS pixels from where a drag began: how far it must go to be a shot at all, and how much farther for full power. */
const leastPull = { mouse: 14, finger: 30 };
const fullPull = ({ width, height }: Camera): number => Math.min(140, Math.min(width, height) / 3);
const keyTurn = Math.PI / 180;
const keyPower = 0.05;
/** In milliseconds: how long the computer shows its aim. */
const showOfAim = 800;

/** Aims and flicks: by dragging, with the keys, or for the computer. */
export class Flicking {
  aim?: Aim;
  pull?: Pull;
  readonly spinControl = new SpinControl(() => this.aim && this.point(this.aim.body, this.aim.angle, this.aim.power));
  /** The computer's. */
  private shown?: Aim;
  private thinking = false;
  private predicting = false;

  constructor(
    private readonly playback: Playback,
    private readonly camera: Camera,
  ) {}

  private get pieces(): Figure[] {
    const { picture, status } = this.playback.frame ?? {};
    return picture?.figures.filter(({ id }) => status?.flickable?.includes(id)) ?? [];
  }

  get visibleAim(): Aim | undefined {
    return this.shown ?? this.aim;
  }

  /** With one piece to flick and nothing to pan to, a drag may begin anywhere, so that no finger hides the piece. */
  private pieceFor(at: Point, slack: number): Figure | undefined {
    const { pieces } = this;
    return pieces.length === 1 && this.camera.isFitted ? pieces[0] : figureAt(pieces, at, slack);
  }

  grab(at: Point, slack: number, byFinger: boolean): Drag | undefined {
    const piece = this.pieceFor(at, slack);
    if (!piece) return undefined;
    const radius = byFinger ? leastPull.finger : leastPull.mouse;
    return {
      move: (to) => {
        const way = minus(at, to);
        const power = (length(way) * this.camera.scale - radius) / fullPull(this.camera);
        if (power > 0) this.point(piece.id, heading(way), Math.min(power, 1));
        else this.cancel();
        this.pull = { from: at, radius };
      },
      release: () => this.flick(),
      cancel: () => this.cancel(),
    };
  }

  /** Returns whether the key was one of its own. */
  press(key: string, finely: boolean): boolean {
    const { pieces, aim } = this;
    if (key === "Enter" && aim) this.flick();
    else if (pieces.length === 0 || !(key === "n" || key.startsWith("Arrow"))) return this.spinControl.press(key);
    else if (!aim || key === "n") {
      const { id, to } = pieces[(pieces.findIndex(({ id }) => id === aim?.body) + 1) % pieces.length];
      this.point(id, heading(scaled(to, -1)), aim?.power ?? 0.5);
    } else {
      const along = (more: string, less: string): number =>
        (Number(key === more) - Number(key === less)) / (finely ? 10 : 1);
      const power = clamp(aim.power + keyPower * along("ArrowUp", "ArrowDown"), keyPower, 1);
      this.point(aim.body, aim.angle + keyTurn * along("ArrowLeft", "ArrowRight"), power);
    }
    return true;
  }

  cancel(): void {
    this.aim = this.pull = undefined;
    this.playback.redraw();
  }

  /** Call it before each picture. */
  update(): void {
    const { frame, playing, inThePast } = this.playback;
    // The turn may pass while the player aims, as when watching an earlier part of the game.
    if (this.aim && !frame?.status?.flickable?.includes(this.aim.body)) this.aim = undefined;
    if (frame?.status?.computerToMove && playing && !inThePast && !this.thinking) void this.playForComputer();
  }

  private async playForComputer(): Promise<void> {
    const { playback } = this;
    this.thinking = true;
    await playback.work(async (engine, report) => {
      if (!playback.frame?.status?.computerToMove) return;
      const move = await engine.think(report);
      if (move.kind === "flick") this.shown = { ...move, lines: await engine.aim(move) };
      playback.redraw();
      await new Promise((resolve) => setTimeout(resolve, showOfAim));
      await report("");
      if (playback.playing && playback.detail.computer) await playback.make(engine, move);
    });
    [this.shown, this.thinking] = [undefined, false];
  }

  private point(body: BodyId, angle: number, power: number): void {
    const lines = this.aim?.body === body ? this.aim.lines : undefined;
    this.aim = { kind: "flick", body, angle, power, spin: this.spinControl.spin, lines };
    if (!this.predicting) void this.predict();
  }

  /** The pointer may outrun the engine, so only the latest aim is worked out. */
  private async predict(): Promise<void> {
    this.predicting = true;
    for (let asked: Aim | undefined; this.aim && this.aim !== asked;) {
      const flick = flickOf((asked = this.aim));
      const lines = await this.playback.work((engine) => engine.aim(flick));
      if (this.aim?.body === flick.body) this.aim.lines = lines;
    }
    this.predicting = false;
  }

  private flick(): void {
    const { aim } = this;
    this.cancel();
    if (!aim) return;
    this.playback.move(flickOf(aim));
    this.spinControl.reset();
  }
}

const flickOf = ({ kind, body, angle, power, spin }: Aim): Flick => ({ kind, body, angle, power, spin });
