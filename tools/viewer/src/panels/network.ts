import type { Playback } from "../playback";
import type { Frame } from "../protocol";
import { element, input, setRows, setText } from "./dom";

/** In ticks: a rollback this deep fills the strip's height. */
const deepest = 16;

/** The online demo's form for joining, its sliders and its figures. */
export class NetworkPanel {
  constructor(private readonly playback: Playback) {
    element("join").addEventListener("submit", (event) => {
      event.preventDefault();
      const address = input("address").value.trim();
      this.setConditions();
      playback.move({ kind: "join", address: address.includes("://") ? address : `ws://${address}` });
    });
    for (const id of ["delay", "loss"]) input(id).addEventListener("input", () => this.setConditions());
  }

  private setConditions(): void {
    const conditions = { delay: input("delay").valueAsNumber, loss: input("loss").valueAsNumber / 100 };
    this.playback.move({ kind: "network", conditions });
  }

  show({ network }: Frame): void {
    for (const part of document.querySelectorAll<HTMLElement>("[data-when]")) {
      part.hidden = part.dataset.when === "online" ? !network : !!network;
    }
    element("join").hidden = !network?.mayJoin;
    if (!network) return;
    setText(element("join-failure"), network.failure ?? "");
    setText(element("delay-text"), `${input("delay").value} ms`);
    setText(element("loss-text"), `${input("loss").value}%`);
    setText(element("rollbacks"), String(network.rollbacks));
    const bars = network.history.map(({ x, y }) => `M${(100 * x).toFixed(2)} 100v${Math.round((-100 * y) / deepest)}`);
    element("rollback-bars").setAttribute("d", bars.join(""));
    setRows(element("network-details"), network.rows);
  }
}
