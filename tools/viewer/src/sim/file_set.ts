/** Works out what a handful of files are to each other. */

import type { NamedBytes } from "../protocol";

const headBytes = 65_536;
const zstdMagic = "\x28\xb5\x2f\xfd";
/** As `fixstep serve` names the files of a desync. */
const dumpName = /^(?<stem>.*?(?:\.seat-(?<seat>\d+))?(?:\.tick-\d+)?)\.(?<side>host|player)\.(?:snap|state)$/i;

export const matchOf = ({ name }: NamedBytes): string | undefined => /^match-\d+(?=\.)/.exec(name)?.[0];

/** A world and the game's own bytes, as one machine had them. */
export interface Side {
  snapshot?: NamedBytes;
  state?: NamedBytes;
}

/** Two sides to compare. Where the first has no snapshot, the replay gives its world. */
export interface Dump {
  /** Absent for snapshots that are not a server's. */
  who?: string;
  sides: [Side, Side];
}

export interface FileSet {
  scene?: NamedBytes;
  replays: NamedBytes[];
  dumps: Dump[];
}

/** Chooses which of the engine's readers gets the bytes. That reader decodes them, and finds any other fault. */
function kindOf({ name, bytes }: NamedBytes): "scene" | "replay" | keyof Side {
  if (/\.state$/i.test(name)) return "state";
  // Without its zero bytes, ASCII in UTF-16 reads as it does in UTF-8.
  const head = new TextDecoder("latin1").decode(bytes.subarray(0, headBytes).filter((byte) => byte !== 0));
  if (head.startsWith("FXSNAP\n", 1)) return "snapshot";
  if (head.startsWith(zstdMagic)) return "replay";
  const format = /"format"\s*:\s*"fixstep-(scene|replay)"/.exec(head)?.[1];
  if (format) return format as "scene" | "replay";
  if (/\.snap$/i.test(name)) return "snapshot";
  if (/\.(replay|jsonl|zst)$/i.test(name)) return "replay";
  if (/\.json$/i.test(name) || head.includes('"bodies"')) return "scene";
  throw new Error(`${name} is not a Fixstep scene, replay or snapshot.`);
}

function looseDumps(snapshots: NamedBytes[], withReplay: boolean): Dump[] {
  if (snapshots.length === 0) return [];
  if (withReplay) return snapshots.map((snapshot) => ({ sides: [{}, { snapshot }] }));
  if (snapshots.length > 2) throw new Error(`That is ${snapshots.length} snapshots. Open one, or two to compare.`);
  return [{ sides: [{ snapshot: snapshots[0] }, { snapshot: snapshots[1] }] }];
}

export function sortFiles(files: NamedBytes[]): FileSet {
  const replays: NamedBytes[] = [];
  const loose: NamedBytes[] = [];
  const named = new Map<string, Dump>();
  for (const file of files) {
    const kind = kindOf(file);
    const parts = dumpName.exec(file.name)?.groups;
    if (kind === "scene") {
      if (files.length > 1) throw new Error(`${file.name} is a scene. Only replays and snapshots can be compared.`);
      return { scene: file, replays: [], dumps: [] };
    } else if (kind === "replay") {
      replays.push(file);
    } else if (parts) {
      const dump = named.get(parts.stem) ?? { who: parts.seat ? `Seat ${parts.seat}` : "The player", sides: [{}, {}] };
      dump.sides[parts.side.toLowerCase() === "host" ? 0 : 1][kind] = file;
      named.set(parts.stem, dump);
    } else if (kind === "snapshot") {
      loose.push(file);
    } else {
      throw new Error(`${file.name} is a game's own state. Open it with its desync's files, under the server's names.`);
    }
  }

  const dumps = [...named.values(), ...looseDumps(loose, replays.length > 0)];
  if (replays.length > 2) throw new Error(`That is ${replays.length} replays. Open one, or two to compare.`);
  if (replays.length > 1 && dumps.length > 0) {
    throw new Error("That is two replays and some snapshots. Open one match's files at a time.");
  }
  const matches = [...new Set(files.flatMap((file) => matchOf(file) ?? []))];
  if (named.size > 0 && matches.length > 1) {
    throw new Error(`Those are files of ${matches[0]} and of ${matches[1]}. Open one match's files at a time.`);
  }
  for (const { sides } of dumps) {
    if (sides.some(({ snapshot }) => snapshot)) continue;
    throw new Error(`${(sides[0].state ?? sides[1].state)!.name} is a game's own state. Open it with its .snap file.`);
  }
  return { replays, dumps };
}
