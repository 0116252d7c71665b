import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyIndex, bodyTypes, Checkpoint, figureFlags, figureKinds, World } from "fixstep";
import { assertNear, assertRefused, box, circle, play } from "./support.js";

test("equal balls trade speeds at the true time of impact", () => {
  const world = new World({ tickRate: 8, defaults: { restitution: 1, shape: { ...circle(0.5), tag: 9 } } });
  const [a, b] = world.addAll([{ velocity: [4, 0], key: 2n ** 64n - 1n }, { position: [1.25, 0] }]);
  world.step();
  assertNear(world.state(a).position.x, 0.25);
  assertNear(world.state(b).position.x, 1.5);
  assertNear(world.state(b).velocity.x, 4);
  const [begin, end] = world.events();
  assert.deepEqual([begin.type, end.type], ["contact_begin", "contact_end"]);
  assert.deepEqual(begin.a, { body: a, key: 2n ** 64n - 1n, shape: 0, tag: 9 });
  assert.equal(begin.b.body, b);
  assert.deepEqual(begin.normal, { x: 1, y: 0 });
  assertNear(begin.time, 0.5, 1e-5);
  assertNear(begin.point.x, 0.75, 1e-5);
  assertNear(begin.closingSpeed, 4);
  assertNear(begin.impulse, 4);
});

test("a density gives the mass", () => {
  const world = new World();
  assertNear(world.mass(world.add({ shape: box(2, 3), density: 0.5 })), 3);
});

test("a profile counts and times a step, and changes nothing", () => {
  const world = new World({ defaults: { shape: circle(0.5) } });
  // Each left ball meets its right one in the first tick. There are enough of them for a coarse clock to see.
  for (let row = 0; row < 500; ++row) {
    world.addAll([{ position: [0, 9 * row], velocity: [60, 0] }, { position: [1.5, 9 * row] }]);
  }
  const plain = world.clone();
  world.setProfiling(true);
  const start = performance.now();
  world.step();
  const elapsed = performance.now() - start;
  plain.step();
  const { awakeBodies, pairs, impacts, totalNs } = world.profile();
  assert.deepEqual([awakeBodies, pairs, impacts], [1000, 500, 500]);
  assert.ok(totalNs > 1000 && totalNs <= elapsed * 1e6 + 1, `${totalNs} ns of ${elapsed} ms`);
  assert.deepEqual([plain.hash(), plain.profile().totalNs], [world.hash(), 0]);
});

test("ground friction stops a puck after v^2 / 2a", () => {
  const world = new World();
  const puck = world.add({ shape: circle(0.5), velocity: [0, 4], groundFriction: 2 });
  assert.deepEqual(world.runUntilSettled(10), { ticks: 10, settled: false });
  assert.deepEqual(world.movedBodies(), [puck]);
  assert.ok(world.runUntilSettled().settled && world.settled);
  assertNear(world.tick, 120, 2);
  assertNear(world.state(puck).position.y, 4, 1e-3);
});

test("a definition reads back as it was given, and makes its like", () => {
  const world = new World();
  const points = [
    { x: 0, y: 0 },
    { x: 2, y: 0 },
    { x: 2, y: 2 },
  ];
  const shapes = [
    { type: "capsule", length: 3, radius: 0.5, offset: { x: 1, y: 2 }, angle: 0.25, friction: 0.75, tag: 3 },
    { type: "chain", points, loop: true, sensor: true, category: 4 },
  ];
  const given = { name: "é 🎱", key: 5n, type: "kinematic", elevation: 2, group: 7, mask: 2 ** 32 - 2, oneWay: true };
  const body = world.add({ ...given, mask: ~1, shapes });
  const definition = world.definition(body);
  assert.deepEqual({ ...definition, ...given }, definition);
  shapes.forEach((shape, n) => assert.deepEqual({ ...definition.shapes[n], ...shape }, definition.shapes[n]));

  const other = new World();
  other.add(world.exact.definition(body));
  assert.equal(other.hash(), world.hash());
  assert.equal(world.name(body), "é 🎱");
  assert.deepEqual(
    [world.findByName("é 🎱"), world.findByKey(5), world.findByIndex(bodyIndex(body))],
    [body, body, body],
  );
  assert.equal(world.findByName("other"), undefined);
});

