/** The parts of the page that only show things. */

import type { Playback } from "../playback";
import type { Frame, Score } from "../protocol";
import type { Progress } from "../tasks";
import { element, input, make, rebuild, setRows, setText, styled } from "./dom";

export function showHash({ hash, hashRows, verdicts }: Frame): void {
  setText(element("hash"), hash);
  rebuild(element("verdict"), verdicts, () => verdicts.map(({ text, tone }) => styled(make("p", text), tone)));
  setRows(element("hash-details"), hashRows);
}

export function showCounts({ picture }: Frame): void {
  const count = (number: number, one: string, many: string): string => `${number} ${number === 1 ? one : many}`;
  const drawn = [...picture.figures, ...picture.solids];
  const bodies = picture.solids.length > 0 ? [...new Map(drawn.map((body) => [body.id, body])).values()] : drawn;
  const parts = [count(bodies.length, "body", "bodies")];
  if (input("show-contacts").checked) parts.push(count(picture.contacts.length, "contact", "contacts"));
  if (input("show-sleep").checked) parts.push(`${bodies.filter(({ asleep }) => asleep).length} asleep`);
  if (input("show-grid").checked) parts.push(count(picture.cells.length, "cell", "cells"));
  setText(element("counts"), parts.join(" · "));
}

function scoreChip({ label, value, color, toPlay }: Score): HTMLElement {
  const swatch = make("i");
  swatch.style.background = color;
  return styled(
    make("p", swatch, make("span", `${label} `), make("b", String(value))),
    toPlay ? "score to-play" : "score",
  );
}

export function showStatus(
  { status, progress, tick, firstTick }: Frame,
  { opened, playing, running, target }: Playback,
): void {
  const { scores = [], outcome, headline = opened?.overview.title ?? "" } = status ?? {};
  setText(element("headline"), headline);
  rebuild(element("scores"), scores, () => scores.map(scoreChip));
  element("outcome").hidden = !outcome;
  setText(element("outcome-title"), outcome?.title ?? "");
  setText(element("outcome-reason"), outcome?.reason ?? "");
  // A game that stands still in mid-play must say why.
  const stopped = !playing && !running && target === undefined && (progress === "running" || status?.computerToMove);
  element("paused").hidden = !status || !stopped || !!outcome || (tick === firstTick && !!status.flickable);
}

export function showProgress(progress: Progress | undefined): void {
  element("progress").hidden = !progress;
  setText(element("progress-label"), progress?.label ?? "");
  const bar = element<HTMLProgressElement>("progress-bar");
  if (progress?.fraction === undefined) bar.removeAttribute("value");
  else bar.value = progress.fraction;
}

export function showMessage(text: string | undefined): void {
  element("message").hidden = text === undefined;
  setText(element("message-text"), text ?? "");
}
