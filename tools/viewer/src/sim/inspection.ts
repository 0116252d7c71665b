/** A body as text. Numbers are exact, and they and their keys are spelled as the `fixstep` command spells them. */

import { bodyIndex, fixed, type Body, type Fixed, type World } from "fixstep";
import type { Inspection, Rows } from "../protocol";

const mostSuggestions = 4;

const list = (...parts: Fixed[]): string => parts.map(fixed.format).join(", ");
const kindsOf = (parts: readonly { type: string }[], many: string): string =>
  parts.length === 1 ? parts[0].type : `${parts.length} ${many}`;
export const titleOf = (name: string, body: Body): string => name || `Body ${bodyIndex(body)}`;

/** A body without a name goes by its title, or by its index alone. */
export function lookUp(world: World, wanted: Body | string): Body | undefined {
  if (typeof wanted !== "string") return world.contains(wanted) ? wanted : undefined;
  const index = /^(?:body )?(\d{1,9})$/i.exec(wanted)?.[1];
  return world.findByName(wanted) ?? (index === undefined ? undefined : world.findByIndex(Number(index)));
}

function rowsOf(world: World, body: Body): Rows {
  const state = world.exact.state(body);
  const { position, velocity, roll, orientation, tilt } = state;
  const { type, response, ball, restitution = 0, friction = 0, shapes, volumes = [] } = world.exact.definition(body);
  const activity = type === "static" ? "enabled" : state.asleep ? "asleep" : "awake";
  const rows: Rows = [
    ["type", type === "dynamic" ? `dynamic, ${response}` : String(type)],
    ["state", state.enabled ? activity : "disabled"],
    ["key", state.key === 0n ? "" : String(state.key)],
    ["shape", volumes.length > 0 && shapes.length === 0 ? "" : kindsOf(shapes, "shapes")],
    ["volume", volumes.length > 0 ? kindsOf(volumes, "volumes") : ""],
    ["position", list(position.x, position.y)],
    ["velocity", list(velocity.x, velocity.y)],
    ["angle", list(state.angle)],
    ["angular_velocity", list(state.angularVelocity)],
    ["elevation", list(state.elevation)],
    ["vertical_velocity", list(state.verticalVelocity)],
    ["tilt", volumes.length > 0 ? list(tilt.x, tilt.y, tilt.z, tilt.w) : ""],
    ["roll", ball ? list(roll.x, roll.y) : ""],
    ["orientation", ball ? list(orientation.x, orientation.y, orientation.z, orientation.w) : ""],
    ["mass", type === "dynamic" ? list(world.exact.mass(body)) : ""],
    ["restitution", fixed.format(restitution)],
    ["friction", fixed.format(friction)],
  ];
  return rows.filter(([, value]) => value !== "");
}

function absence(world: World, wanted: Body | string): string {
  if (typeof wanted !== "string") return "It does not exist at this tick.";
  const part = wanted.trim().toLowerCase();
  const alike = [];
  for (const body of world.bodies()) {
    const name = world.name(body);
    const folded = name.toLowerCase();
    if (name && (folded.includes(part) || part.includes(folded)) && alike.push(name) === mostSuggestions) break;
  }
  return `No body has this name at this tick.${alike.length > 0 ? ` There is ${alike.join(", ")}.` : ""}`;
}

/** `other` is the world of the second side of a comparison. */
export function inspect(world: World, wanted: Body | string, other?: World): Inspection {
  const [body, twin] = [lookUp(world, wanted), other && lookUp(other, wanted)];
  if (!body) {
    const title = typeof wanted === "string" ? wanted : titleOf("", wanted);
    if (other && twin) return { title, note: "Only the other side has it.", rows: rowsOf(other, twin), others: {} };
    return { title, note: absence(world, wanted), rows: [], others: {} };
  }
  const rows = rowsOf(world, body);
  const own = new Map(rows);
  const others = other && twin ? rowsOf(other, twin).filter(([label, value]) => own.get(label) !== value) : [];
  const note = other && !twin ? "The other side lacks it." : undefined;
  return { title: titleOf(world.name(body), body), note, body, rows, others: Object.fromEntries(others) };
}
