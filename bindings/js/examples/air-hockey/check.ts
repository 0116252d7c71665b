import { init, Random, SyncTest } from "fixstep";
import { AirHockey, createWorld, encodeAim } from "./game.js";

await init();
const game = new AirHockey();
const test = new SyncTest(createWorld(), game);
const random = new Random(1);
const anywhere = () => ({ bytes: encodeAim(random.nextInt(-9, 9) / 10, random.nextInt(-5, 5) / 10) });

for (let move = 0; move < 300; ++move) {
  const inputs = [anywhere(), anywhere()];
  for (let tick = 0; tick < 12; ++tick) {
    const desync = test.step(inputs);
    if (desync) throw new Error(desync.text);
  }
}
console.log(`In step after a minute of play, at ${game.state.goals.join(" : ")}`);
