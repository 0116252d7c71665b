// "fixstep/import": scenes, meshes and heightmaps from the files of other tools. It has a module of its own, so a game
// that does not import it does not download it.
export type { FileReader } from "./importer.js";
export { type HeightmapOptions, importHeightmap, importMesh, type MeshOptions } from "./surfaces.js";
export { type ImportedScene, importTiled, type TiledOptions } from "./tiled.js";
