// "fixstep/import": scenes from the files of other tools. It has a module of its own, so it needs no `init`, and a game
// that does not import it does not download it.
export type { FileReader } from "./importer.js";
export { type ImportedScene, importTiled, type TiledOptions } from "./tiled.js";
