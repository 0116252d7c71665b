import {
  connect,
  formatHash,
  init,
  type LockstepClient,
  type LockstepGame,
  type LockstepSession,
  type PlayerInput,
  type World,
} from "fixstep";
import { buildRink, goalsIn, malletName, teams, withinReach } from "../games/hockey";
import { length, minus, origin, plus, scaled, type Point } from "../geometry";
import type {
  BodyId,
  Conditions,
  Detail,
  Engine,
  Frame,
  GameStatus,
  Journal,
  Move,
  Network,
  Overview,
  Verdict,
} from "../protocol";
import { badNetwork } from "./bad_network";
import { inspect } from "./inspection";
import { pictureOf } from "./picture";
import { RollbackWatch } from "./rollbacks";

const fastestMallet = 26;
/** How much of the way to the pointer the mallet goes in a tick. */
const eagerness = 0.45;
/** In milliseconds: how long to try to get a lost server back. */
const patienceMs = 15_000;

const notOnline = (): Promise<never> => Promise.reject(new Error("An online match cannot do that."));

/** One seat of a match on a server. The match keeps its own time, and goes on while the page shows something else. */
export class OnlineEngine implements Engine {
  private world!: World;
  private client?: LockstepClient;
  /** From Join until the match's end or failure has been taken in, which is some time after the client has stopped. */
  private engaged = false;
  /** By seat, whether its player took part in the last tick. */
  private present: boolean[] = [];
  private failure?: string;
  private desyncs = 0;
  private watch = new RollbackWatch();
  private conditions: Conditions = { delay: 0, loss: 0 };
  private readonly closing = new AbortController();
  private pointer?: Point;
  /** The moves that have been sent and are not in the world yet, by their ticks. */
  private readonly underWay = new Map<number, Point>();
  private wasMoving = false;

  readonly aim = notOnline;
  readonly think = notOnline;
  readonly record = notOnline;

  private get joining(): boolean {
    return this.engaged && !this.client;
  }

  async open(): Promise<Overview> {
    await init();
    this.world = buildRink();
    return { kind: "online", title: "online", demo: "online", differences: [] };
  }

  move(move: Move): Promise<void> {
    if (move.kind === "steer") this.pointer = move.to;
    if (move.kind === "network") this.conditions = move.conditions;
    if (move.kind === "join" && !this.engaged && !this.client) void this.join(move.address);
    return Promise.resolve();
  }

  private async join(address: string): Promise<void> {
    [this.engaged, this.failure, this.desyncs, this.present] = [true, undefined, 0, []];
    const { watch } = this;
    const game: LockstepGame = {
      beforeStep: (world, { players }) => {
        this.present = players.map(({ present }) => present);
        watch.beforeStep(world);
      },
      afterStep: (world) => watch.afterStep(world),
    };
    try {
      const client = await connect(address, this.world, game, {
        patienceMs,
        signal: this.closing.signal,
        transport: badNetwork(() => this.conditions),
        input: (session) => this.input(session),
        onNotice: ({ kind }) => void (this.desyncs += Number(kind === "desync")),
      });
      this.client = client;
      if (
        !teams.every((_, seat) => this.world.findByName(malletName(seat))) ||
        client.session.playerCount !== teams.length
      ) {
        throw new Error("that server's match is not one of hockey.json for two players");
      }
      await client.finished;
    } catch (error) {
      if (this.closing.signal.aborted) return;
      this.failure = error instanceof Error ? error.message : String(error);
      this.client?.dispose();
      this.world.dispose();
      [this.client, this.world, this.watch] = [undefined, buildRink(), new RollbackWatch()];
      this.underWay.clear();
    } finally {
      this.engaged = false;
    }
  }

  /** An input acts some ticks from now, so it steers from where the mallet will be by then. */
  private input({ player = 0, inputTick }: LockstepSession): PlayerInput {
    const { world, pointer, underWay } = this;
    const body = world.findByName(malletName(player));
    if (!pointer || !body) return {};
    for (const tick of underWay.keys()) if (tick < world.tick || tick >= inputTick) underWay.delete(tick);
    const expected = [...underWay.values()].reduce(plus, world.state(body).position);
    const { tickRate } = world.settings();
    const way = scaled(minus(withinReach(player, pointer), expected), eagerness);
    const moving = length(way) > 0.002;
    const stride = moving ? scaled(way, Math.min(1, fastestMallet / tickRate / length(way))) : origin;
    underWay.set(inputTick, stride);
    // A mallet at rest sends nothing, so the other side's guess is right and it need not roll back.
    const isNews = moving || this.wasMoving;
    this.wasMoving = moving;
    return isNews ? { commands: [{ do: "set_velocity", body, value: scaled(stride, tickRate) }] } : {};
  }

