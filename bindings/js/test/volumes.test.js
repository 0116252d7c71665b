import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed, fromJson, Heightmap, Interpolator, Mesh, quaternion, Recorder, ReplayPlayer, toJson } from "fixstep";
import { vec3, World } from "fixstep";
import { heap } from "../dist/engine.js";
import { assertNear, assertRefused } from "./support.js";

const quarterAboutX = [1, 0, 0, 1];
const roofPoints = [0, 0, 2, 4, 0, 2, 0, 4, 2];
const makeRoof = () => new Mesh(Float32Array.from(roofPoints), Uint16Array.of(0, 1, 2));
const assertAt = (vector, expected) => assertNear(fixed.toNumber(vec3.distance(vector, expected)), 0);
const bodiesOf = (hits) => hits.map((hit) => hit?.volume.body);

const yard = new World({ defaults: { type: "static" } });
const [ball, crate, gate] = yard.addAll([
  { position: [5, 0], volumes: [{ type: "sphere", radius: 1, tag: 7 }] },
  { position: [9, 0], volumes: [{ type: "box", size: [2, 4, 6], category: 2 }] },
  { position: [2, 0], volumes: [{ type: "cylinder", length: 1, radius: 0.5, sensor: true }] },
]);

test("a hill hides one unit from another", () => {
  const world = new World({ preset: "crowd" });
  const heightmap = new Heightmap(10, 3, [0, 4, 0, 0, 4, 0]); // The cell, the columns and the heights.
  world.add({ type: "static", volumes: [{ type: "heightmap", heightmap }] });
  heightmap.dispose(); // The body keeps the heights.

  const hidden = world.rayCastAny3d([0, 5, 2], [20, 5, 2]);
  const ground = world.groundUnder([5, 1, 100]);
  const tilt = quaternion.between([0, 0, 1], ground.normal);

  assert.equal(hidden, true);
  assertNear(ground.height, 2);
  assertAt(quaternion.rotate(tilt, [0, 0, Math.sqrt(1.16)]), [-0.4, 0, 1]);
  assert.deepEqual(world.groundUnderBatch([5, 1, 100, 30, 1, 100]), [ground, undefined]);
});

test("rays and filters", () => {
  const ray = [vec3.zero, { x: 16, y: 0, z: 0 }];
  const hit = yard.rayCast3d(...ray);
  assert.deepEqual([hit.volume.body, hit.volume.tag, hit.fraction, hit.normal], [ball, 7, 0.25, { x: -1, y: 0, z: 0 }]);
  assert.equal(yard.exact.rayCast3d(...ray).normal.x, -fixed.one);
  assert.deepEqual(bodiesOf(yard.rayCastAll3d(...ray)), [ball, crate]);
  const filters = [{ mask: 2 }, { ignore: ball }, { sensors: true }];
  assert.deepEqual(bodiesOf(filters.map((filter) => yard.rayCast3d(...ray, filter))), [crate, crate, gate]);
  const rays = Float64Array.of(16, 0, 0, 0, 0, 0, 0, 0, 5, 16, 0, 5);
  assert.deepEqual(bodiesOf(yard.rayCastBatch3d(rays)), [crate, undefined]);
  assert.deepEqual(yard.rayCastAnyBatch3d(rays), [true, false]);
  assert.deepEqual(yard.rayCastAnyBatch3d([]), []);
});

test("a probe takes its rotation", () => {
  const cast = (rotation) =>
    yard.shapeCast3d({ type: "capsule", length: 4, radius: 0.5, rotation }, [9, 0, 10], [9, 0, 0]);
  assertNear(cast().fraction, 0.5);
  assertNear(cast(quarterAboutX).fraction, 0.65);
  const [sunk, ...others] = yard.overlap3d({ type: "point" }, [9, 0, 2.75]);
  assert.deepEqual([sunk.volume.body, others], [crate, []]);
  assertNear(sunk.depth, 0.25);
});

test("a tilt turns the volumes, and is drawn", () => {
  const world = yard.clone();
  const interpolator = new Interpolator(world);
  world.set(crate, { tilt: quarterAboutX, elevation: 1 });
  assertNear(world.groundUnder([9, 0, 9]).height, 3);
  assertNear(world.state(crate).tilt.x, Math.SQRT1_2);
  const { position, rotation } = world.transform3d(crate);
  assertAt(vec3.add(position, quaternion.rotate(rotation, [0, 1, 0])), [9, 0, 2]);
  world.step();
  const { rotation: turn, ...place } = interpolator.fullPose(crate, 0.5, "y");
  assert.deepEqual(place, { x: 9, y: 1, z: 0 });
  assertNear(turn.x, -Math.sin(Math.PI / 8));
  assert.deepEqual([...interpolator.sampleFull(0.5, "y").subarray(7, 14)], [9, 1, 0, ...Object.values(turn)]);
  assertRefused(() => interpolator.sampleFull(0, "x"), "invalid_value", /^up/);
});

