import assert from "node:assert/strict";
import { test } from "node:test";
import * as fixstep from "fixstep";
import { field, firstStateDifference, fixed, loadState, Random, saveState, stateToJson, stateTree } from "fixstep";
import { assertRefused, circle } from "./support.js";

const unit = field.record({
  hp: field.int,
  stance: field.choice(["hold", "charge"]),
  goal: field.optional(field.vec2),
});
const war = field.record({ units: field.list(unit), dice: field.random });

const soldier = (hp) => ({ hp, stance: "hold", goal: undefined });

test("a state has the bytes that C++ gives", () => {
  const expected = Buffer.from("FXG\x01\x04\x00\x02hp\x03\x04\x01\x06stance\x00\x02\x02\x04goal\x00\x00", "latin1");
  assert.deepEqual(saveState(unit, soldier(-2)), new Uint8Array(expected));
});

test("a difference is named", () => {
  const state = { units: [soldier(55), soldier(55)], dice: new Random(7) };
  const bytes = saveState(war, state);
  const copy = loadState(war, bytes);
  assert.deepEqual(copy, state);
  assert.equal(firstStateDifference(bytes, saveState(war, copy)), undefined);
  copy.units[1].hp = 40;
  const { field, valueA, valueB } = firstStateDifference(bytes, saveState(war, copy));
  assert.deepEqual([field, valueA, valueB], ["units[1].hp", "55", "40"]);
});

const extremes = {
  bool: [field.bool, true, "true"],
  int: [field.int, 1 - 2 ** 52, "-4503599627370495"],
  uint: [field.uint, 2 ** 53 - 1, "9007199254740991"],
  int64: [field.int64, -(2n ** 63n), "-9223372036854775808"],
  uint64: [field.uint64, 2n ** 64n - 1n, "18446744073709551615"],
  fixed: [field.fixed, fixed.from("-0.85"), "-0.85"],
  number: [field.number, -1.5, "-1.5"],
  vec2: [field.vec2, fixstep.vec2.from([1, -2]), "[1, -2]"],
  body: [field.body, (1n << 32n) | 3n, "[3, 1]"],
  text: [field.text, '\ufeffø\n"😀', '"\ufeffø\\n\\"😀"'],
  map: [field.map(field.int, field.bool), new Map([[2, false]]), '[{"key": 2, "value": false}]'],
};
const column = (place) => Object.fromEntries(Object.entries(extremes).map(([name, row]) => [name, row[place]]));
const everything = field.record(column(0));

test("each type comes back, and the engine's own reader agrees on it", () => {
  const bytes = saveState(everything, column(1));
  assert.deepEqual(loadState(everything, bytes), column(1));
  const members = Object.entries(column(2)).map(([name, json]) => `"${name}": ${json}`);
  assert.equal(stateToJson(bytes), `{${members.join(", ")}}`);
  const tree = stateTree(bytes);
  assert.deepEqual(tree[4], { name: "uint64", type: "uint", value: 2n ** 64n - 1n });
  assert.deepEqual(tree.at(-1).value[0].value[0], { name: "key", type: "int", value: 2n });
});

test("a value that would not come back is refused by its path", () => {
  const save = (change) => () => saveState(war, { units: [{ ...soldier(1), ...change }], dice: new Random() });
  assertRefused(save({ hp: 0.5 }), "invalid_value", /^units\[0\].hp: must be a whole number/);
  assertRefused(save({ mana: 1 }), "invalid_value", "units[0].mana: is not a field");
  assertRefused(save({ goal: { x: 1, y: 2 } }), "invalid_value", /^units\[0\].goal\[0\]: must be \{x, y\} of Fixed/);
  assertRefused(() => saveState(everything, { ...column(1), number: 0.1 }), "invalid_value", /^number: must be a mult/);
  assertRefused(() => saveState(everything, { ...column(1), text: "\ud83d" }), "invalid_value", /^text: must be whole/);
  assertRefused(() => saveState(field.int, 1), "invalid_value", /^layout/);
  assertRefused(() => loadState(war, saveState(unit, soldier(1))), "bad_file", 'hp: is where "units" should be');
});

test("damaged bytes are refused exactly when the engine refuses them", () => {
  const random = new Random(1);
  const refuses = (read, bytes) => {
    try {
      read(bytes);
      return false;
    } catch (error) {
      assert.equal(error.code, "bad_file", error);
      return true;
    }
  };
  const whole = saveState(everything, column(1));
  for (let trial = 0; trial < 3000; ++trial) {
    const bytes = whole.slice(0, trial % 4 === 0 ? random.nextInt(0, whole.length) : undefined);
    bytes[random.nextInt(0, whole.length - 1)] = random.nextInt(0, trial % 2 ? 10 : 255);
    assert.equal(refuses(stateTree, bytes), refuses(stateToJson, bytes), `trial ${trial}`);
    refuses((each) => loadState(everything, each), bytes);
  }
});

test("JSON loses nothing", () => {
  const { fromJson, toJson, World } = fixstep;
  const world = new World();
  const body = world.add({ shape: circle(1), key: 2n ** 64n - 1n });
  const command = { do: "set_velocity", body, value: { x: fixed.max - 1n, y: 0.1 } };
  const odd = { $bigint: "5", $$: [undefined, -0, NaN, null], ["__proto__"]: 1, bytes: Uint8Array.of(0, 255) };
  for (const value of [command, world.exact.state(body), world.exact.definition(body), odd, column(1), new Random(3)]) {
    assert.deepEqual(fromJson(toJson(value)), value);
  }
  assert.equal(toJson({ body: 5n }), '{"body":{"$bigint":"5"}}');
  assertRefused(() => toJson({ a: [new Set()] }), "invalid_value", /^value.a\[0\]: must be a plain value/);
  odd.self = odd;
  assertRefused(() => toJson(odd), "invalid_value", "value.self: holds itself");
  for (const text of ["{", '{"$bigint":""}', '{"$bytes":"f"}', '{"$what":"1"}', '{"$map":3}']) {
    assertRefused(() => fromJson(text), "bad_file", /^the JSON cannot be read/);
  }
});
