import { scout, squads } from "../games/sight";
import { plain } from "./plain";
import type { Skin } from "./skin";

const visor = "#1c232b";
const props: Record<string, string> = {
  land: "#8fb573",
  tower: "#c9c2b4",
  stairs: "#c9c2b4",
  wall: "#c9c2b4",
  rock: "#98938c",
  tent: "#d9b877",
  turntable: "#b79cf2",
};

export const sightSkin: Skin = {
  ...plain,
  colorOf(name, part) {
    const squad = squads.find((each) => name.startsWith(each.name));
    if (squad) return part === 0 ? squad.color : part === 1 || name !== scout ? visor : "#ffffff";
    if (name.startsWith("tree")) return part === 0 ? "#6b4c33" : "#3f7a47";
    return props[name.split(" ")[0]];
  },
};