test("settings read back, change one by one, and can be cleared", () => {
  const bounds = { min: { x: -1, y: -2 }, max: { x: 3, y: 4 }, mode: "eject" };
  const given = { tickRate: 30, response: "push", frictionMixing: "max", bounds, restitutionOverride: 0.5 };
  const world = new World(given);
  const before = world.settings();
  assert.deepEqual({ ...before, ...given }, before);
  assert.equal(new World(world.exact.settings()).hash(), world.hash());
  const changes = { bounds: null, restitutionOverride: null, substeps: 2 };
  world.apply({ do: "set_world", value: changes });
  assert.deepEqual(world.settings(), { ...before, ...changes });
});

test("each command does what it says", () => {
  const world = new World({ tickRate: 4 });
  const body = world.add({ shape: circle(1), mass: 2, inertia: 4 });
  world.apply({ do: "apply_impulse", body, value: [0, 2], point: [1, 0] });
  world.apply({ do: "apply_angular_impulse", body, value: 2 });
  world.apply({ do: "apply_force", body, value: [8, 0] });
  world.apply({ do: "apply_torque", body, value: 16 });
  world.apply({ do: "set_gravity", value: [0, 8] });
  world.step();
  assertNear(world.state(body).velocity.x, 8 / 2 / 4);
  assertNear(world.state(body).velocity.y, 2 / 2 + 8 / 4);
  assertNear(world.state(body).angularVelocity, 2 / 4 + 2 / 4 + 16 / 4 / 4);

  world.apply({ do: "teleport", body, position: [5, 6], angle: 1 });
  world.apply({ do: "set_velocity", body, value: [7, 8] });
  world.apply({ do: "set_filter", body, category: 2 });
  world.apply({ do: "set_shape_enabled", body, shape: 0, value: false });
  world.apply({ do: "set_enabled", body, value: false });
  const { position, angle, velocity, category, shapes, enabled } = world.definition(body);
  assert.deepEqual([position, angle, velocity], [{ x: 5, y: 6 }, 1, { x: 7, y: 8 }]);
  assert.deepEqual([category, shapes[0].enabled, enabled], [2, false, false]);
});

test("a scheduled command waits for its tick, and an ignored pair passes", () => {
  const world = new World({ tickRate: 1, defaults: { shape: circle(0.5) } });
  const [a, b] = world.addAll([{ velocity: [4, 0] }, { position: [2, 0] }]);
  world.schedule(1, { do: "add_body", body: { name: "late", position: [0, 9] } });
  world.apply({ do: "ignore_pair", a, b });
  world.step();
  assert.deepEqual([world.state(a).position.x, world.bodyCount], [4, 2]);
  world.step();
  assert.deepEqual(world.bodies(), [a, b, world.findByName("late")]);
});

test("a joint holds a weight until it is told to break", () => {
  const world = new World({ gravity: [0, -10], sleep: false });
  const [a, b] = world.addAll([{ type: "static" }, { position: [0, -2], mass: 3, shape: circle(0.5) }]);
  const joint = world.addJoint({ type: "distance", name: "rod", a, b });
  play(world, 120);
  assertNear(world.reaction(joint).force.y, 30, 0.01);
  assert.equal(world.jointDefinition(joint).length, 2);
  assert.deepEqual([world.joints(), world.findJoint("rod")], [[joint], joint]);
  world.replaceJoint(joint, { ...world.exact.jointDefinition(joint), breakForce: 20 });
  world.step();
  assert.deepEqual(
    world.events().map((event) => [event.type, event.joint]),
    [["joint_break", joint]],
  );
  assert.equal(world.containsJoint(joint), false);

  world.apply({ do: "add_joint", joint: { type: "target", b, target: [1, 1] } });
  world.removeJoint(world.joints()[0]);
  assert.deepEqual(world.joints(), []);
});

