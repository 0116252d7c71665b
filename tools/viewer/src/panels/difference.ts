/** The panel that says where two sides part. */

import type { Playback } from "../playback";
import type { Compared, Difference } from "../protocol";
import { element, make, rebuild, setRows, setText, styled } from "./dom";

/** In characters: how much is shown on each side of what differs, and of that itself. */
const context = 60;
const longestPart = 240;

const tokensOf = (text: string): string[] => text.match(/[-+\w.]+|[^]/g) ?? [];
const start = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most)}…` : text);
const ends = (text: string): string =>
  text.length > 2 * context ? `${text.slice(0, context)} … ${text.slice(-context)}` : text;

/** `own`, with the part that `other` lacks picked out. Only what they share, or what comes later, is left out. */
function highlighted(own: string, other: string): (Node | string)[] {
  if (own === "") return ["none"];
  const [tokens, others] = [tokensOf(own), tokensOf(other)];
  const shortest = Math.min(tokens.length, others.length);
  let [head, tail] = [0, 0];
  while (head < shortest && tokens[head] === others[head]) ++head;
  while (head + tail < shortest && tokens.at(-1 - tail) === others.at(-1 - tail)) ++tail;
  const part = (from: number, to: number): string => tokens.slice(from, to).join("");
  const end = tokens.length - tail;
  const middle = start(part(head, end), longestPart);
  return [ends(part(0, head)), middle && make("mark", middle), start(part(end, tokens.length), context)];
}

function comparison([label, a, b]: Compared[number], sides: Difference["sides"]): HTMLElement {
  const values = [a, b];
  const rows = values.flatMap((value, i) => [make("dt", sides[i]), make("dd", ...highlighted(value, values[1 - i]))]);
  const made = styled(make("div", make("h3", label), make("dl", ...rows)), "compared");
  if (values.some((value) => value.length > 2 * context)) {
    made.append(make("details", make("summary", "In full"), ...values.map((value) => make("pre", value))));
  }
  return made;
}

function fieldTable({ sides, game }: Difference): HTMLElement[] {
  const rows = (game?.fields ?? []).map(([path, a, b]) =>
    styled(make("tr", make("th", path), make("td", a), make("td", b)), a === b ? "" : "differs"),
  );
  return [make("tr", make("td"), ...sides.map((side) => make("th", side))), ...rows];
}

function choices(playback: Playback): HTMLElement[] {
  const { differences, detail } = playback;
  return differences.map(({ title }, place) => {
    const button = Object.assign(make("button", title), { ariaCurrent: String(place === detail.difference) });
    button.addEventListener("click", () => playback.goToDifference(place));
    return button;
  });
}

let shown: string | Difference | undefined;

export function showDifference(playback: Playback): void {
  const { differences, detail, opened } = playback;
  const chosen = differences.at(detail.difference);
  element("difference").hidden = !chosen;
  if (!chosen) return;
  rebuild(element("differences"), [differences.map(({ title }) => title), detail.difference], () => choices(playback));
  // Those that play turns up come anew with each frame, and are small.
  const key = opened?.overview.differences.includes(chosen) ? chosen : JSON.stringify([chosen.title, chosen.compared]);
  if (key === shown) return;
  shown = key;
  const { reason, rows, compared, sides, game } = chosen;
  setText(
    element("difference-reason"),
    `${reason.replace(/^(the|a) /, (word) => word[0].toUpperCase() + word.slice(1))}.`,
  );
  setRows(element("difference-details"), rows);
  element("difference-values").replaceChildren(...compared.map((each) => comparison(each, sides)));
  element("game-state").hidden = !game;
  setText(element("game-note"), game?.note ?? "");
  element("game-fields").replaceChildren(...fieldTable(chosen));
}
