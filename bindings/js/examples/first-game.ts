import { formatHash, init, World } from "fixstep";

await init();
const world = new World({ preset: "flick" });
const striker = world.add({ position: [0, -3], shape: { type: "circle", radius: 0.4 } });
world.add({ position: [0.1, 2], shape: { type: "circle", radius: 0.4 } });
world.setVelocity(striker, [0, 12]);
world.runUntilSettled();
console.log(world.tick, formatHash(world.hash()));
world.dispose();
