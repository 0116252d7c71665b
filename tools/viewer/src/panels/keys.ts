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
  [["v"], "V", "in-space", "volumes in 3D, or shapes"],
  [["i"], "I", "interpolate", "interpolation"],
  [["t"], "T", "worker", "worker"],
  [["o"], "O", "open", "open"],
  [["r"], "R", "download", "download the replay"],
];

const textFields = "input:is([type=search], [type=text])";

/** Whether a control that was reached with Tab has its own use for the key. */
function isTaken(control: Element, key: string): boolean {
  if (control.matches("[type=range]")) return /^(Arrow|Page|Home|End)/.test(key);
  return control.matches("button, input, summary") && (key === " " || key === "Enter");
}

/** `game` is offered each key first, with whether Shift is down, and says whether it used it. */
export function connectKeys(game: (key: string, shift: boolean) => boolean): void {
  setRows(element("key-list"), [
    ...shortcuts.map(([, label, , meaning]): [string, string] => [label, meaning]),
    ["Arrows", "aim, walk, flip, or step a file"],
    ["Shift", "aim finely"],
    ["W A S D", "put spin on the cue ball"],
    ["N", "aim the next checker"],
    ["H", "hold the line, or give way"],
    ["Enter", "flick"],
    ["Esc", "stop aiming, inspecting or long work"],
  ]);

  // A click leaves the focus on its control, though the user has not asked for the keys to go there.
  let tabbed = true;
  addEventListener("pointerdown", () => (tabbed = false), { capture: true });

  addEventListener("keydown", (event) => {
    const control = event.target instanceof HTMLElement ? event.target : document.body;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Tab") tabbed = true;
    if (event.ctrlKey || event.metaKey || event.altKey || key === "Tab" || control.closest("dialog")) return;
    if (control.matches(textFields))
      return void ((key === "Enter" || key === "Escape") && !control.closest("form") && control.blur());
    if (isTaken(control, key)) {
      if (tabbed) return;
      event.preventDefault();
    }
    if (!tabbed) control.blur();
    if (game(key, event.shiftKey)) return event.preventDefault();
    const id = shortcuts.find(([keys]) => keys.includes(key))?.[2];
    if (!id || element(id).closest("[hidden]")) return;
    event.preventDefault();
    element(id).click();
  });
}
