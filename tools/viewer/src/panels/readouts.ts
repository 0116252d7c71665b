/** The parts of the page that only show things. */

import type { Opened } from "../playback";
import type { Frame, Overview, Rows, Score } from "../protocol";
import { element, input, make, setRows, setText } from "./dom";

export function fileNames({ source }: Opened): string[] {
  return "files" in source ? source.files.map(({ name }) => name) : [];
}

function verdictOf({ desync, expectedHash }: Frame, { kind }: Overview): [text: string, tone: string] {
  if (desync) return [`Out of sync from tick ${desync.tick}`, "bad"];
  const isReplay = kind === "replay" || kind === "pair";
  if (expectedHash === undefined) return [isReplay ? "Not checked" : "Recording each tick", "neutral"];
  return [isReplay ? "Matches the recording" : "Matches the first time through", "good"];
}

export function showHash(frame: Frame, { overview }: Opened): void {
  const [verdict, tone] = verdictOf(frame, overview);
  setText(element("hash"), frame.hash);
  setText(element("verdict"), verdict);
  element("verdict").dataset.tone = tone;
  const rows: Rows = [];
  if (frame.expectedHash && (overview.kind === "replay" || frame.desync)) rows.push(["recorded", frame.expectedHash]);
  if (overview.kind === "pair") rows.push(["B", frame.other?.hash ?? "has no such tick"]);
  if (frame.desync) rows.push([`at ${frame.desync.tick}`, frame.desync.reason]);
  setRows(element("hash-details"), rows);
}

export function showDifference(opened: Opened): void {
  const { kind, difference } = opened.overview;
  element("difference").hidden = kind !== "pair";
  const reason = difference?.reason ?? "none: the recorded hashes agree at every tick";
  setText(element("difference-reason"), `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`);
  const names: Rows = fileNames(opened).map((name, i) => ["AB"[i], name]);
  setRows(element("difference-details"), [...names, ...(difference?.rows ?? [])]);
}

export function showInspection({ inspection }: Frame): void {
  element("body-name").hidden = !inspection;
  setText(element("body-name"), inspection?.title ?? "");
  setRows(element("body-details"), inspection?.rows ?? []);
}

export function showCounts({ picture }: Frame): void {
  const count = (number: number, one: string, many: string): string => `${number} ${number === 1 ? one : many}`;
  const parts = [count(picture.figures.length, "body", "bodies")];
  if (input("show-contacts").checked) parts.push(count(picture.contacts.length, "contact", "contacts"));
  if (input("show-sleep").checked) parts.push(`${picture.figures.filter(({ asleep }) => asleep).length} asleep`);
  if (input("show-grid").checked) parts.push(count(picture.cells.length, "cell", "cells"));
  setText(element("counts"), parts.join(" · "));
}

function scoreChip({ label, value, color, toPlay }: Score): HTMLElement {
  const swatch = make("i");
  swatch.style.background = color;
  const chip = make("p", swatch, `${label} `, make("b", String(value)));
  chip.className = toPlay ? "score to-play" : "score";
  return chip;
}

let scoresShown = "";

export function showStatus({ status }: Frame, opened: Opened): void {
  setText(element("headline"), status?.headline ?? fileNames(opened).join(" against "));
  const scores = status?.scores ?? [];
  if (JSON.stringify(scores) === scoresShown) return;
  scoresShown = JSON.stringify(scores);
  element("scores").replaceChildren(...scores.map(scoreChip));
}

export function showMessage(text: string | undefined): void {
  element("message").hidden = text === undefined;
  setText(element("message-text"), text ?? "");
}
