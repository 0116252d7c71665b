import { formatHash } from "fixstep";
import { serve } from "fixstep/node";
import { AirHockey, createWorld, gameVersion } from "./game.js";

const server = await serve({
  port: 8080,
  origins: process.env.SITE ? [process.env.SITE] : undefined,
  gameVersion,
  openOnDemand: true,
  createMatch() {
    const game = new AirHockey();
    return {
      world: createWorld(),
      game,
      options: { seats: [{}, {}], inputDelay: 1, maxPrediction: 15 },
      isOver: () => game.winner !== undefined,
    };
  },
  onNotice({ kind, player, text }, { id, host }) {
    console.log(id, kind, player ?? "", kind === "finished" ? formatHash(host.world.hash()) : "", text);
  },
});
console.log(`Listening on ${server.url}, with ${server.matches().length} matches resumed`);
