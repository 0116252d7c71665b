import type { Playback } from "../playback";
import type { Frame, Rows } from "../protocol";
import { element, input, setRows, setText } from "./dom";

/** The search for a body, and its state. */
export class BodyPanel {
  private readonly search = input("find");

  constructor(private readonly playback: Playback) {
    this.search.addEventListener("input", () => playback.setDetail({ inspected: this.search.value || undefined }));
  }

  show({ inspection }: Frame): void {
    const { detail, differences } = this.playback;
    const name = typeof detail.inspected === "string" ? detail.inspected : "";
    if (this.search.value !== name) this.search.value = name;
    element("body-name").hidden = !inspection?.rows.length;
    setText(element("body-name"), inspection?.title ?? "");
    setText(element("body-note"), inspection?.note ?? "");

    const side = `in ${differences.at(detail.difference)?.sides[1]}`;
    const rows = inspection?.rows.flatMap((row): Rows => {
      const other = inspection.others[row[0]];
      return other === undefined ? [row] : [row, [side, other]];
    });
    const list = element("body-details");
    setRows(list, rows ?? []);
    for (const term of list.querySelectorAll("dt")) term.classList.toggle("other", term.textContent === side);
  }
}
