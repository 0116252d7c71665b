import type { DemoName } from "./protocol";
import { chapayevSkin } from "./skins/chapayev";
import { characterSkin } from "./skins/character";
import { crowdSkin } from "./skins/crowd";
import { poolSkin } from "./skins/pool";
import type { Skin } from "./skins/skin";
import { stackSkin } from "./skins/stack";

/** The page's side of a demo. Its level and rules are in games/. */
export interface Demo {
  title: string;
  hint: string;
  skin: Skin;
  /** The speed of a flick at full power. */
  strongestFlick?: number;
}

export const demos: Record<DemoName, Demo> = {
  pool: { title: "Pool", hint: "Pull back from the cue ball and let go.", skin: poolSkin, strongestFlick: 8 },
  chapayev: {
    title: "Chapayev",
    hint: "Pull back from a checker and let go. Knock the other side off the board.",
    skin: chapayevSkin,
    strongestFlick: 15,
  },
  crowd: { title: "Crowd", hint: "Drag a flag, and its squad follows.", skin: crowdSkin },
  stack: { title: "Stack", hint: "Pull back from the cannonball and let go.", skin: stackSkin, strongestFlick: 30 },
  character: {
    title: "Character",
    hint: "Left and right walk, up jumps, down drops through a ledge.",
    skin: characterSkin,
  },
};

export const isDemoName = (name: string): name is DemoName => Object.hasOwn(demos, name);
