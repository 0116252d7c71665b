import { WebSocket as NodeWebSocket } from "ws";
import { type ClientOptions, connect as connectBy, type LockstepClient } from "../lockstep/client.js";
import type { LockstepGame } from "../lockstep/game.js";
import { overWebSocket, subprotocol, type Transport } from "../lockstep/transport.js";
import type { World } from "../world.js";

export interface NodeClientOptions extends ClientOptions {
  /** Certificates to trust in place of the system's, as PEM. */
  ca?: string;
}

const keepAliveMs = 15_000;

/** The package's `connect`, for a Node that has no WebSocket of its own. */
export function connect(
  url: string,
  world: World,
  game: LockstepGame,
  options: NodeClientOptions = {},
): Promise<LockstepClient> {
  const { ca, ...rest } = options;
  const transport: Transport = (address, listener) => {
    const socket = new NodeWebSocket(address, subprotocol, { ca, perMessageDeflate: false });
    // A match that waits for a move is silent, so only the system can notice a server that has vanished.
    socket.on("upgrade", (response) => response.socket.setKeepAlive(true, keepAliveMs));
    const connection = overWebSocket(socket as unknown as WebSocket, listener);
    // To wait for a dead server's answer to a close would keep the process alive.
    return { ...connection, close: () => socket.terminate() };
  };
  return connectBy(url, world, game, { transport, ...rest });
}