  private status(): GameStatus {
    const { client } = this;
    const seat = client?.session.player;
    const goals = goalsIn(this.world);
    const scores = teams.map(({ name, color }, i) => ({
      label: i === seat ? `${name} · you` : name,
      color,
      value: goals[i],
      toPlay: i === seat,
    }));
    if (!client || seat === undefined) return { scores, headline: this.joining ? "Joining…" : "" };
    const { status } = client.session;
    const playing = { scores, turnedRound: seat === 1 };
    if (status === "finished") {
      const lead = goals[seat] - goals[1 - seat];
      const title = lead === 0 ? "A draw" : lead > 0 ? "You win" : `${teams[1 - seat].name} wins`;
      return { ...playing, headline: "", outcome: { title, reason: `The match ended ${goals.join(" to ")}.` } };
    }
    if (client.reconnecting) return { ...playing, headline: "The connection is lost. Trying again…" };
    if (status === "waiting")
      return { ...playing, headline: "Waiting for the other player. Join from a second window." };
    const isAlone = this.present[seat] && !this.present[1 - seat];
    return { ...playing, headline: isAlone ? `${teams[1 - seat].name} is away.` : "" };
  }

  private network(): Network {
    const { client, joining, failure, watch, world } = this;
    const base = { mayJoin: !client && !joining, failure, history: watch.history(world.tick) };
    const corrections = client?.active ? watch.corrections(world.tick) : [];
    if (!client) return { ...base, corrections, rollbacks: 0, rows: [] };
    const { link, inputDelay, confirmedTick, rollbacks } = client.session;
    const rows: Network["rows"] = [
      ["ping", `${Math.round(link.pingMs)} ms`],
      ["lost going up", `${Math.round(100 * link.lossOut)}%`],
      ["input delay", `${inputDelay} ticks`],
      ["confirmed tick", String(confirmedTick)],
      ["predicted", `${Math.max(0, world.tick - confirmedTick)} ticks`],
    ];
    return { ...base, corrections, rollbacks, rows };
  }

  private verdict(): Verdict {
    const confirmed = this.client?.session.confirmedTick ?? 0;
    if (this.desyncs > 0) return { text: "Went out of sync, and took the server's state", tone: "bad" };
    if (confirmed === 0) return { text: "No match is in play", tone: "neutral" };
    if (this.client?.reconnecting) return { text: `Matched the server up to tick ${confirmed}`, tone: "warning" };
    return { text: "Matches the server", tone: "good" };
  }

  play(_: number, { contacts, grid, inspected }: Detail): Promise<Frame> {
    const fraction = this.client?.update() ?? 1;
    const { world } = this;
    const { tick } = world;
    return Promise.resolve({
      tick,
      firstTick: 0,
      lastTick: tick,
      reachedTick: tick,
      tickRate: world.settings().tickRate,
      fraction,
      progress: this.engaged ? "running" : "waiting",
      hash: formatHash(world.hash()),
      hashRows: [],
      verdicts: [this.verdict()],
      marks: [],
      differences: [],
      picture: pictureOf(world, this.watch.earlier, { contacts, grid, names: true }),
      status: this.status(),
      network: this.network(),
      inspection: inspected === undefined ? undefined : inspect(world, inspected),
    });
  }

  seek(_: number, detail: Detail): Promise<Frame> {
    return this.play(0, detail);
  }

  plot(): Promise<void> {
    return Promise.resolve();
  }

  name(body: BodyId): Promise<string> {
    return Promise.resolve(this.world.name(body));
  }

  models(): Promise<never> {
    return notOnline();
  }

  pick(): Promise<never> {
    return notOnline();
  }

  journal(): Promise<Journal> {
    return notOnline();
  }

  close(): Promise<void> {
    this.closing.abort();
    this.client?.dispose();
    this.world?.dispose();
    return Promise.resolve();
  }
}
