import { element, setText } from "./dom";

/** Asks before something is lost. While one question is open, the answer to any other is no. */
export function confirm(question: string, yes: string): Promise<boolean> {
  const dialog = element<HTMLDialogElement>("confirm");
  if (dialog.open) return Promise.resolve(false);
  setText(element("question"), question);
  setText(element("yes"), yes);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
