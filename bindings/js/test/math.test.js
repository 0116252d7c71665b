import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed, formatHash, hashBytes, Random, World } from "fixstep";
import { assertNear, assertRefused } from "./support.js";

const step = 2 ** -32;
const magnitude = (value) => (value < 0n ? -value : value);

/** To nearest, ties away from zero, and saturating. */
function divide(numerator, denominator) {
  const size = (2n * magnitude(numerator) + magnitude(denominator)) / (2n * magnitude(denominator));
  return (size > fixed.max ? fixed.max : size) * (numerator < 0n === denominator < 0n ? 1n : -1n);
}

function sampleValues() {
  const edges = [1n, 3n, 2n ** 31n, 2n ** 32n - 1n, 2n ** 32n, 2n ** 47n, 2n ** 62n, 2n ** 63n - 2n ** 32n, fixed.max];
  const random = new Random(1);
  const seeded = Array.from({ length: 60 }, (_, n) => (random.nextBits() >> BigInt(n + 1)) | 1n);
  return [...edges, ...seeded].flatMap((value) => [value, -value]);
}

test("a number becomes the nearest value, ties away from zero, by either way in", () => {
  const world = new World();
  const body = world.add({});
  const cases = [
    [0.1, 429496730n],
    [0.5 * step, 1n],
    [0.49999999999999994 * step, 0n],
    [2.5 * step, 3n],
    [1 - step, 2n ** 32n - 1n],
    [2 ** 20 + step, 2n ** 52n + 1n],
    [2 ** 23 + 2 ** -29, 2n ** 55n + 8n],
    [0, 0n],
  ];
  for (const [number, raw] of cases.flatMap(([n, r]) => [
    [n, r],
    [-n, -r],
  ])) {
    assert.equal(fixed.from(number), raw);
    world.set(body, { position: [number, 0] });
    assert.equal(world.exact.state(body).position.x, raw);
    assert.equal(world.state(body).position.x, Number(raw) * step);
  }
});

test("exact values keep bits that a number cannot hold", () => {
  const x = fixed.fromRaw(-(2n ** 55n) - 1n);
  const world = new World();
  const body = world.add({ position: { x, y: fixed.epsilon } });
  assert.deepEqual(world.exact.state(body).position, { x, y: 1n });
  assert.deepEqual([...world.transforms([body], new BigInt64Array(3))], [x, 1n, 0n]);
  assert.equal(world.state(body).position.x, -(2 ** 23));
  assert.equal(fixed.from(fixed.format(x)), x);
  assert.equal(fixed.format(fixed.from("8.5E-1")), "0.85");
});

test("what is no number, or too large, is refused", () => {
  assertRefused(() => fixed.from(NaN), "invalid_value", /must be a number, not NaN/);
  assertRefused(() => fixed.add(1, "2"), "invalid_value", /^b: must be a number/);
  assertRefused(() => fixed.from("1,5"), "invalid_value", /1,5/);
  for (const value of [2 ** 31, -Infinity, 2n ** 63n])
    assertRefused(() => fixed.from(value), "out_of_range", /not fit/);
});

test("products and quotients agree with big integers", () => {
  const values = sampleValues();
  for (const a of values) {
    for (const b of values) {
      assert.equal(fixed.mul(a, b), divide(a * b, fixed.one));
      assert.equal(fixed.div(a, b), divide(a * fixed.one, b));
      assert.equal(fixed.add(a, b), divide(a + b, 1n));
      assert.equal(fixed.sub(a, b), divide(a - b, 1n));
      assert.equal(fixed.cross([a, 3n], [b, a]), divide(a * a - 3n * b, fixed.one));
    }
  }
});

test("each function is the one that its name says", () => {
  for (const name of ["sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "floor", "ceil", "round"]) {
    assertNear(fixed.toNumber(fixed[name](0.625)), Math[name](0.625), 1e-9);
  }
  assertNear(fixed.toNumber(fixed.atan2(1, -2)), Math.atan2(1, -2), 1e-9);
  assertNear(fixed.toNumber(fixed.pow(2, 2.5)), 2 ** 2.5, 1e-8);
  assert.equal(fixed.pi, fixed.from(Math.PI));
  assert.equal(fixed.abs(-2), fixed.neg(-2));
  assert.equal(fixed.abs(-2), fixed.from(2));
  assert.equal(fixed.lerp(2, 10, 0.25), fixed.from(4));
  assert.equal(fixed.dot([1, 2], { x: 3, y: 4 }), fixed.from(11));
  assert.equal(fixed.length([3, -4]), fixed.from(5));
  assert.deepEqual(fixed.normalize([0, -7]), { x: 0n, y: -fixed.one });
  assertNear(fixed.toNumber(fixed.rotate([2, 0], Math.PI / 6).y), 1, 1e-8);
});

test("the generator is SplitMix64, and its state rolls it back", () => {
  const wrap = (value) => BigInt.asUintN(64, value);
  const state = wrap(5n + 0x9e3779b97f4a7c15n);
  const once = wrap((state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
  const twice = wrap((once ^ (once >> 27n)) * 0x94d049bb133111ebn);
  const random = new Random(5);
  assert.equal(random.nextBits(), twice ^ (twice >> 31n));
  assert.equal(random.state, state);

  const rolls = () => Array.from({ length: 50 }, () => random.nextInt(-1, 1));
  const first = rolls();
  random.state = state;
  assert.deepEqual(rolls(), first);
  assert.deepEqual(new Set(first), new Set([-1, 0, 1]));
  assertNear(fixed.toNumber(random.nextFixed(4, 6)), 5, 1);
  assertNear(fixed.toNumber(fixed.length(random.nextUnitVector())), 1);
});

test("hashes keep their 64 bits", () => {
  assert.equal(formatHash(2n ** 64n - 2n), "fffffffffffffffe");
  assert.equal(formatHash(10n), "000000000000000a");
  assert.equal(hashBytes(""), 0n);
  assert.equal(hashBytes(Uint8Array.of(0, 97, 98).subarray(1)), hashBytes("ab"));
  assert.notEqual(hashBytes("ab"), hashBytes("ba"));
});
