import { element, setRows } from "./dom";

/** Each presses the control with this id. */
const shortcuts: [keys: string[], label: string, control: string, meaning: string][] = [
  [[" "], "Space", "play", "play or pause"],
  [[",", "ArrowLeft"], ",", "back", "step back"],
  [[".", "ArrowRight"], ".", "forward", "step forward"],
  [["Home"], "Home", "restart", "to the start"],
  [["End"], "End", "finish", "to the end"],
  [["+", "="], "+", "zoom-in", "zoom in"],
  [["-"], "−", "zoom-out", "zoom out"],
  [["f"], "F", "fit", "fit"],
  [["c"], "C", "show-contacts", "contacts"],
  [["z"], "Z", "show-sleep", "sleep"],
  [["g"], "G", "show-grid", "grid"],
  [["i"], "I", "interpolate", "interpolation"],
  [["t"], "T", "worker", "worker"],
  [["o"], "O", "open", "open"],
  [["r"], "R", "download", "download the replay"],
];

/** Whether the control that has the focus has its own use for the key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("[type=search]")) return true;
  if (target.matches("[type=range]")) return /^(Arrow|Page|Home|End)/.test(key);
  return target.matches("button, input, summary") && (key === " " || key === "Enter");
}

/** `game` is offered each key first, and says whether it used it. */
export function connectKeys(game: (key: string) => boolean): void {
  setRows(element("key-list"), [
    ...shortcuts.map(([, label, , meaning]): [string, string] => [label, meaning]),
    ["Arrows", "aim, walk, or step a file"],
    ["N", "aim the next checker"],
    ["Enter", "flick"],
    ["Esc", "stop aiming or inspecting"],
  ]);
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (game(key)) return event.preventDefault();
    const control = shortcuts.find(([keys]) => keys.includes(key))?.[2];
    if (!control || element(control).hidden) return;
    event.preventDefault();
    element(control).click();
  });
}
