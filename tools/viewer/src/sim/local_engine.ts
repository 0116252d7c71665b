import { init } from "fixstep";
import type {
  AimLines,
  BodyId,
  Detail,
  Engine,
  Flick,
  Frame,
  Journal,
  Model,
  Move,
  Overview,
  Picked,
  Ray,
  Report,
  Source,
} from "../protocol";
import { GameScript } from "./game_script";
import { openSource } from "./opening";
import { inSlices } from "./pacing";
import { Session } from "./session";
import { modelsOf, pick } from "./solids";

function gameOf({ timeline: { script } }: Session): GameScript {
  if (script instanceof GameScript) return script;
  throw new Error("No game is open.");
}

/** The engine on this thread. Make one call at a time. */
export class LocalEngine implements Engine {
  private session?: Session;

  async open(source: Source, given: Journal | undefined, report: Report): Promise<Overview> {
    await init();
    const journal = given ?? { moves: new Map(), hashes: [] };
    this.session = new Session(await openSource(source, journal, report), journal);
    return this.session.overview;
  }

  play(ticks: number, detail: Detail): Promise<Frame> {
    return this.with((session) => session.play(ticks, detail));
  }

  seek(tick: number, detail: Detail): Promise<Frame> {
    return this.with((session) => session.seek(tick, detail));
  }

  move(move: Move): Promise<void> {
    return this.with((session) => session.move(move));
  }

  aim(flick: Flick): Promise<AimLines> {
    return this.with((session) => gameOf(session).aim(flick));
  }

  think(report: Report): Promise<Move> {
    return this.with(async (session) => {
      const search = gameOf(session).think();
      let move: Move | void = undefined;
      await inSlices(() => (move = search.next().value) !== undefined, report, "");
      return move as unknown as Move;
    });
  }

  plot(detail: Detail, report: Report): Promise<void> {
    return this.with((session) => session.plot(detail, report));
  }

  name(body: BodyId): Promise<string> {
    return this.with(({ shown: { world } }) => (world.contains(body) ? world.name(body) : ""));
  }

  models(stamps: bigint[]): Promise<Map<bigint, Model>> {
    return this.with(({ worlds }) => modelsOf(worlds, stamps));
  }

  pick(ray: Ray): Promise<Picked | undefined> {
    return this.with(({ shown }) => pick(shown.world, ray));
  }

  journal(): Promise<Journal> {
    return this.with(({ journal }) => structuredClone(journal));
  }

  record(report: Report): Promise<Uint8Array> {
    return this.with((session) => session.record(report));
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
