import { connect, formatHash, init, Interpolator, World } from "fixstep";
import type { FixstepError, LockstepClient, PlayerInput } from "fixstep";
import { canvas, draw, tablePoint } from "./draw.js";
import { AirHockey, encodeAim, gameVersion } from "./game.js";

const colors = ["Red", "Blue"];
const show = (id: string, text: string) => (document.getElementById(id)!.textContent = text);

function statusOf({ session, reconnecting }: LockstepClient): string {
  if (reconnecting) return "Reconnecting";
  if (session.status !== "playing") return "Waiting for the other player";
  return `You are ${colors[session.player!]}. Ping: ${Math.round(session.link.pingMs)} ms`;
}

async function play(): Promise<string> {
  await init();
  const world = new World(); // The server's state replaces it.
  const game = new AirHockey();
  const interpolator = new Interpolator(world);
  interpolator.setSmoothing(0.05, 0.4);

  let held: PlayerInput = {};
  canvas.onpointermove = (event) => (held = { bytes: encodeAim(...tablePoint(event)) });

  const url = location.protocol === "https:" ? "/play" : "ws://127.0.0.1:8080";
  const token = sessionStorage.getItem("token") ?? undefined;
  const client = await connect(url, world, game, { gameVersion, token, input: () => held });
  sessionStorage.setItem("token", client.session.token);

  function frame(): void {
    const fraction = client.update();
    draw((name) => interpolator.pose(world.findByName(name)!, fraction));
    show("score", game.state.goals.join(" : "));
    if (client.active) show("status", statusOf(client));
    requestAnimationFrame(frame);
  }
  frame();

  await client.finished;
  interpolator.setSmoothing(0);
  console.log("Final hash:", formatHash(world.hash()));
  return `${colors[game.winner!]} wins`;
}

try {
  show("status", `${await play()}. Reload to play again.`);
  sessionStorage.removeItem("token");
} catch (error) {
  show("status", `${(error as Error).message}. Reload to try again.`);
  // After a network failure the seat may still be there.
  if ((error as FixstepError).code !== "io") sessionStorage.removeItem("token");
}
