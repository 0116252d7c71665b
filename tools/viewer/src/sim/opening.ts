/** Turns a source into scripts to play, and finds where its sides differ. */

import { FixstepError, World } from "fixstep";
import type { Difference, GameName, Journal, NamedBytes, Overview, Report, Source } from "../protocol";
import { describeDump, describeReplays } from "./differences";
import { matchOf, sortFiles, type Dump } from "./file_set";
import { demoOf, GameScript } from "./game_script";
import { ReplayScript } from "./replay_script";
import { SceneScript, stillOf, type Script } from "./script";

export interface Contents {
  overview: Overview;
  /** One, or else one for each difference, where those are between snapshots alone. */
  leads: Script[];
  /** The second of two replays. */
  second?: Script;
  /** By difference: the second side's snapshot. */
  others: (World | undefined)[];
  /** Makes a fresh script to record. */
  remake?: () => Script;
}

const loneMatch = "This is the server's own record. To see a player's desync, open its .snap files with it.";

/** Takes charge of a thing, to free it if the source turns out bad. */
type Own = <T extends { dispose(): void }>(thing: T) => T;

function loadSnapshot({ name, bytes }: NamedBytes): World {
  try {
    return World.fromSnapshot(bytes);
  } catch (error) {
    throw error instanceof FixstepError ? new Error(`${name}: ${error.message}`) : error;
  }
}

/** The replay's world at the tick of a dump, which must be of this match. */
function hostWorld(script: ReplayScript, { sides }: Dump, [host, player]: (World | undefined)[]): World {
  const { tick } = (host ?? player)!;
  const { name } = (sides[0].snapshot ?? sides[1].snapshot)!;
  const { startTick, lastTick } = script.replay;
  if (tick < startTick || tick > lastTick) {
    throw new Error(`${name} is of tick ${tick}, and ${script.name} holds ticks ${startTick} to ${lastTick}.`);
  }
  if (host && !script.recorded(host)) throw new Error(`${name} is not from the match in ${script.name}.`);
  return host ?? script.copyAt(tick);
}

async function openDumps(dumps: Dump[], script: ReplayScript | undefined, own: Own, report: Report) {
  const opened = [];
  for (const [number, dump] of dumps.entries()) {
    await report("Comparing the snapshots", number / dumps.length);
    const worlds = dump.sides.map(({ snapshot }) => snapshot && own(loadSnapshot(snapshot)));
    const [a, b] = [script ? own(hostWorld(script, dump, worlds)) : worlds[0], worlds[1]];
    opened.push({ a, b, difference: describeDump(dump, a, b, script?.name) });
    if (script) a?.dispose();
  }
  return opened.sort((one, other) => one.difference.tick - other.difference.tick);
}

async function openFiles(files: NamedBytes[], journal: Journal, own: Own, report: Report): Promise<Contents> {
  const { scene, replays, dumps } = sortFiles(files);
  const scripts: ReplayScript[] = [];
  let unplayable: string | undefined;
  for (const file of replays) {
    await report(`Reading ${file.name}`);
    const script = own(new ReplayScript(file));
    if (!script.replay.inputsOnly) {
      scripts.push(script);
      continue;
    }
    // The match's desyncs can still be shown.
    unplayable = `${file.name} holds only a match's inputs, and needs the game's code to play.`;
    if (dumps.length === 0) throw new Error(unplayable);
    script.dispose();
  }
  const [first, second] = [scripts.at(0), scripts.at(1)];
  const compared = await openDumps(dumps, first, own, report);
  const leads = scene
    ? [own(new SceneScript(scene))]
    : first
      ? [first]
      : compared.map(({ a, b }) => stillOf((a ?? b)!));

  let differences: Difference[] = compared.map(({ difference }) => difference);
  if (first && second) {
    await report(`Comparing ${first.name} with ${second.name}`);
    differences = journal.differences ??= [describeReplays(first, second)];
  }
  const names = (replays.length > 0 ? replays : files).map(({ name }) => name);
  const isLoneMatch = files.length === 1 && first && matchOf(files[0]);
  const overview: Overview = {
    kind: scene ? "scene" : first ? "replay" : "snapshot",
    title: names.length > 2 ? `${names.length} files` : names.join(" against "),
    demo: demoOf(leads[0].world),
    caveat: unplayable ?? first?.caveat ?? second?.caveat ?? (isLoneMatch ? loneMatch : undefined),
    isPair: files.length === 2 && (first ? second !== undefined : dumps.every(({ who }) => !who)),
    differences: files.length > 1 ? differences : [],
  };
  const others = compared.map(({ a, b }) => a && b);
  return { overview, leads, second, others, remake: scene && (() => new SceneScript(scene)) };
}

export async function openSource(source: Source, journal: Journal, report: Report): Promise<Contents> {
  if ("demo" in source) {
    const remake = (): Script => new GameScript(source.demo as GameName, journal.moves);
    const overview: Overview = { kind: "demo", title: source.demo, demo: source.demo, differences: [] };
    return { overview, leads: [remake()], others: [], remake };
  }
  const owned: { dispose(): void }[] = [];
  const own: Own = (thing) => (owned.push(thing), thing);
  try {
    return await openFiles(source.files, journal, own, report);
  } catch (error) {
    for (const thing of owned) thing.dispose();
    throw error;
  }
}
