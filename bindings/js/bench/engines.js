// Each engine is driven as a game would drive it, through its JavaScript API.
import RAPIER from "@dimforge/rapier2d-deterministic-compat";
import { init, ScenePlayer } from "fixstep";

await init();
await RAPIER.init();

function startFixstep(model) {
  const scene = new ScenePlayer(model.text);
  const { world } = scene;
  const bodies = world.bodies();
  return {
    play(order) {
      const steered = order.bodies.map((place) => bodies[place]);
      if (steered.length > 0) world.setVelocities(steered, order.velocities);
      world.step();
    },
    motions: () => world.states(bodies),
    dispose: () => scene.dispose(),
  };
}

function colliderOf({ shape }) {
  if (shape.type === "circle") return RAPIER.ColliderDesc.ball(shape.radius);
  if (shape.type === "box") return RAPIER.ColliderDesc.cuboid(shape.width / 2, shape.height / 2);
  // Rapier's capsules stand along y.
  return RAPIER.ColliderDesc.capsule(shape.length / 2 - shape.radius, shape.radius).setRotation(Math.PI / 2);
}

function addToRapier(world, model, body) {
  const description = body.type === "static" ? RAPIER.RigidBodyDesc.fixed() : RAPIER.RigidBodyDesc.dynamic();
  description.setTranslation(...body.position).setRotation(body.angle);
  description.setLinvel(...body.velocity).setCanSleep(model.sleep);
  if (model.pushing) description.lockRotations();
  const added = world.createRigidBody(description);
  const collider = colliderOf(body).setMass(body.mass);
  collider.setRestitution(model.pushing ? 0 : body.restitution).setFriction(model.pushing ? 0 : body.friction);
  world.createCollider(collider, added);
  return added;
}

function startRapier(model) {
  const world = new RAPIER.World({ x: model.gravity[0], y: model.gravity[1] });
  const bodies = model.bodies.map((body) => addToRapier(world, model, body));
  return {
    play({ bodies: places, velocities }) {
      places.forEach((place, n) => bodies[place].setLinvel({ x: velocities[2 * n], y: velocities[2 * n + 1] }, true));
      world.step();
    },
    motions: () =>
      bodies.map((body) => ({
        position: body.translation(),
        angle: body.rotation(),
        velocity: body.linvel(),
        angularVelocity: body.angvel(),
      })),
    dispose: () => world.free(),
  };
}

export const engines = [
  { name: "Fixstep", start: startFixstep },
  { name: `Rapier ${RAPIER.version()}`, start: startRapier },
];
