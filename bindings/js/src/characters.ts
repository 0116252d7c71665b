// A character is a plain object of the game's, which the engine reads and then writes to.
import { check, scoped } from "./engine.js";
import { constants, layouts } from "./generated/abi.js";
import { bitOf, type Form, putRecord } from "./records.js";
import type * as t from "./types.js";
import * as v from "./values.js";

const { character: flat, character3: spatial } = layouts;

const sharedFields = (layout: typeof flat | typeof spatial): Form["fields"] => ({
  body: { kind: "handle", at: layout.body },
  maxSlope: { kind: "fixed", at: layout.maxSlope, bit: bitOf(layout, constants.CHARACTER_MAX_SLOPE) },
  stepHeight: { kind: "fixed", at: layout.stepHeight },
  ground: { kind: "handle", at: layout.ground },
});

const characterForm: Form = {
  name: "character",
  size: flat.sizeof,
  fields: { ...sharedFields(flat), groundNormal: { kind: "vec2", at: flat.groundNormal } },
};

const character3DForm: Form = {
  name: "character",
  size: spatial.sizeof,
  fields: {
    ...sharedFields(spatial),
    gravity: { kind: "fixed", at: spatial.gravity, bit: bitOf(spatial, constants.CHARACTER_GRAVITY) },
    velocity: { kind: "vec3", at: spatial.velocity },
    groundNormal: { kind: "vec3", at: spatial.groundNormal },
    crushedBy: { kind: "handle", at: spatial.crushedBy },
  },
};

export function updateCharacter(character: t.Character, call: (at: number) => number): void {
  scoped(() => {
    const at = putRecord(characterForm, character);
    check(call(at));
    character.ground = v.getOptional<t.Body>(at + flat.ground);
    character.groundNormal = v.getVec2(at + flat.groundNormal, v.getNumber);
  });
}

export function updateCharacter3D(character: t.Character3D, call: (at: number) => number): void {
  scoped(() => {
    const at = putRecord(character3DForm, character);
    check(call(at));
    // The speed limit keeps each part exact as a number.
    character.velocity = v.getVec3(at + spatial.velocity, v.getNumber);
    character.ground = v.getOptional<t.Body>(at + spatial.ground);
    character.groundNormal = v.getVec3(at + spatial.groundNormal, v.getNumber);
    character.crushedBy = v.getOptional<t.Body>(at + spatial.crushedBy);
  });
}