test("sensors and bounds raise their events", () => {
  const world = new World({ tickRate: 1, bounds: { min: [-9, -9], max: [9, 9], mode: "eject" } });
  const gate = world.add({ type: "static", sensor: true, position: [3, 0], shape: box(1, 1) });
  const ball = world.add({ shape: circle(0.5), velocity: [10, 0] });
  world.step();
  const events = world.events();
  const expected = [
    ["sensor_enter", gate],
    ["sensor_exit", gate],
    ["bounds_exit", ball],
  ];
  assert.deepEqual(
    events.map((event) => [event.type, event.a.body]),
    expected,
  );
  [0.2, 0.4, 0.9].forEach((time, n) => assertNear(events[n].time, time, 1e-4));
  assertNear(events[2].point.x, 9);
});

test("a character runs up stairs and stands on a crate", () => {
  const world = new World({ gravity: [0, -10], tickRate: 20 });
  for (let step = 0; step < 4; ++step) {
    world.add({ type: "static", position: [step === 0 ? 0 : 11 + step / 4, step / 4 - 0.5], shape: box(20, 1) });
  }
  const crate = world.add({ position: [5, 0.875], shape: box(3, 0.25) });
  const character = { body: world.add({ position: [0, 1], shape: box(1, 2), response: "slide" }), stepHeight: 0.3 };
  for (let tick = 0; tick < 10; ++tick) {
    world.driveCharacter(character, { walk: 10 });
    world.step();
  }
  world.findGround(character);
  assert.equal(character.ground, crate);
  assertNear(world.state(character.body).position.x, 5, 0.01);
  assertNear(world.state(character.body).position.y, 2, 0.02);
});

test("a character walks up to a wall and stands on the floor", () => {
  const world = new World({ gravity: [0, -10] });
  const floor = world.add({ type: "static", position: [0, -0.5], shape: box(20, 1) });
  const wall = world.add({ type: "static", position: [3.5, 2], shape: box(1, 4) });
  const character = { body: world.add({ position: [0, 1], shape: box(1, 2), response: "slide" }), stepHeight: 0.25 };
  for (let tick = 0; tick < 90; ++tick) {
    world.driveCharacter(character, { walk: 3 });
    world.step();
  }
  world.findGround(character);
  assertNear(world.state(character.body).position.x, 2.5, 1e-4);
  assert.deepEqual([character.ground, character.groundNormal], [floor, { x: 0, y: 1 }]);
  const against = world.contacts(character.body).find((contact) => contact.other.body === wall);
  assert.deepEqual(against.normal, { x: -1, y: 0 });
  world.driveCharacter(character, { jump: 5 });
  world.step();
  world.findGround(character);
  assert.equal(character.ground, undefined);
});

test("batches fill typed arrays, which outlive the growth of memory", () => {
  const count = 40_000;
  const world = new World({ tickRate: 2 });
  const first = world.add({ position: [-5, 0.5], angle: 0.25 });
  const early = world.transforms();
  const bodies = world.addAll(Array.from({ length: count }, (_, n) => ({ position: [2 * n, 0], shape: circle(0.5) })));
  world.setVelocities(
    BigUint64Array.from(bodies),
    Float64Array.from({ length: 2 * count }, (_, n) => (n % 2) * 3),
  );
  world.step();
  assert.deepEqual(early, Float32Array.of(-5, 0.5, 0.25));
  assert.deepEqual(world.transforms().slice(-3), Float32Array.of(2 * count - 2, 1.5, 0));
  assert.deepEqual(
    world.transforms([bodies[1], first], new Float64Array(6)),
    Float64Array.of(2, 1.5, 0, -5, 0.5, 0.25),
  );
  assert.equal(world.nearest([0, 1.5], 999.75).length, 501);
  assertRefused(() => world.transforms(bodies, new Float32Array(3)), "invalid_value", /needs room for 120000/);
  assertRefused(() => world.setVelocities([first], [1]), "invalid_value", /two numbers for each/);
});

