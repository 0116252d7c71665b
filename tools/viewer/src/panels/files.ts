import type { Playback } from "../playback";
import type { NamedBytes, Source } from "../protocol";
import { element, input, make } from "./dom";

/** The engine has 32-bit memory, and a file takes several times its size there. */
const mostMebibytes = 128;

async function read(file: File): Promise<NamedBytes> {
  const { name, size } = file;
  if (size > mostMebibytes * 2 ** 20) {
    throw new Error(
      `${name} is ${Math.ceil(size / 2 ** 20)} MiB, and the viewer opens up to ${mostMebibytes}. The fixstep command takes more.`,
    );
  }
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Error(`${name} cannot be read. It may be a folder, or have changed.`);
  });
  if (size === 0) throw new Error(`${name} is empty.`);
  return { name, bytes: new Uint8Array(buffer) };
}

async function sourceOf(kept: NamedBytes[], files: File[]): Promise<Source> {
  const total = [...kept.map(({ bytes }) => bytes.length), ...files.map(({ size }) => size)].reduce((a, b) => a + b);
  if (files.length > 2 && total > 2 * mostMebibytes * 2 ** 20) {
    throw new Error(`Those files come to more than ${2 * mostMebibytes} MiB, which is the most that the viewer opens.`);
  }
  return { files: [...kept, ...(await Promise.all(files.map(read)))] };
}

/** In a pair, a new file takes the place of B. Several files may well include one that is open already. */
function keptBeside({ opened }: Playback, added: File[]): NamedBytes[] {
  if (!opened || !("files" in opened.source)) return [];
  const { files } = opened.source;
  const kept = opened.overview.isPair ? files.slice(0, 1) : files;
  return added.length > 1 ? kept.filter(({ name }) => added.every((file) => file.name !== name)) : kept;
}

function listenForDrops(take: (files: File[]) => void): void {
  const zone = element("drop-zone");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.hidden = false;
  });
  addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) zone.hidden = true;
  });
  addEventListener("drop", (event) => {
    zone.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

function listenToPicker(button: string, picker: HTMLInputElement, take: (files: File[]) => void): void {
  element(button).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) take([...picker.files]);
    picker.value = ""; // Or choosing the same file again would do nothing.
  });
}

function download(playback: Playback): void {
  void playback.work(async (engine, report) => {
    const name = playback.opened?.overview.title.replace(/\.json$/i, "");
    const replay = new Blob([(await engine.record(report)) as Uint8Array<ArrayBuffer>]);
    const link = Object.assign(make("a"), { href: URL.createObjectURL(replay), download: `${name}.replay` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}

export function connectFiles(playback: Playback, open: (source: () => Promise<Source>) => void): void {
  const openFiles = (files: File[]): void => open(() => sourceOf([], files));
  listenForDrops(openFiles);
  listenToPicker("open", input("open-files"), openFiles);
  listenToPicker("compare", input("compare-file"), (files) => open(() => sourceOf(keptBeside(playback, files), files)));
  element("download").addEventListener("click", () => download(playback));
}
