import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "fixstep";
import { assertNear, assertRefused } from "./support.js";

function courtyard() {
  const world = new World();
  const [floor, step, body] = world.addAll([
    { type: "static", elevation: -1, volumes: [{ type: "box", size: [40, 40, 2] }] },
    { type: "static", position: [5, 0], volumes: [{ type: "box", size: [6, 6, 0.5] }] },
    { type: "kinematic", volumes: [{ type: "capsule", length: 1.8, radius: 0.4, offset: [0, 0, 0.9] }] },
  ]);
  return { world, floor, step, body };
}

function play(world, hero, ticks, input) {
  for (let tick = 0; tick < ticks; ++tick) {
    world.driveCharacter3d(hero, input);
    world.step();
  }
  world.findGround3d(hero);
}

test("a 3D character takes a step and jumps, and a copy of it rolls back", () => {
  const { world, step, body } = courtyard();
  const hero = { body, stepHeight: 0.3, gravity: 10 };
  play(world, hero, 60, { walk: [4, 1] });
  assert.deepEqual([hero.ground, hero.groundNormal, hero.crushedBy], [step, { x: 0, y: 0, z: 1 }, undefined]);
  assertNear(world.state(body).position.x, 4, 0.002);

  play(world, hero, 7, { jump: 5 });
  const [twinWorld, twin] = [world.clone(), structuredClone(hero)];
  play(world, hero, 23, {});
  assert.equal(hero.ground, undefined);
  assertNear(world.state(body).elevation, 0.25 + 1.25, 0.002);
  play(twinWorld, twin, 23, {});
  assert.deepEqual([twinWorld.hash(), twin], [world.hash(), hero]);
});

test("a 3D character is thrown, and says what crushes it", () => {
  const { world, floor, body } = courtyard();
  const hero = { body, velocity: { x: 0, y: 2, z: 9.81 / 2 } };
  play(world, hero, 70, {});
  assert.equal(hero.ground, floor);
  assertNear(world.state(body).position.y, 2, 0.04);
  const press = world.add({ type: "kinematic", elevation: 4, volumes: [{ type: "box", size: [30, 30, 5] }] });
  world.findGround3d(hero);
  assert.equal(hero.crushedBy, press);
  assertRefused(() => world.driveCharacter3d({ body: floor }, {}), "invalid_value", /static/);
  assertRefused(() => world.driveCharacter3d(hero, { walk: 3 }), "invalid_value", /walk/);
});
