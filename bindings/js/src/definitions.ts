// The forms of shapes, bodies, joints and settings.
import * as abi from "./abi.js";
import { constants, layouts } from "./abi.js";
import { heap, reserve } from "./engine.js";
import { FixstepError, refuse } from "./error.js";
import { type Fields, Form, join, refuseKey, toObject } from "./records.js";
import type { Shape, WorldSettings } from "./types.js";
import * as v from "./values.js";

const geometryKeys = {
  circle: ["radius"],
  box: ["width", "height"],
  capsule: ["length", "radius"],
  polygon: ["points"],
  chain: ["points", "loop"],
};
const anyGeometryKey = ["radius", "width", "height", "length", "points", "loop"];

function writePoints(at: number, value: unknown, path: string): void {
  const points = v.toList(value as unknown[], path);
  const address = reserve(points.length * layouts.vec2.sizeof);
  for (let place = 0; place < points.length; ++place) {
    v.setVec2(address + place * layouts.vec2.sizeof, points[place], `${path}[${place}]`);
  }
  v.setU32(at + layouts.shape.points, address);
  v.setU32(at + layouts.shape.pointCount, points.length);
}

class ShapeForm extends Form {
  /** The struct has room for every geometry, so it cannot tell which keys are missing or out of place. */
  override write(at: number, value: unknown, path: string): void {
    const shape = toObject(value, path);
    const type = abi.shapeTypes[v.toChoice(shape.type, join(path, "type"), abi.shapeTypes)];
    for (const key of anyGeometryKey) {
      const belongs = geometryKeys[type].includes(key);
      if (belongs === (shape[key] !== undefined) || (belongs && key === "loop")) continue;
      throw new FixstepError("invalid_value", `${join(path, key)}: a ${type} ${belongs ? "needs" : "has no"} ${key}`);
    }
    super.write(at, shape, path);
  }
}

export const shapeForm = new ShapeForm("shape", { choices: { type: abi.shapeTypes }, custom: { points: writePoints } });

export function readShape<N>(at: number, get: v.Get<N>): Shape<N> {
  const points = v.getAll(
    v.getU32(at + layouts.shape.points),
    v.getU32(at + layouts.shape.pointCount),
    layouts.vec2.sizeof,
    (point) => v.getVec2(point, get),
  );
  const shape: Fields = { ...shapeForm.read(at, get), points };
  const own = geometryKeys[shape.type as Shape["type"]];
  const entries = Object.entries(shape).filter(([key]) => own.includes(key) || !anyGeometryKey.includes(key));
  return Object.fromEntries(entries) as unknown as Shape<N>;
}

function setShapes(at: number, address: number, count: number, path: string): void {
  if (bodyForm.hasBit(at, constants.BODY_SHAPES)) {
    throw new FixstepError("invalid_value", `${path}: give "shape" or "shapes", not both`);
  }
  v.setU32(at + layouts.bodyDef.shapes, address);
  v.setU32(at + layouts.bodyDef.shapeCount, count);
  bodyForm.setBit(at, constants.BODY_SHAPES);
}

export const bodyForm: Form = new Form("bodyDef", {
  choices: { type: abi.bodyTypes, response: abi.responses },
  custom: {
    shape: (at, value, path) => setShapes(at, shapeForm.put(value, path), 1, path),
    shapes(at, value, path) {
      const shapes = value as unknown[];
      setShapes(at, shapeForm.putAll(shapes, path), shapes.length, path);
    },
  },
});

class JointForm extends Form {
  override write(at: number, value: unknown, path: string): void {
    v.toChoice(toObject(value, path || "joint").type, join(path, "type"), abi.jointTypes);
    super.write(at, value, path);
  }
}

export const jointForm = new JointForm("jointDef", { choices: { type: abi.jointTypes } });

function writeBounds(at: number, value: unknown, path: string): void {
  settingsForm.setBit(at, constants.WORLD_BOUNDS);
  if (value === null) return;
  const { min, max, mode = "clamp", ...rest } = toObject(value, path);
  for (const key in rest) refuseKey(join(path, key));
  if (mode !== "clamp" && mode !== "eject") refuse(join(path, "mode"), "clamp or eject", mode);
  v.setVec2(at + layouts.settings.boundsMin, min, join(path, "min"));
  v.setVec2(at + layouts.settings.boundsMax, max, join(path, "max"));
  v.setU32(at + layouts.settings.boundsMode, abi.boundsModes.indexOf(mode));
}

function writeRestitutionOverride(at: number, value: unknown, path: string): void {
  settingsForm.setBit(at, constants.WORLD_RESTITUTION_OVERRIDE);
  if (value === null) return;
  v.setFixed(at + layouts.settings.restitutionOverride, value, path);
  heap[at + layouts.settings.hasRestitutionOverride] = 1;
}

export const settingsForm: Form = new Form("settings", {
  choices: {
    preset: abi.presets,
    response: abi.responses,
    restitutionMixing: abi.mixings,
    frictionMixing: abi.mixings,
  },
  custom: {
    bounds: writeBounds,
    restitutionOverride: writeRestitutionOverride,
    defaults: (at, value, path) => v.setU32(at + layouts.settings.defaults, bodyForm.put(value, path)),
  },
  hidden: ["boundsMin", "boundsMax", "boundsMode", "restitutionOverride", "hasRestitutionOverride"],
});

export type SettingsNow<N> = Required<Omit<WorldSettings<N>, "preset" | "defaults">>;

export function readSettings<N>(at: number, get: v.Get<N>): SettingsNow<N> {
  const { boundsMin, boundsMax, boundsMode, restitutionOverride, hasRestitutionOverride } = layouts.settings;
  const mode = abi.boundsModes[v.getU32(at + boundsMode)];
  const settings = settingsForm.read(at, get);
  delete settings.preset;
  settings.cellSize ??= get(at + layouts.settings.cellSize);
  settings.bounds =
    mode === "none" ? null : { min: v.getVec2(at + boundsMin, get), max: v.getVec2(at + boundsMax, get), mode };
  settings.restitutionOverride = v.getBool(at + hasRestitutionOverride) ? get(at + restitutionOverride) : null;
  return settings as SettingsNow<N>;
}
