import { ScenePlayer, type World } from "fixstep";
import { games } from "../games";
import { ticksIn, type Game } from "../games/game";
import { clamp } from "../geometry";
import type { DemoName, GameStatus, Move } from "../protocol";
import type { Script } from "./script";

/** Time for bodies that have stopped to fall asleep, before a demo stops ticking. */
const secondsOfCalm = 1;

/** A demo, played from a list of moves. */
export class GameScript implements Script {
  readonly world: World;
  readonly lastTick = Infinity;
  private readonly scene: ScenePlayer;
  private readonly game: Game<unknown>;
  private readonly substepsPerSecond: number;
  private state: { rules: unknown; calmTicks: number };

  /** `moves` holds, for a tick, those that go into the step from it. */
  constructor(
    demo: DemoName,
    private readonly moves: ReadonlyMap<number, Move[]>,
  ) {
    this.game = games[demo];
    this.scene = new ScenePlayer(JSON.stringify({ format: "fixstep-scene", version: 1, ...this.game.level }), demo);
    this.world = this.scene.world;
    const { tickRate, substeps } = this.world.settings();
    this.substepsPerSecond = tickRate * substeps;
    this.state = { rules: this.game.start(this.world), calmTicks: 0 };
  }

  step(): void {
    const { world, game, state } = this;
    const moves = this.allowed(this.moves.get(world.tick) ?? []);
    for (const move of moves) {
      if (move.kind === "flick") world.setVelocity(move.body, move.velocity);
      if (move.kind === "rate") this.setTickRate(move.rate);
    }
    game.beforeStep(world, state.rules, moves);
    world.step();
    game.afterStep(world, state.rules);
    state.calmTicks = world.settled ? state.calmTicks + 1 : 0;
  }

  /** A flick may arrive after its turn is over. */
  private allowed(moves: Move[]): Move[] {
    const flick = moves.find((move) => move.kind === "flick" && this.status().flickable?.includes(move.body));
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

  status(): GameStatus {
    return this.game.status(this.world, this.state.rules);
  }

  bookmark(): () => void {
    const saved = structuredClone(this.state);
    return () => (this.state = structuredClone(saved));
  }

  dispose(): void {
    this.scene.dispose();
  }
}

/** The demo whose start this world is, so that a replay of it can have its looks. */
export function demoOf(world: World): DemoName | undefined {
  return (Object.keys(games) as DemoName[]).find((demo) => {
    if (!games[demo].level.bodies.every(({ name }) => world.findByName(name))) return false;
    const fresh = new GameScript(demo, new Map());
    const same = fresh.world.hash() === world.hash();
    fresh.dispose();
    return same;
  });
}
