import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "fixstep";
import { assertNear, assertRefused } from "./support.js";

test("a rope hangs, and is cut", () => {
  const world = new World({ preset: "rigid" });
  const system = world.addParticleSystem({
    linearDamping: 2,
    rope: { from: [0, 4], to: [3, 4], segments: 3 },
    pins: [{ particle: 0 }],
  });
  world.runUntilSettled();
  const particles = world.particles(system);
  world.apply({ do: "remove_link", system, a: particles[1].id, b: particles[2].id });

  assert.deepEqual([particles[0].id, particles[0].pinned, particles[0].body], [0n, true, undefined]);
  assertNear(particles[3].position.y, 1, 0.01);
  const link = (a, b) => ({ a, b, type: "distance", length: 1, frequency: 0 });
  assert.deepEqual(world.particleLinks(system), [link(0n, 1n), link(2n, 3n)]);
  assert.deepEqual(world.particlesNear(system, [0, 0], 2.5), [2n, 3n]);
});

test("systems and particles come and go", () => {
  const world = new World();
  const attractors = [
    { position: { x: 1, y: 2 }, strength: 2 },
    { position: { x: 0, y: 0 }, strength: 3, radius: 4 },
  ];
  const system = world.addParticleSystem({ name: "spray", attractors });
  assert.deepEqual([world.particleSystems(), world.findParticleSystem("spray")], [[system], system]);
  const settings = world.particleSettings(system);
  assert.deepEqual({ ...settings, name: "spray", iterations: 16, attractors }, settings);
  const hash = world.hash();
  world.apply({ do: "set_particle_system", system, value: world.exact.particleSettings(system) });
  assert.equal(world.hash(), hash);

  const old = world.addParticle(system, {});
  world.apply({ do: "remove_particle", system, particle: old });
  const young = world.addParticle(system, {});
  assert.deepEqual([world.containsParticle(system, old), world.containsParticle(system, young)], [false, true]);
  world.apply({ do: "remove_particle_system", system });
  assert.deepEqual([world.containsParticleSystem(system), world.findParticleSystem("spray")], [false, undefined]);
  assertRefused(() => world.particles(system), "stale_handle", /system/);
});

test("a bad definition is refused by name", () => {
  const add = (definition) => () => new World().addParticleSystem(definition);
  assertRefused(add({ settings: {} }), "invalid_value", "settings: is not a known key");
  assertRefused(add({ links: [{ b: 1 }] }), "invalid_value", "links[0].a: is missing");
  assertRefused(add({ pins: [{ particle: 0.5 }] }), "invalid_value", /^pins\[0\].particle: must be a whole number/);
  assertRefused(add({ iterations: 0 }), "out_of_range", /iterations/);
});
