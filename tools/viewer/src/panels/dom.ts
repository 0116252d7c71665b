/** Text reaches the page only through these, and only as text. */

import type { Rows } from "../protocol";

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found as T;
}

export const input = (id: string): HTMLInputElement => element(id);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (string | Node)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Leaves what has not changed alone, so that a selection lasts and a screen reader does not repeat it. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function setRows(list: HTMLElement, rows: Rows): void {
  const cells = rows.flat();
  if (list.children.length !== cells.length) list.replaceChildren(...cells.map((_, i) => make(i % 2 ? "dd" : "dt")));
  cells.forEach((text, i) => {
    setText(list.children[i], text);
    list.children[i].classList.toggle("long", i % 2 === 1 && text.length > 56);
  });
}

export function styled<T extends HTMLElement>(made: T, className: string): T {
  made.className = className;
  return made;
}

const shownIn = new WeakMap<Element, string>();

/** Builds an element's children anew, but only if `data` has changed. */
export function rebuild(target: Element, data: unknown, build: () => (Node | string)[]): void {
  const key = JSON.stringify(data ?? null, (_, value: unknown) => (typeof value === "bigint" ? String(value) : value));
  if (shownIn.get(target) === key) return;
  shownIn.set(target, key);
  target.replaceChildren(...build());
}

export function onClick(actions: Record<string, () => unknown>): void {
  for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", () => void action());
}
