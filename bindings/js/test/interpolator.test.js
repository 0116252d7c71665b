import assert from "node:assert/strict";
import { test } from "node:test";
import { CheckpointRing, Interpolator, World } from "fixstep";
import { assertNear, assertRefused, circle, play } from "./support.js";

test("poses lie between the last two ticks", () => {
  const world = new World({ tickRate: 20 });
  const gone = world.add({});
  const body = world.add({ key: 7, position: [0, 5], velocity: [20, 0], angularVelocity: 4, shape: circle(1) });
  const interpolator = new Interpolator(world);
  world.remove(gone);
  world.step();
  assert.deepEqual(interpolator.bodies(), [undefined, { body, key: 7n, enabled: true }]);
  const { x, y, angle } = interpolator.pose(body, 0.25);
  assertNear(x, 0.25);
  assertNear(angle, 0.05);
  assert.deepEqual([...interpolator.sample(0.25).subarray(4)], [x, y, angle, 0]);
  assert.deepEqual([...interpolator.sample3d(0.25, new Float32Array(8)).subarray(4)], [x, 0, 5, -angle]);
  assertNear(interpolator.orientation(body, 1).z, Math.sin(0.1));
  assertNear(interpolator.orientation3d(body, 1).y, -Math.sin(0.1));
  interpolator.setOrigin([0, 5]);
  assert.equal(interpolator.pose(body, 1).y, 0);
  assertRefused(() => interpolator.sample(0, new Float32Array(7)), "invalid_value", /room for 8/);
  assertRefused(() => interpolator.pose(gone, 0), "stale_handle", /not in this frame/);
});

test("a rollback from a ring is smoothed", () => {
  const world = new World({ tickRate: 20 });
  const body = world.add({});
  const interpolator = new Interpolator(world);
  interpolator.setSmoothing(0.1);
  const ring = new CheckpointRing(10);
  for (let tick = 0; tick < 10; ++tick, world.step()) ring.save(world, Uint8Array.of(tick));
  assert.deepEqual(ring.restore(0, world), Uint8Array.of(0));
  world.setVelocity(body, [2, 0]);
  play(world, 12);
  // It is at 1.2, and half of the error of 1 is left.
  assertNear(interpolator.pose(body, 1).x, 0.7, 1e-5);
  assert.deepEqual([ring.size, ring.holds(9), ring.holds(10)], [10, true, false]);
  ring.clear();
  assertRefused(() => ring.restore(0, world), "out_of_range", /it is empty/);
});
