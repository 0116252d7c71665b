import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed, Random, vec2, World } from "fixstep";
import { assertNear, assertRefused, circle } from "./support.js";

test("vectors follow arithmetic", () => {
  const [a, b] = [[3, 4], { x: fixed.one, y: -2 }];
  const cases = [
    [vec2.add(a, b), 4, 2],
    [vec2.sub(a, b), 2, 6],
    [vec2.neg(b), -1, 2],
    [vec2.mul(a, 0.5), 1.5, 2],
    [vec2.div(a, 4), 0.75, 1],
    [vec2.perp(a), -4, 3],
    [vec2.lerp(a, b, 0.25), 2.5, 2.5],
  ];
  for (const [vector, x, y] of cases) assert.deepEqual(vec2.toNumbers(vector), { x, y });
  assert.equal(vec2.distance([1, 1], [4, 5]), fixed.from(5));
  assert.deepEqual([vec2.equals(a, vec2.from(a)), vec2.equals(a, [3, 5])], [true, false]);
  assert.equal(vec2.add([fixed.max, 0], a).x, fixed.max);
  assertNear(fixed.toNumber(vec2.angle(vec2.fromAngle(2))), 2);
  assertRefused(() => vec2.add(a, 1), "invalid_value", /^b: must be/);
});

test("unrotate has the bits of the inverse rotation", () => {
  const random = new Random(1);
  for (let trial = 0; trial < 500; ++trial) {
    const [angle, x, y] = [1, 2, 3].map(() => random.nextFixed(-100, 100));
    const turn = vec2.fromAngle(angle);
    assert.deepEqual(vec2.unrotate([x, y], angle), { x: vec2.dot(turn, [x, y]), y: vec2.cross(turn, [x, y]) });
  }
});

test("withinRadius finds every body in reach, nearest first", () => {
  const world = new World();
  const row = Array.from({ length: 400 }, (_, x) => world.add({ position: [x, 0], shape: circle(0.25) }));
  const found = world.withinRadius([0, 0], 300, { ignore: row[0] }).map((each) => each.shape.body);
  assert.deepEqual(found, row.slice(1, 301));
});