test("a mesh that is read back outlives all else, and goes through JSON", () => {
  const world = new World();
  const recorder = new Recorder(world);
  const given = [makeRoof(), new Heightmap(0.1, 2, [0, 0, 0, fixed.epsilon])];
  const volumes = [
    { type: "mesh", mesh: given[0] },
    { type: "heightmap", heightmap: given[1], offset: [9, 9, 9] },
  ];
  const house = world.add({ type: "static", volumes });
  const [first, second] = [0, 1].map(() => world.definition(house).volumes[0].mesh);
  world.step();
  const replay = new ReplayPlayer(recorder.finish());
  const { command } = replay.commands(0)[0];
  const hash = world.hash();
  for (const each of [...given, second, replay, recorder, world]) each.dispose();

  assert.deepEqual([[...first.points()], [...first.indices()]], [roofPoints, [0, 1, 2]]);
  assert.equal(first.hash(), makeRoof().hash());
  const other = new World();
  other.apply(fromJson(toJson(command)));
  other.step();
  assert.equal(other.hash(), hash);
  assertRefused(() => other.add({ volumes }), "stale_handle", /mesh was disposed/);
});

test("disposing gives all of a heightmap's memory back", () => {
  const heights = new Float32Array(256 * 256);
  const round = () => {
    const [world, heightmap] = [new World(), new Heightmap(1, 256, heights)];
    const body = world.add({ type: "static", volumes: [{ type: "heightmap", heightmap }] });
    for (const each of [world.definition(body).volumes[0].heightmap, heightmap, world]) each.dispose();
  };
  for (let warm = 0; warm < 3; ++warm) round();
  const before = heap.length;
  for (let again = 0; again < 50; ++again) round();
  assert.equal(heap.length, before);
});

test("bad input is refused by name", () => {
  assertRefused(() => new Mesh(roofPoints, [0, 1, 3]), "out_of_range", /^triangles\[0\]/);
  assertRefused(() => new Mesh(roofPoints, [0, 1, 1.5]), "invalid_value", /^indices/);
  assertRefused(() => new Mesh(roofPoints.slice(1), [0, 1, 2]), "invalid_value", /^points/);
  assertRefused(() => new Mesh(), "invalid_value", /^points/);
  assertRefused(() => new Heightmap(1, 2, [0, 0, 0, 0, 0]), "invalid_value", /^heights/);
  assertRefused(() => yard.add({ volumes: [{ type: "mesh", mesh: yard }] }), "invalid_value", /^volumes\[0\].mesh/);
  assertRefused(() => yard.add({ tilt: [0, 0, 0, 0] }), "invalid_value", /^tilt/);
  assertRefused(() => yard.overlap3d({ type: "mesh", mesh: makeRoof() }, vec3.zero), "invalid_value", /convex/);
  assertRefused(() => yard.rayCast3d([0, 0], [1, 1, 1]), "invalid_value", /^from/);
  assertRefused(() => yard.rayCastBatch3d([0, 0, 1, 1]), "invalid_value", /^rays/);
  assert.equal(yard.bodyCount, 3);
});

test("vectors and rotations follow arithmetic", () => {
  const a = [2, 3, 6];
  const b = { x: 1, y: -4, z: fixed.from(8) };
  assert.deepEqual([vec3.length(a), vec3.dot(a, b), vec3.distance(a, vec3.add(a, b))].map(fixed.toNumber), [7, 38, 9]);
  assert.deepEqual(vec3.toNumbers(vec3.cross(a, b)), { x: 48, y: -10, z: -11 });
  assert.deepEqual(vec3.normalize(a), vec3.div(a, 7));
  assert.ok(vec3.equals(vec3.lerp(a, vec3.neg(b), 0.5), vec3.mul(vec3.sub(a, b), 0.5)) && !vec3.equals(a, [2, 3, 7]));
  const quarter = quaternion.fromAxisAngle([0, 0, 1], Math.PI / 2);
  assertAt(quaternion.rotate(quaternion.mul(quarter, quarterAboutX), [4, 5, 6]), [6, 4, 5]);
  assertAt(quaternion.rotate(quaternion.inverse(quarter), a), [3, -2, 6]);
  assertNear(quaternion.toNumbers(quaternion.slerp(quaternion.identity, quarter, 2 / 3)).z, 0.5);
  assert.deepEqual(quaternion.normalize([0, 0, 0, 2]), quaternion.from([0, 0, 0, 1]));
});

test("a stamp tells which bodies have volumes, which look alike, and when they change", () => {
  const world = new World();
  const ballOf = (radius) => [{ type: "sphere", radius }];
  const bodies = world.addAll([{}, { volumes: ballOf(1) }, { name: "twin", position: [3, 4], volumes: ballOf(1) }]);
  const [none, stamp, twins] = world.volumeStamps(bodies);
  assert.deepEqual([none, stamp === 0n, twins], [0n, false, stamp]);
  world.set(bodies[1], { velocity: [1, 0], tilt: quarterAboutX });
  world.set(bodies[2], { volumes: ballOf(2) });
  world.step();
  const [, moved, grown] = world.volumeStamps(bodies);
  assert.deepEqual([moved, [0n, stamp].includes(grown)], [stamp, false]);
  world.remove(bodies[2]);
  assertRefused(() => world.volumeStamps(bodies), "stale_handle", /bodies/);
});
