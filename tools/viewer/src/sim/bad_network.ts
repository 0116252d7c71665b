import { webSocketTransport, type Transport } from "fixstep";
import type { Conditions } from "../protocol";

/** In milliseconds: how long after a round trip a lost packet is sent again. */
const resendAfter = 30;

/**
 * A WebSocket with more delay and loss than it has. A packet that must arrive comes late when it is lost, and holds up
 * those behind it, as on TCP. All that comes in counts as such, since a WebSocket does not say which are.
 */
export function badNetwork(conditions: () => Conditions): Transport {
  const oneWay = () => {
    let queue = Promise.resolve();
    return (deliver: () => void, mayBeDropped = false): void => {
      const { delay, loss } = conditions();
      const isLost = Math.random() < loss;
      if (isLost && mayBeDropped) return;
      const wait = delay / 2 + (isLost ? delay + resendAfter : 0);
      const due = wait > 0 ? new Promise((resolve) => setTimeout(resolve, wait)) : undefined;
      queue = queue.then(() => due).then(deliver);
    };
  };
  return (url, listener) => {
    const [up, down] = [oneWay(), oneWay()];
    const connection = webSocketTransport(url, {
      open: () => listener.open(),
      message: (bytes) => down(() => listener.message(bytes)),
      close: (reason) => down(() => listener.close(reason)),
    });
    return {
      send: (bytes, reliable) => up(() => connection.send(bytes, reliable), !reliable),
      close: () => up(() => connection.close()),
    };
  };
}
