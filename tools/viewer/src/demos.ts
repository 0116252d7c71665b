import type { DemoName, Key } from "./protocol";
import { chapayevSkin } from "./skins/chapayev";
import { characterSkin } from "./skins/character";
import { crowdSkin } from "./skins/crowd";
import { hockeySkin } from "./skins/hockey";
import { pinballSkin } from "./skins/pinball";
import { poolSkin } from "./skins/pool";
import { sightSkin } from "./skins/sight";
import type { Skin } from "./skins/skin";
import { stackSkin } from "./skins/stack";

/** The page's side of a demo. Its level and rules are in games/. */
export interface Demo {
  title: string;
  hint: string;
  skin: Skin;
  /** The keys that it takes, each with the label of the button that stands for it. */
  keys?: Partial<Record<Key, string>>;
  hasOpponent?: boolean;
  hasSpin?: boolean;
}

export const demos: Record<DemoName, Demo> = {
  pool: { title: "Pool", hint: "Drag back and let go to shoot.", skin: poolSkin, hasOpponent: true, hasSpin: true },
  pinball: {
    title: "Pinball",
    hint: "Hold ↓ and let go to launch. ← and → flip.",
    skin: pinballSkin,
    keys: { left: "Left flipper", down: "Plunger", right: "Right flipper" },
  },
  online: {
    title: "Online",
    hint: "Your mallet follows the pointer. Pink shows what a rollback corrected.",
    skin: hockeySkin,
  },
  chapayev: {
    title: "Chapayev",
    hint: "Pull back from a checker and let go. Knock the other side off the board.",
    skin: chapayevSkin,
    hasOpponent: true,
  },
  crowd: {
    title: "Crowd",
    hint: "Drag a flag, and its squad follows.",
    skin: crowdSkin,
    keys: { hold: "Hold the line" },
  },
  stack: { title: "Stack", hint: "Drag back and let go to fire.", skin: stackSkin },
  character: {
    title: "Character",
    hint: "← and → walk, ↑ jumps, ↓ drops through a ledge.",
    skin: characterSkin,
    keys: { left: "Walk left", right: "Walk right", down: "Drop through a ledge", up: "Jump" },
  },
  sight: {
    title: "Sight",
    hint: "Yellow lines join units that see each other. Tap the land to send the scout.",
    skin: sightSkin,
  },
};

export const isDemoName = (name: string): name is DemoName => Object.hasOwn(demos, name);
