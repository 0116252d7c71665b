// A small game, and a match of it in memory with a clock of its own.
import assert from "node:assert/strict";
import { field, loadState, LockstepHost, LockstepSession, saveState, World } from "fixstep";
import { circle } from "./support.js";

const layout = field.record({ orders: field.list(field.text) });

/** Each seat's first byte is its disc's speed. The game keeps every order. */
export class Race {
  state = { orders: [] };

  beforeStep(world, { players, hostOrders }) {
    players.forEach(({ bytes }, seat) => {
      if (bytes.length > 0) world.setVelocity(world.findByKey(seat + 1), [bytes[0], 0]);
    });
    for (const order of [...hostOrders, ...players.flatMap((each) => each.orders)]) {
      this.state.orders.push(new TextDecoder().decode(order));
    }
  }

  save() {
    return saveState(layout, this.state);
  }

  load(bytes) {
    this.state = loadState(layout, bytes);
  }
}

export function createRace(options = {}) {
  const world = new World({ preset: "flick" });
  const seats = [1, 2].map((key) => ({ bodies: [world.add({ key, position: [0, 5 * key], shape: circle(1) })] }));
  return { world, game: new Race(), options: { seats, ...options } };
}

const tickMs = 1000 / 60;

export class Match {
  players = [];
  notices = [];
  #frame = 0;
  #inFlight = [];

  /** Each packet takes `delay` frames. */
  constructor(options, { delay = 1, game = () => new Race() } = {}) {
    const race = createRace(options);
    Object.assign(this, { delay, makeGame: game, game: game() });
    this.host = new LockstepHost(race.world, this.game, race.options);
  }

  join(options) {
    const game = this.makeGame();
    const player = { game, session: new LockstepSession(new World(), game, options), input: () => ({}) };
    this.players.push(player);
    return player;
  }

  start() {
    const players = [0, 1].map((seat) => this.join({ token: this.host.token(seat) }));
    this.until(() => players.every(({ session }) => session.status === "playing"));
    return players;
  }

  run(frames) {
    for (; frames > 0; --frames) {
      const later = (deliver) => this.#inFlight.push({ at: this.#frame + this.delay, deliver });
      while (this.#inFlight[0]?.at <= this.#frame) this.#inFlight.shift().deliver();
      this.players.forEach(({ session, input, frozen }, connection) => {
        if (frozen) return;
        for (let due = session.ticksDue(tickMs); due > 0; --due) session.advance(input());
        session.update(tickMs);
        for (const { bytes } of session.takePackets()) later(() => this.host.receive(connection, bytes));
      });
      this.host.update(tickMs);
      for (const { connection, bytes } of this.host.takePackets())
        later(() => this.players[connection].session.receive(bytes));
      this.notices.push(...this.host.takeNotices());
      ++this.#frame;
    }
  }

  until(done) {
    for (let left = 3000; !done(); this.run(1)) assert.ok(--left > 0, `never: ${done}`);
  }

  finish(players = this.players) {
    this.host.finish();
    this.until(() => players.every(({ session }) => session.status === "finished"));
    for (const { session, game } of players) {
      assert.equal(session.world.hash(), this.host.world.hash());
      assert.deepEqual(game.state, this.game.state);
    }
  }
}
