import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed, World } from "fixstep";
import { assertNear, box, circle } from "./support.js";

const world = new World({ defaults: { type: "static" } });
const [ball, crate, gate] = world.addAll([
  { position: [5, 0], shape: circle(1) },
  { position: [9, 0], shape: box(2, 2), category: 2 },
  { position: [2, 0], shape: box(1, 1), sensor: true },
]);
const bodiesOf = (answers) => answers.map((answer) => answer?.shape.body);
const ownersOf = (shapes) => shapes.map((shape) => shape.body);

test("rays", () => {
  const hit = world.rayCast([0, 0], [16, 0]);
  assert.deepEqual([hit.shape.body, hit.normal], [ball, { x: -1, y: 0 }]);
  assertNear(hit.fraction, 4 / 16);
  assertNear(hit.point.x, 4);
  assert.equal(world.exact.rayCast([0, 0], [16, 0]).normal.x, -fixed.one);
  assert.equal(world.rayCast([0, 5], [16, 5]), undefined);
  assert.deepEqual(bodiesOf(world.rayCastAll([0, 0], [16, 0])), [ball, crate]);
  assert.deepEqual(bodiesOf(world.rayCastBatch([16, 0, 0, 0, 0, 5, 16, 5])), [crate, undefined]);
});

test("filters", () => {
  const first = (filter) => world.rayCast([0, 0], [16, 0], filter).shape.body;
  assert.deepEqual([{ mask: 2 }, { ignore: ball }, { sensors: true }].map(first), [crate, crate, gate]);
});

test("a shape cast takes the shape's angle", () => {
  const cast = (angle) => world.shapeCast({ ...box(4, 1), angle }, [9, 10], [9, 0]);
  assert.equal(cast(0).shape.body, crate);
  assertNear(cast(0).fraction, 0.85, 1e-5);
  assertNear(cast(Math.PI / 2).fraction, 0.7, 1e-5);
});

test("overlaps and neighbors", () => {
  assert.deepEqual(ownersOf(world.overlapPoint([5.5, 0.5])), [ball]);
  assert.deepEqual(ownersOf(world.overlapShape(circle(1.5), [7, 0])), [ball, crate]);
  const near = world.nearest([12, 0], 100, 2);
  assert.deepEqual(bodiesOf(near), [crate, ball]);
  assertNear(near[1].distance, 6);
  assertNear(near[1].point.x, 6);
  assert.deepEqual(bodiesOf(world.nearest([12, 0], 3)), [crate]);
});

test("a batch of searches gives what each would alone", () => {
  const searches = [
    { point: [12, 0], radius: 100 },
    { point: [12, 0], radius: 3 },
    { point: [12, 0], radius: 3, ignore: crate },
  ];
  assert.deepEqual(world.nearestBatch(searches, 2).map(bodiesOf), [[crate, ball], [crate], []]);
  assert.deepEqual(world.nearestBatch(searches)[0], world.nearest([12, 0], 100, 1));
  assert.deepEqual(world.nearestBatch([]), []);
  assert.throws(() => world.nearestBatch([{ point: [0, 0], radius: -1 }]), /searches\[0\]\.radius/);
});

test("a predicted shot names what it hits, and leaves the world be", () => {
  const table = world.clone();
  const cue = table.add({ type: "dynamic", position: [5, 6], shape: circle(1) });
  const hash = table.hash();
  const contact = table.predictShot(cue, [0, -7], 60).find((point) => point.hit !== undefined);
  assert.equal(contact.hit, ball);
  assertNear(contact.position.y, 2, 1e-5);
  assertNear(contact.time, (60 * 4) / 7, 1e-3);
  assert.deepEqual([table.hash(), world.bodyCount], [hash, 3]);
});
