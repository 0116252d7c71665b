// Reads fixstep.h, and writes what the package knows of it:
//   generate-abi.js typescript FILE   the constants, offsets and signatures
//   generate-abi.js checks FILE       C that compiles only if those offsets are the compiler's
//   generate-abi.js exports FILE      the functions that the package calls, for the linker
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const sources = new URL("../src/", import.meta.url);
const header = readFileSync(new URL("../../../include/fixstep/fixstep.h", import.meta.url), "utf8")
  .replace(/\/\*.*?\*\//gs, "")
  .replace(/^#(.*\\\n)*.*$/gm, "");

/** Lists of names, by the first constant of their enum and the prefix to drop. */
const nameLists = {
  statuses: ["OK", ""],
  shapeTypes: ["CIRCLE", ""],
  bodyTypes: ["DYNAMIC", ""],
  responses: ["IMPULSE", ""],
  jointTypes: ["DISTANCE", ""],
  presets: ["PRESET_NONE", "PRESET_"],
  mixings: ["MIX_AVERAGE", "MIX_"],
  boundsModes: ["BOUNDS_NONE", "BOUNDS_"],
  eventTypes: ["EVENT_CONTACT_BEGIN", "EVENT_"],
  replayStatuses: ["REPLAY_OK", "REPLAY_"],
  figureKinds: ["FIGURE_BOUNDS", "FIGURE_"],
};

/** The structs that go in, by the prefix of their bits for `fields`. */
const inputs = {
  shape: "SHAPE",
  body_def: "BODY",
  joint_def: "JOINT",
  settings: "WORLD",
  command: "COMMAND",
  query_filter: "QUERY",
  character: "CHARACTER",
  character_input: "",
  recorder_options: "",
};

const kinds = {
  fxs_fixed: "fixed",
  fxs_vec2: "vec2",
  fxs_bool: "bool",
  fxs_body: "handle",
  fxs_joint: "handle",
  uint32_t: "u32",
  uint64_t: "u64",
  "const char*": "text",
};

const sizes = { uint8_t: 1, uint32_t: 4, int32_t: 4, float: 4, uint64_t: 8, int64_t: 8, double: 8 };
const isBigInt = { uint64_t: true, int64_t: true };
for (const [, base, name] of header.matchAll(/typedef (\w+) (\w+);/g)) {
  sizes[name] = sizes[base];
  isBigInt[name] = isBigInt[base];
}

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

function fail(message) {
  throw new Error(`fixstep.h: ${message}`);
}

const enums = [...header.matchAll(/enum \{(.*?)\}/gs)].map(([, body]) =>
  body.split(",").map((entry) => {
    const [, name, value, shift] = /FXS_(\w+) = (\d+)(?: << (\d+))?\s*$/.exec(entry) ?? fail(`cannot read ${entry}`);
    return [name, Number(value) * 2 ** Number(shift ?? 0)];
  }),
);
const constants = Object.fromEntries(enums.flat());

function readStruct([, name, body]) {
  let size = 0;
  const lines = body.split(";").map((line) => line.trim());
  const members = lines.filter(Boolean).map((line) => {
    const [, type, member, count] =
      /^FXS_POINTER\((.+), (\w+)\)$/.exec(line) ??
      /^(\w+) (\w+)(?:\[(\d+)\])?$/.exec(line) ??
      fail(`cannot read ${line}`);
    const at = size;
    size += (type.endsWith("*") ? 8 : (sizes[type] ?? fail(`${type} is unknown`))) * Number(count ?? 1);
    return { type, member, at };
  });
  sizes[`fxs_${name}`] = size;
  return { name, size, members: members.filter(({ member }) => member !== "reserved") };
}
const structs = [...header.matchAll(/typedef struct fxs_(\w+) \{(.*?)\}/gs)].map(readStruct);

function usedFunctions() {
  const files = readdirSync(sources).filter((file) => file !== "abi.ts");
  const text = files.map((file) => readFileSync(new URL(file, sources), "utf8")).join();
  const used = new Set(text.match(/\bfxs_\w+/g));
  return [...header.matchAll(/^([\w *]+) (fxs_\w+)\(([^)]*)\);/gm)].filter(([, , name]) => used.has(name));
}

function signature([, result, name, list]) {
  const typeOf = (type) => (isBigInt[type] ? "bigint" : "number");
  const parameters = list === "void" ? [] : list.split(",").map((item) => /^\s*(.+) (\w+)$/.exec(item));
  return `  ${name}: (${parameters.map(([, type, each]) => `${each}: ${typeOf(type)}`).join(", ")}) => ${typeOf(result)};`;
}

function namesOf([first, prefix]) {
  const entries = enums.find((each) => each[0][0] === first) ?? fail(`no enum starts with ${first}`);
  return entries.map(([name, value], place) =>
    value === place ? name.slice(prefix.length).toLowerCase() : fail(`${name} is out of order`),
  );
}

function formOf({ name, members }) {
  const plain = members.filter(({ type, member }) => kinds[type] && !/^(size|fields|\w+_count)$/.test(member));
  const fieldOf = ({ type, member, at }) => {
    const bit = constants[`${inputs[name]}_${member.toUpperCase()}`] ?? 0;
    return [camel(member), { at, kind: /^(category|mask)$/.test(member) ? "bits" : kinds[type], bit }];
  };
  return Object.fromEntries(plain.map(fieldOf));
}

function typescript() {
  const declare = (name, value) => `export const ${name} = ${JSON.stringify(value)} as const;`;
  const byName = (list, make) => Object.fromEntries(list.map((struct) => [camel(struct.name), make(struct)]));
  const offsetsOf = ({ size, members }) =>
    Object.fromEntries([["sizeof", size], ...members.map(({ member, at }) => [camel(member), at])]);
  const inputStructs = structs.filter(({ name }) => name in inputs);
  return [
    "// Made from fixstep.h by tools/generate-abi.js.",
    declare("constants", constants),
    ...Object.entries(nameLists).map(([name, list]) => declare(name, namesOf(list))),
    declare("layouts", byName(structs, offsetsOf)),
    declare("forms", byName(inputStructs, formOf)),
    "export interface Functions {",
    ...usedFunctions().map(signature),
    "}",
  ];
}

function checks() {
  const assert = (test) => `_Static_assert(${test}, "generate-abi.js misread fixstep.h");`;
  return [
    '#include "fixstep/fixstep.h"',
    ...Object.entries(constants).map(([name, value]) => assert(`FXS_${name} == ${value}`)),
    ...structs.flatMap(({ name, size, members }) => [
      assert(`sizeof(fxs_${name}) == ${size}`),
      ...members.map(({ member, at }) => assert(`offsetof(fxs_${name}, ${member}) == ${at}`)),
    ]),
  ];
}

const exports = () => ["_malloc", "_free", ...usedFunctions().map(([, , name]) => `_${name}`)];

const [what, file] = process.argv.slice(2);
const text = { typescript, checks, exports }[what]().join("\n") + "\n";
let old;
try {
  old = readFileSync(file, "utf8");
} catch {
  // The first run has nothing to keep.
}
// Keeping an equal file's date saves a link.
if (text !== old) writeFileSync(file, text);
