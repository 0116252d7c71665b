// A world's bounds are one key here, but three members of the C API's settings.
import { layouts } from "./generated/abi.js";
import { boundsModes } from "./generated/choices.js";
import type { Bounds } from "./types.js";
import * as v from "./values.js";

const modesButNone = boundsModes.slice(1);

export function writeBounds(settings: number, value: unknown, path: string): void {
  if (value === null) return;
  const { min, max, mode = "clamp", ...rest } = v.toObject(value, path);
  for (const key in rest) v.refuseKey(v.join(path, key));
  v.setU32(settings + layouts.settings.boundsMode, 1 + v.toChoice(mode, v.join(path, "mode"), modesButNone));
  v.setVec2(settings + layouts.settings.boundsMin, min, v.join(path, "min"));
  v.setVec2(settings + layouts.settings.boundsMax, max, v.join(path, "max"));
}

export function readBounds(settings: number, get: v.Get<unknown>): Record<keyof Bounds, unknown> | null {
  const { boundsMin, boundsMax, boundsMode } = layouts.settings;
  const mode = boundsModes[v.getU32(settings + boundsMode)];
  if (mode === "none") return null;
  return { min: v.getVec2(settings + boundsMin, get), max: v.getVec2(settings + boundsMax, get), mode };
}
