import "./sim/dispose_symbol";
import { demos, isDemoName } from "./demos";
import { BodyPanel } from "./panels/body";
import { confirm } from "./panels/confirm";
import { showDifference } from "./panels/difference";
import { element, make, onClick } from "./panels/dom";
import { connectFiles } from "./panels/files";
import { connectKeys } from "./panels/keys";
import { showPlots, showProfile } from "./panels/meters";
import { NetworkPanel } from "./panels/network";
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
  mayReplace: (ticks) =>
    confirm(
      `Play on from here? The ${ticks === 1 ? "tick that came after is" : `${ticks} ticks that came after are`} lost.`,
      "Play from here",
    ),
});
const stage = new Stage(playback);
const transport = new Transport(playback);
const settings = new Settings(playback);
const networkPanel = new NetworkPanel(playback);
const bodyPanel = new BodyPanel(playback);

function open(source: () => Source | Promise<Source>, afresh = false): void {
  playback.open(source, !matchMedia("(prefers-reduced-motion: reduce)").matches, afresh);
}

function showOpened(opened: Opened, first: Frame): void {
  const { kind, demo, title } = opened.overview;
  const played = kind === "demo" || kind === "online" ? demo : undefined;
  for (const tab of element("demos").querySelectorAll("button")) {
    tab.ariaCurrent = String(tab.value === played);
    if (tab.value === played) tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  element("compare").hidden = kind !== "replay" && kind !== "snapshot";
  element("download").hidden = kind !== "demo" && kind !== "scene";
  document.title = `${played ? demos[played].title : title} · Fixstep`;
  history.replaceState(null, "", played ? `#${played}` : location.pathname + location.search);
  readouts.showMessage(undefined);
  showDifference(playback); // It takes room from the stage.
  settings.opened(first);
  stage.opened(opened);
}

function draw(): void {
  const { frame, opened } = playback;
  readouts.showProgress(playback.progress);
  if (frame && opened) {
    showDifference(playback);
    networkPanel.show(frame);
    stage.draw(frame);
    transport.show(frame);
    settings.show(frame);
    bodyPanel.show(frame);
    readouts.showStatus(frame, playback);
    readouts.showHash(frame);
    readouts.showCounts(frame);
    showPlots(frame);
    showProfile(frame);
  }
  element("canvas").ariaBusy = String(playback.busy);
}

function openDemo(demo: DemoName): void {
  open(() => ({ demo }));
}

async function isInPlay({ network, status }: Frame): Promise<boolean> {
  if (status?.outcome) return false;
  if (network) return !network.mayJoin;
  const journal = await playback.work((engine) => engine.journal());
  return [...(journal?.moves.values() ?? [])].flat().some(({ kind }) => kind !== "rate");
}

async function newGame(): Promise<void> {
  const { opened, frame } = playback;
  if (!opened || !frame) return;
  if ((await isInPlay(frame)) && !(await confirm("Start a new game? This one is lost.", "New game"))) return;
  open(() => opened.source, true);
}

function demoTab(demo: DemoName): HTMLElement {
  const tab = Object.assign(make("button", demos[demo].title), { value: demo });
  tab.addEventListener("click", () => openDemo(demo));
  return tab;
}

function openFromAddress(): void {
  const name = location.hash.slice(1);
  openDemo(isDemoName(name) ? name : "pool");
}

element("demos").append(...Object.keys(demos).filter(isDemoName).map(demoTab));
onClick({
  dismiss: () => readouts.showMessage(undefined),
  cancel: () => playback.cancel(),
  "new-game": newGame,
  "play-again": newGame,
  "look-back": () => playback.seek(playback.frame?.marks.at(-1)?.tick ?? 0),
  paused: () => playback.setPlaying(true),
});
connectFiles(playback, open);
connectKeys((key, fine) => stage.press(key, fine));
addEventListener("hashchange", openFromAddress);
openFromAddress();
