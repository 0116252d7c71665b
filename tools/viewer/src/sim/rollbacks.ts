import type { LockstepGame, World } from "fixstep";
import { distance } from "../geometry";
import type { BodyId, Correction } from "../protocol";
import { statesOf, type States } from "./picture";

/** In ticks. */
const historyLength = 300;
const correctionLife = 24;
/** In the world's units: a smaller correction is not worth drawing. */
const leastCorrection = 0.05;

/** Follows a game, and changes nothing. It sees a rollback as a tick that is played again. */
export class RollbackWatch implements LockstepGame {
  /** Of the tick before the world's. */
  earlier?: States;
  /** By the tick that had been reached, how many ticks were played again. */
  private depths: { x: number; y: number }[] = [];
  private found: (Omit<Correction, "age"> & { tick: number })[] = [];
  private newest?: { tick: number; states: States };
  private lastTick = 0;

  beforeStep(world: World): void {
    const { tick } = world;
    if (this.newest && tick < this.lastTick) this.depths.push({ x: this.newest.tick, y: this.newest.tick - tick });
    this.earlier = statesOf(world);
  }

  afterStep(world: World): void {
    const { newest } = this;
    const tick = (this.lastTick = world.tick);
    if (newest && tick < newest.tick) return;
    const states = statesOf(world);
    const compare = ({ position: shown }: { position: Correction["shown"] }, body: BodyId): void => {
      const actual = states.get(body)?.position;
      if (actual && distance(shown, actual) > leastCorrection) this.found.push({ body, shown, actual, tick });
    };
    if (tick === newest?.tick) newest.states.forEach(compare);
    this.newest = { tick, states };
    this.found = this.found.filter((each) => each.tick > tick - correctionLife);
    this.depths = this.depths.filter(({ x }) => x > tick - historyLength);
  }

  /** The last few seconds' rollbacks: when, from 0 to 1, and how deep, in ticks. */
  history(tick: number): { x: number; y: number }[] {
    return this.depths.map(({ x, y }) => ({ x: 1 - (tick - x) / historyLength, y }));
  }

  corrections(now: number): Correction[] {
    return this.found.map(({ tick, ...rest }) => ({ ...rest, age: (now - tick) / correctionLife }));
  }
}
