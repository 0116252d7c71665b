// Plays a game of seeded flicks, with a rollback in each turn, and writes its replay to the file that is named.
import { writeFileSync } from "node:fs";
import { type Body, Checkpoint, fixed, formatHash, init, Random, Recorder, World } from "fixstep";

await init();
const world = new World({ preset: "flick", bounds: { min: [-6, -6], max: [6, 6], mode: "eject" } });
const pieces = world.addAll(
  Array.from({ length: 16 }, (_, n) => ({
    name: `piece ${n}`,
    position: { x: (n % 4) - 1.5, y: Math.floor(n / 4) - 1.5 },
    shape: n % 3 === 0 ? { type: "box", width: 0.6, height: 0.6 } : { type: "circle", radius: 0.4 },
  })),
);
world.addJoint({ type: "rope", a: pieces[0], b: pieces[1], length: 1.5 });

const random = new Random(7);
const recorder = new Recorder(world, { holdUntilConfirmed: true });
const checkpoint = new Checkpoint();
let hits = 0;

function flick(piece: Body): void {
  const angle = random.nextFixed(0, fixed.mul(2, fixed.pi));
  world.setVelocity(piece, fixed.rotate([6, 0], angle));
  for (let tick = 0; tick < 40; ++tick) {
    world.step();
    for (const event of world.events()) {
      if (event.type === "contact_begin" && event.closingSpeed > 1) ++hits;
    }
  }
}

for (let turn = 0; turn < 6; ++turn) {
  checkpoint.save(world);
  flick(pieces[turn]); // A wrong guess at the other player's move.
  checkpoint.restore(world);
  flick(pieces[15 - turn]);
  recorder.confirm(world.tick);
}
writeFileSync(process.argv[2], recorder.finish());

const transforms = new Float32Array(3 * pieces.length);
world.transforms(pieces, transforms); // x, y, angle, x, y, angle...
console.log(JSON.stringify({ ticks: world.tick, hash: formatHash(world.hash()), hits, x: transforms[0] }));
