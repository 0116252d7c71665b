import { init } from "fixstep";
import { ticksIn } from "../games/game";
import type { Point } from "../geometry";
import type { AimPoint, BodyId, Detail, Engine, Frame, Journal, Move, Overview, Source } from "../protocol";
import { Session } from "./session";

/** How much of a shot the aiming line gives away. */
const aimSeconds = 2;
const aimHits = 3;

/** The engine on this thread. Make one call at a time. */
export class LocalEngine implements Engine {
  private session?: Session;

  async open(source: Source, journal?: Journal): Promise<Overview> {
    await init();
    const session = new Session(source, journal);
    this.session?.dispose();
    this.session = session;
    return session.overview;
  }

  play(ticks: number, detail: Detail): Promise<Frame> {
    return this.with((session) => {
      session.play(ticks);
      return session.frame(detail);
    });
  }

  seek(tick: number, detail: Detail): Promise<Frame> {
    return this.with((session) => {
      session.seek(tick);
      return session.frame(detail);
    });
  }

  move(move: Move): Promise<void> {
    return this.with((session) => session.move(move));
  }

  aim(body: BodyId, velocity: Point): Promise<AimPoint[]> {
    return this.with(({ timeline: { world } }) => {
      const path: AimPoint[] = [];
      let hits = 0;
      for (const { position, hit } of world.predictShot(body, velocity, ticksIn(world, aimSeconds))) {
        path.push({ ...position, hit: hit !== undefined });
        if (hit !== undefined && ++hits === aimHits) break;
      }
      return path;
    });
  }

  find(name: string): Promise<BodyId | undefined> {
    return this.with(({ timeline }) => timeline.world.findByName(name));
  }

  journal(): Promise<Journal> {
    return this.with(({ journal }) => structuredClone(journal));
  }

  record(): Promise<Uint8Array> {
    return this.with((session) => session.record());
  }

  close(): Promise<void> {
    this.session?.dispose();
    this.session = undefined;
    return Promise.resolve();
  }

  private async with<T>(use: (session: Session) => T | Promise<T>): Promise<T> {
    if (!this.session) throw new Error("Nothing is open.");
    return await use(this.session);
  }
}
