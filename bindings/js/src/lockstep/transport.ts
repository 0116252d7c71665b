// How a client's packets travel.
import { FixstepError, refuse } from "../error.js";

/** What a transport tells its client. */
export interface ConnectionListener {
  open(): void;
  /** One whole packet. */
  message(bytes: Uint8Array): void;
  /** Also if it never opened. */
  close(reason: string): void;
}

export interface Connection {
  /** One whole packet. One that is not reliable may be lost, repeated or late. */
  send(bytes: Uint8Array<ArrayBuffer>, reliable: boolean): void;
  close(): void;
}

/** Starts to open a connection. A client calls it again after each loss. */
export type Transport = (url: string, listener: ConnectionListener) => Connection;

export const subprotocol = "fixstep";
/** While more than this waits to be sent, unreliable packets are dropped: later ones repeat what they hold. */
export const congestedBytes = 1 << 16;

/** The platform's own WebSocket. Each binary message is one packet. */
export const webSocketTransport: Transport = (url, listener) => {
  if (typeof WebSocket === "undefined") {
    throw new FixstepError("invalid_state", 'there is no WebSocket here: in Node, import connect from "fixstep/node"');
  }
  return overWebSocket(new WebSocket(url, subprotocol), listener);
};

/** @internal */
export function overWebSocket(socket: WebSocket, listener: ConnectionListener): Connection {
  let failure = "";
  socket.binaryType = "arraybuffer";
  socket.onopen = () => listener.open();
  socket.onmessage = ({ data }) =>
    data instanceof ArrayBuffer ? listener.message(new Uint8Array(data)) : socket.close();
  // Browsers keep the cause from a page.
  socket.onerror = (event) => (failure = (event as Partial<ErrorEvent>).message ?? "");
  socket.onclose = ({ reason }) => listener.close(failure || reason);
  return {
    send(bytes, reliable) {
      if (socket.readyState === socket.OPEN && (reliable || socket.bufferedAmount <= congestedBytes))
        socket.send(bytes);
    },
    close: () => socket.close(),
  };
}

export const isLoopback = (host: string) => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/.test(host);

/** Resolves an address against the page's, and refuses one that would send the token in the clear. */
export function serverUrl(address: string, allowUnencrypted: boolean): string {
  let url: URL;
  try {
    url = new URL(address, globalThis.location?.href);
  } catch {
    refuse("url", "a ws:// or wss:// address", address);
  }
  url.protocol = url.protocol.replace(/^http/, "ws");
  if (typeof address !== "string" || !/^wss?:$/.test(url.protocol)) refuse("url", "a ws:// or wss:// address", address);
  if (url.protocol === "ws:" && !isLoopback(url.hostname) && !allowUnencrypted) {
    const advice = "use wss://, or set allowUnencrypted on a network that you trust";
    throw new FixstepError("invalid_value", `url: ws://${url.host} would send the token in the clear: ${advice}`);
  }
  url.hash = "";
  return url.href;
}
