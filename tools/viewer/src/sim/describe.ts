/** Bodies and differences as text. Numbers are exact, and spelled as the `fixstep` command spells them. */

import { bodyIndex, fixed, type Body, type Fixed, type ReplayDifference, type Vec2, type World } from "fixstep";
import type { Difference, Inspection, Rows } from "../protocol";

const vector = ({ x, y }: Vec2<Fixed>): string => `${fixed.format(x)}, ${fixed.format(y)}`;
const titleOf = (name: string, body: Body): string => name || `Body ${bodyIndex(body)}`;
const withoutBlanks = (rows: Rows): Rows => rows.filter(([, value]) => value !== "");

export function inspect(world: World, body: Body): Inspection {
  if (!world.contains(body)) return { title: titleOf("", body), rows: [["state", "does not exist at this tick"]] };
  const state = world.exact.state(body);
  const { type, response, restitution = 0, friction = 0, shapes } = world.exact.definition(body);
  const activity = type === "static" ? "enabled" : state.asleep ? "asleep" : "awake";
  const rows: Rows = [
    ["type", type === "dynamic" ? `dynamic, ${response}` : String(type)],
    ["state", state.enabled ? activity : "disabled"],
    ["key", state.key === 0n ? "" : String(state.key)],
    ["shape", shapes.length === 1 ? shapes[0].type : `${shapes.length} shapes`],
    ["position", vector(state.position)],
    ["velocity", vector(state.velocity)],
    ["angle", fixed.format(state.angle)],
    ["spin", fixed.format(state.angularVelocity)],
    ["elevation", state.elevation === fixed.zero ? "" : fixed.format(state.elevation)],
    ["mass", type === "dynamic" ? fixed.format(world.exact.mass(body)) : ""],
    ["restitution", fixed.format(restitution)],
    ["friction", fixed.format(friction)],
  ];
  return { title: titleOf(world.name(body), body), rows: withoutBlanks(rows) };
}

export function describeDifference(found: ReplayDifference): Difference {
  const { tick, reason, body, name } = found;
  const rows: Rows = [
    ["tick", String(tick)],
    body ? ["body", titleOf(name, body)] : ["name", name],
    ["field", found.field],
    ["in A", found.valueA],
    ["in B", found.valueB],
    ["command in A", found.commandA],
    ["command in B", found.commandB],
  ];
  return { tick, reason, body, rows: withoutBlanks(rows) };
}
