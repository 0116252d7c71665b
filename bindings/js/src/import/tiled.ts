import { layouts } from "../generated/abi.js";
import type { Scalar } from "../types.js";
import { refuseKey, toBool, toList, toObject } from "../values.js";
import { type FileReader, Importer, toNonZero } from "./importer.js";

export interface TiledOptions {
  /** Lengths in the map are divided by this. Default: 1. */
  pixelsPerUnit?: Scalar;
  /** Keeps the map's y axis. Otherwise y is negated. */
  yDown?: boolean;
  /** Layers or groups in which every tile is solid. */
  solidLayers?: readonly string[];
  /** Layers or groups to leave out. */
  skippedLayers?: readonly string[];
  /** If given, only properties whose names start with it set keys. */
  propertyPrefix?: string;
  /** The path of the file with the classes' default values. */
  project?: string;
}

export interface ImportedScene {
  /** JSON, for a `ScenePlayer` or a file. It has been checked. */
  text: string;
  /** What was left out, and why. Show them to the level's author. */
  notes: string[];
}

/** Reads a .tmx or .tmj map. `read` is asked for the map, and once for each tileset and template that it refers to. */
export async function importTiled(path: string, read: FileReader, options: TiledOptions = {}): Promise<ImportedScene> {
  const {
    pixelsPerUnit = 1,
    yDown = false,
    solidLayers = [],
    skippedLayers = [],
    propertyPrefix = "",
    project = "",
    ...others
  } = toObject(options, "options") as TiledOptions;
  Object.keys(others).forEach(refuseKey);
  const scale = toNonZero(pixelsPerUnit, "pixelsPerUnit");

  const importer = await Importer.start();
  const putNames = (names: readonly string[], field: string) =>
    importer.putStructs(
      layouts.layerName.sizeof,
      toList(names, field).map((name) => ({ [layouts.layerName.name]: importer.putText(name, field) })),
    );
  const layout = layouts.tiledOptions;
  const given = importer.putStructs(layout.sizeof, [
    {
      [layout.size]: layout.sizeof,
      [layout.solidLayers]: putNames(solidLayers, "solidLayers"),
      [layout.solidLayerCount]: solidLayers.length,
      [layout.skippedLayers]: putNames(skippedLayers, "skippedLayers"),
      [layout.skippedLayerCount]: skippedLayers.length,
      [layout.propertyPrefix]: importer.putText(propertyPrefix, "propertyPrefix"),
      [layout.project]: importer.putText(project, "project"),
      [layout.yDown]: Number(toBool(yDown, "yDown")),
    },
  ]);
  importer.view.setBigInt64(given + layout.pixelsPerUnit, scale, true);

  const map = importer.putText(path, "path");
  const lent = importer.put(new Uint8Array(8));
  await importer.callWithFiles(path, read, (files, count) => {
    importer.view.setUint32(given + layout.files, files, true);
    importer.view.setUint32(given + layout.fileCount, count, true);
    return importer.c.fxs_import_tiled(map, given, lent, lent + 4);
  });
  const { view } = importer;
  const text = new TextDecoder().decode(
    new Uint8Array(view.buffer, view.getUint32(lent, true), view.getUint32(lent + 4, true)),
  );
  return { text, notes: importer.texts(importer.c.fxs_import_note) };
}
