import type { PathPoint, World } from "fixstep";
import { games } from "../games";
import { ticksIn, type Game } from "../games/game";
import { buildRink } from "../games/hockey";
import { clamp } from "../geometry";
import type { AimLines, DemoName, Flick, GameName, GameStatus, Move } from "../protocol";
import type { Script } from "./script";

/** Time for bodies that have stopped to fall asleep, before a demo stops ticking. */
const secondsOfCalm = 1;
/** How much of a shot the aiming lines give away. */
const aim = { seconds: 3, hits: 3, struckSeconds: 0.4 };

/** A demo, played from a list of moves. */
export class GameScript implements Script {
  readonly world: World;
  readonly lastTick = Infinity;
  readonly turns = new Map<number, number>();
  private readonly game: Game<unknown>;
  private readonly substepsPerSecond: number;
  private state: { rules: unknown; calmTicks: number };

  /** `moves` holds, for a tick, those that go into the step from it. */
  constructor(
    demo: GameName,
    private readonly moves: ReadonlyMap<number, Move[]>,
  ) {
    this.game = games[demo];
    this.world = this.game.build();
    const { tickRate, substeps } = this.world.settings();
    this.substepsPerSecond = tickRate * substeps;
    this.state = { rules: this.game.start(this.world), calmTicks: 0 };
  }

  step(): void {
    const { world, game, state } = this;
    const moves = this.allowed(this.moves.get(world.tick) ?? []);
    const turnsBefore = game.turns?.(state.rules);
    this.turns.delete(world.tick);
    for (const move of moves) {
      if (move.kind === "rate") this.setTickRate(move.rate);
      if (move.kind !== "flick") continue;
      const side = this.status(false).scores.findIndex(({ toPlay }) => toPlay);
      this.turns.set(world.tick, Math.max(side, 0));
      world.applyShot(game.shot!(move));
    }
    game.beforeStep(world, state.rules, moves);
    if (game.turns?.(state.rules) !== turnsBefore) this.turns.set(world.tick, 0);
    world.step();
    game.afterStep(world, state.rules);
    state.calmTicks = world.settled ? state.calmTicks + 1 : 0;
  }

  /** A flick may arrive after its turn is over. */
  private allowed(moves: Move[]): Move[] {
    const flick = moves.find((move) => move.kind === "flick" && this.status(false).flickable?.includes(move.body));
    return moves.filter((move) => move.kind !== "flick" || move === flick);
  }

  /** Substeps keep their length as far as they can, so that a stack is as stiff at any rate. */
  private setTickRate(tickRate: number): void {
    const substeps = clamp(Math.round(this.substepsPerSecond / tickRate), 1, 64);
    this.world.apply({ do: "set_world", value: { tickRate, substeps } });
  }

  waiting(): boolean {
    const { world, state } = this;
    return (
      !this.moves.has(world.tick) && !this.game.busy(state.rules) && state.calmTicks >= ticksIn(world, secondsOfCalm)
    );
  }

  status(computer: boolean): GameStatus {
    const status = this.game.status(this.world, this.state.rules, computer);
    return this.moves.has(this.world.tick) ? { ...status, computerToMove: false } : status;
  }

  aim(flick: Flick): AimLines {
    const { world } = this;
    const { paths } = world.predictPaths(this.game.shot!(flick), { maxTicks: ticksIn(world, aim.seconds) });
    const hits = paths[0].points.filter(({ hit }) => hit !== undefined);
    const until = (points: PathPoint[], last = Infinity): PathPoint[] => points.filter(({ time }) => time <= last);
    const first = hits.find(({ hit }) => paths.some(({ body }) => body === hit));
    const struck = (flick.spin && paths.find(({ body }) => body === first?.hit)?.points) ?? [];
    return {
      path: until(paths[0].points, hits.at(aim.hits - 1)?.time).map(({ position, hit }) => ({
        ...position,
        hit: !!hit,
      })),
      struck: until(struck, first && first.time + ticksIn(world, aim.struckSeconds)).map(({ position }) => position),
    };
  }

  think(): Generator<void, Move> {
    return this.game.think!(this.world, this.state.rules);
  }

  bookmark(): () => void {
    const saved = structuredClone(this.state);
    return () => (this.state = structuredClone(saved));
  }

  dispose(): void {
    this.world.dispose();
  }
}

let starts: Map<bigint, DemoName> | undefined;

/** The demo whose start this world is, so that a replay of it can have its looks. */
export function demoOf(world: World): DemoName | undefined {
  starts ??= new Map(
    Object.entries({ ...games, online: { build: buildRink } }).map(([demo, game]) => {
      using fresh = game.build();
      return [fresh.hash(), demo as DemoName];
    }),
  );
  return starts.get(world.hash());
}
