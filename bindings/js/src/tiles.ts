import { c } from "./engine.js";
import { mergedTilesForm, tileGridForm } from "./generated/forms.js";
import { askRecord, putRecord } from "./records.js";
import type * as t from "./types.js";
import { getFixed } from "./values.js";

/** Joins the rectangles of neighbouring tiles, and gives static bodies to add to a world. Their values are exact. */
export function mergeTiles(grid: t.TileGrid): Required<t.MergedTiles<t.Fixed>> {
  return askRecord(mergedTilesForm, (out) => c.fxs_merge_tiles(putRecord(tileGridForm, grid), out), getFixed);
}
