import { constants, layouts } from "./abi.js";
import { bodyForm, jointForm, settingsForm } from "./definitions.js";
import { FixstepError } from "./error.js";
import { Form, refuseKey, toObject } from "./records.js";
import type { Command } from "./types.js";
import { setU32, toChoice } from "./values.js";

const form = new Form("command", {
  custom: {
    bodyDef: (at, value, path) => setU32(at + layouts.command.bodyDef, bodyForm.put(value, path)),
    jointDef: (at, value, path) => setU32(at + layouts.command.jointDef, jointForm.put(value, path)),
    settings: (at, value, path) => setU32(at + layouts.command.settings, settingsForm.put(value, path)),
  },
});

/** For each command, the field of the struct that takes each key. */
const fieldsOf: Record<Command["do"], Record<string, string>> = {
  add_body: { body: "bodyDef" },
  remove_body: { body: "body" },
  set_body: { body: "body", value: "bodyDef" },
  set_velocity: { body: "body", value: "vector" },
  apply_impulse: { body: "body", value: "vector", point: "point" },
  apply_force: { body: "body", value: "vector", point: "point" },
  apply_angular_impulse: { body: "body", value: "scalar" },
  apply_torque: { body: "body", value: "scalar" },
  teleport: { body: "body", position: "vector", angle: "angle" },
  set_filter: { body: "body", category: "category", mask: "mask" },
  set_enabled: { body: "body", value: "enabled" },
  set_shape_enabled: { body: "body", shape: "shape", value: "enabled" },
  set_gravity: { value: "vector" },
  set_world: { value: "settings" },
  add_joint: { joint: "jointDef" },
  remove_joint: { joint: "joint" },
  set_joint: { joint: "joint", value: "jointDef" },
  ignore_pair: { a: "body", b: "other" },
};
const names = Object.keys(fieldsOf) as Command["do"][];
const types = names.map((name) => constants[name.toUpperCase() as Uppercase<typeof name>]);
const optionalKeys = ["point", "angle", "category", "mask"];

export function putCommand(command: Command): number {
  const given = toObject(command, "command");
  const place = toChoice(given.do, "do", names);
  const fields = fieldsOf[names[place]];
  const address = form.blank();
  setU32(address + layouts.command.type, types[place]);
  for (const key in given) if (key !== "do" && !Object.hasOwn(fields, key)) refuseKey(key);
  for (const key in fields) {
    if (given[key] !== undefined) form.writeField(address, fields[key], given[key], key);
    else if (!optionalKeys.includes(key)) throw new FixstepError("invalid_value", `${key}: is missing`);
  }
  return address;
}
