import { LockstepHost } from "../lockstep/host.js";
import { World } from "../world.js";
import type { Peer } from "./peer.js";

/** Answers the connections that no match expects. It is an empty match, so the reasons are the protocol's own. */
export class Doorman {
  readonly #world = new World();
  readonly #closed: LockstepHost;
  readonly #open: LockstepHost;

  constructor(gameVersion: number | bigint) {
    this.#closed = new LockstepHost(this.#world, {}, { seats: [{}], gameVersion });
    this.#open = new LockstepHost(this.#world, {}, { seats: [{}], gameVersion, openSeats: true });
  }

  wantsOpenSeat(firstMessage: Uint8Array): boolean {
    return this.#open.expects(firstMessage);
  }

  refuse(peer: Peer, firstMessage: Uint8Array): void {
    this.#closed.receive(0, firstMessage);
    for (const packet of this.#closed.takePackets()) peer.send(packet);
    this.#closed.takeNotices();
    this.#closed.disconnect(0);
  }

  dispose(): void {
    for (const part of [this.#closed, this.#open, this.#world]) part.dispose();
  }
}