test("a drawing has each shape where it is", () => {
  const world = new World();
  const ball = world.add({ position: [1e6 + 0.125, 2], angle: 0.5, shape: circle(3), sensor: true });
  world.add({ type: "static", shape: box(2, 4) });
  world.add({ shape: circle(1), enabled: false });
  const drawing = world.draw();
  assert.deepEqual(
    [...drawing.kind].map((kind) => figureKinds[kind]),
    ["circle", "polygon"],
  );
  assert.deepEqual(
    [...drawing.type].map((type) => bodyTypes[type]),
    ["dynamic", "static"],
  );
  assert.deepEqual([drawing.body[0], drawing.radius[0], drawing.angle[0]], [ball, 3, 0.5]);
  assert.equal(drawing.flags[0], figureFlags.sensor);
  assert.deepEqual([...drawing.firstPoint, ...drawing.pointCount], [0, 1, 1, 4]);
  assert.deepEqual([...drawing.points].map(Math.abs), [1e6 + 0.125, 2, 1, 2, 1, 2, 1, 2, 1, 2]);
  assert.ok(world.draw({ disabled: true }).flags[2] & figureFlags.disabled);
  assert.equal(world.draw({ shapes: false }).count, 0);
});

test("bad input is refused by name, and changes nothing", () => {
  const world = new World();
  const body = world.add({ name: "one", shape: circle(1) });
  const hash = world.hash();
  const add = (definition) => () => world.addAll([{}, definition]);
  assertRefused(add({ shape: circle(-1) }), "out_of_range", /radius/);
  assertRefused(add({ name: "one" }), "duplicate", /one/);
  assertRefused(add({ positon: [0, 0] }), "invalid_value", "bodies[1].positon: is not a known key");
  assertRefused(add({ toString: 1 }), "invalid_value", /is not a known key/);
  assertRefused(add({ position: [0] }), "invalid_value", /position: must be .*, not an array of 1/);
  assertRefused(add({ type: "Static" }), "invalid_value", /one of dynamic, kinematic, static, not "Static"/);
  assertRefused(add({ shape: { type: "box", width: 1 } }), "invalid_value", "bodies[1].shape.height: is missing");
  assertRefused(add({ shape: { ...circle(1), width: 1 } }), "invalid_value", /shape.width: is not a known key/);
  assertRefused(add({ shape: circle(1), shapes: [] }), "invalid_value", /not both/);
  assertRefused(add({ key: 2 ** 53 }), "invalid_value", /key: must be a 64-bit bigint/);
  assertRefused(add({ name: "a\0b" }), "invalid_value", /zero character/);
  assertRefused(add({ group: 1.5 }), "invalid_value", /whole number/);
  assertRefused(add({ sensor: 1 }), "invalid_value", /true or false/);
  assertRefused(() => world.draw({ contact: false }), "invalid_value", "contact: is not a known key");
  assertRefused(() => world.apply({ do: "jump" }), "invalid_value", /^do: must be one of/);
  assertRefused(() => world.apply({ do: "set_enabled", body }), "invalid_value", "value: is missing");
  assertRefused(() => world.state(undefined), "invalid_value", "body: must be a handle, not undefined");
  assertRefused(() => world.addJoint({ b: body }), "invalid_value", /^type:/);
  assertRefused(() => new World({ tickRate: 0 }), "out_of_range", /tick_rate/);
  assert.equal(world.hash(), hash);
});

test("errors by the thousand leave the engine sound", () => {
  const world = new World();
  for (let n = 0; n < 20_000; ++n) assert.throws(() => world.add({ mass: -1 }), { code: "out_of_range" });
  assert.equal(world.state(world.add({ angle: 1 })).angle, 1);
});

test("what is removed or disposed is an error to use", () => {
  const world = new World();
  const body = world.add({});
  world.remove(body);
  world.add({});
  assert.equal(world.contains(body), false);
  assertRefused(() => world.setVelocity(body, [1, 0]), "stale_handle", /bod/);

  const checkpoint = new Checkpoint(world);
  world[Symbol.dispose]();
  world.dispose();
  for (const use of [() => world.step(), () => world.exact.events(), () => checkpoint.restore(world)]) {
    assertRefused(use, "stale_handle", "the world was disposed");
  }
  checkpoint.dispose();
  assertRefused(() => checkpoint.tick, "stale_handle", "the checkpoint was disposed");
});
