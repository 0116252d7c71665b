import { demos, isDemoName } from "./demos";
import { element, make } from "./panels/dom";
import { connectFiles } from "./panels/files";
import { connectKeys } from "./panels/keys";
import * as readouts from "./panels/readouts";
import { Settings } from "./panels/settings";
import { Transport } from "./panels/transport";
import { Playback, type Opened } from "./playback";
import type { DemoName, Frame, Source } from "./protocol";
import { Stage } from "./stage/stage";

const playback = new Playback({
  opened: showOpened,
  draw,
  failed: (error) => readouts.showMessage(error instanceof Error ? error.message : String(error)),
});
const stage = new Stage(playback);
const transport = new Transport(playback);
const settings = new Settings(playback);

function open(source: () => Source | Promise<Source>): void {
  playback.open(source, !matchMedia("(prefers-reduced-motion: reduce)").matches);
}

function showOpened(opened: Opened, first: Frame): void {
  const { kind, demo } = opened.overview;
  const played = kind === "demo" ? demo : undefined;
  const isReplay = kind === "replay" || kind === "pair";
  for (const tab of element("demos").querySelectorAll("button")) tab.ariaCurrent = String(tab.value === played);
  element("compare").hidden = !isReplay;
  element("download").hidden = isReplay;
  document.title = `${played ? demos[played].title : readouts.fileNames(opened).join(", ")} · Fixstep`;
  history.replaceState(null, "", played ? `#${played}` : location.pathname + location.search);
  readouts.showMessage(undefined);
  readouts.showDifference(opened);
  settings.opened(first);
  stage.opened(opened);
}

function draw(): void {
  const { frame, opened } = playback;
  element("canvas").ariaBusy = String(playback.busy);
  if (!frame || !opened) return;
  stage.draw(frame);
  transport.show(frame);
  settings.show(frame);
  readouts.showStatus(frame, opened);
  readouts.showHash(frame, opened);
  readouts.showInspection(frame);
  readouts.showCounts(frame);
}

function demoTab(demo: DemoName): HTMLElement {
  const tab = Object.assign(make("button", demos[demo].title), { value: demo, title: "Start a new game" });
  tab.addEventListener("click", () => {
    open(() => ({ demo }));
    element("canvas").focus({ preventScroll: true }); // So that Space and Enter go to the game.
  });
  return tab;
}

function openFromAddress(): void {
  const name = location.hash.slice(1);
  open(() => ({ demo: isDemoName(name) ? name : "pool" }));
}

element("demos").append(...Object.keys(demos).filter(isDemoName).map(demoTab));
element("dismiss").addEventListener("click", () => readouts.showMessage(undefined));
connectFiles(playback, open);
connectKeys((key) => stage.press(key));
addEventListener("hashchange", openFromAddress);
openFromAddress();
