/** Differences in words, and where in the world they are. */

import { bodyIndex, formatHash, type Difference as Found, type ReplayPlayer, type World } from "fixstep";
import type { Point } from "../geometry";
import type { BodyId, Compared, Difference, Rows } from "../protocol";
import type { Dump } from "./file_set";
import { compareGameStates } from "./game_state";
import { titleOf } from "./inspection";

type Details = Pick<Difference, "found" | "body" | "name" | "field" | "rows" | "compared">;

/** `rows` and `compared` go with what the engine found. Those that are blank are left out. */
function detailsOf(found: Found | undefined, rows: Rows = [], compared: Compared = []): Details {
  const { body, name = "", field = "", valueA = "", valueB = "" } = found ?? {};
  const owner: Rows[number] = body ? ["body", titleOf(name, body)] : ["name", name];
  const values: Compared[number] = [field, valueA, valueB];
  return {
    found: found !== undefined,
    body,
    name,
    field,
    rows: [...rows, owner].filter(([, value]) => value !== ""),
    compared: [values, ...compared].filter(([, a, b]) => a !== "" || b !== ""),
  };
}

export function describeReplays(...[a, b]: { name: string; replay: ReplayPlayer }[]): Difference {
  const found = a.replay.firstDifference(b.replay);
  const files: Rows = [
    ["A", a.name],
    ["B", b.name],
  ];
  return {
    tick: found?.tick ?? a.replay.startTick,
    title: found ? `A and B differ from tick ${found.tick}` : "A and B record the same game",
    reason: found?.reason ?? "the recorded hashes and commands agree at every tick",
    sides: ["A", "B"],
    ...detailsOf(found, files, [["command", found?.commandA ?? "", found?.commandB ?? ""]]),
  };
}

export function describeKeyframe(recorded: World, simulated: World): Difference {
  return {
    tick: recorded.tick,
    title: `The keyframe of tick ${recorded.tick} is not what the commands give`,
    reason: "the keyframe is what is shown, and play goes on from it",
    sides: ["recorded", "simulated"],
    ...detailsOf(recorded.firstDifference(simulated)),
  };
}

/** Either world may be missing. `replay` names the file that gave the first, if that has no snapshot. */
export function describeDump({ who, sides }: Dump, a?: World, b?: World, replay?: string): Difference {
  const { tick } = (a ?? b)!;
  const names: [string, string] = who ? ["host", "player"] : ["A", "B"];
  const files = sides.map(({ snapshot }, i): Rows[number] => [names[i], snapshot?.name ?? ((i === 0 && replay) || "")]);
  const hashes: Compared =
    a && b && a.hash() !== b.hash() ? [["hash", formatHash(a.hash()), formatHash(b.hash())]] : [];
  const details = detailsOf(a && b && a.firstDifference(b), files, hashes);
  const game = compareGameStates(sides[0].state, sides[1].state);
  const gameDiffers = game?.differs ?? false;
  // The server writes these files only for a desync, whether or not all of them are here.
  const found = details.found || who !== undefined;

  let reason = gameDiffers ? "the worlds agree, but the game's own state differs" : "the worlds agree";
  if (who && !game) reason += ", so the game's own state must differ: open the two .state files as well";
  if (details.found) reason = gameDiffers ? "the worlds differ, and so does the game's own state" : "the worlds differ";
  if (!a || !b) reason = `the ${names[a ? 1 : 0]}'s snapshot is not among the files`;
  const plainTitle = found ? `A and B differ at tick ${tick}` : "A and B are the same";
  const title = who ? `${who} out of sync at tick ${tick}` : plainTitle;
  return { ...details, tick, title, reason, sides: names, found, game };
}

/** The body or the place to ring. `worlds` are tried in turn, since only one side may have it. */
export function whereIs({ body, field = "" }: Difference, worlds: World[]): BodyId | Point | undefined {
  if (body) return body;
  const [list, inner] = field.match(/[a-z_]+(?=\[)/g) ?? [];
  const [first, second] = field.match(/\d+/g)?.map(Number) ?? [];
  const isFirst = (handle: bigint): boolean => bodyIndex(handle as BodyId) === first;
  const placeIn = (world: World): BodyId | Point | undefined => {
    if (list === "contacts" || list === "overlaps") return world.findByIndex(second);
    const joint = list === "joints" ? world.joints().find(isFirst) : undefined;
    if (joint) return world.jointDefinition(joint).b;
    const system = list === "particle_systems" ? world.particleSystems().find(isFirst) : undefined;
    if (!system) return undefined;
    const link = inner === "links" ? world.particleLinks(system).at(second) : undefined;
    const particles = world.particles(system).filter(({ alive }) => alive);
    const index = link ? bodyIndex(link.a as bigint as BodyId) : second;
    return (particles.find(({ id }) => bodyIndex(id as bigint as BodyId) === index) ?? particles.at(0))?.position;
  };
  return worlds.map(placeIn).find((place) => place !== undefined);
}
