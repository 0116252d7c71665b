#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fixstep/volumes.hpp"

// Makes scenes, meshes and heightmaps from the files of other tools. It is the library fixstep::import.
namespace fixstep {

/// Gives the bytes of a file, or nothing if there is none. Paths are UTF-8, have `/` between folders, and have no `.`
/// or `..` except at the start.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// docs/tiled.md describes these.
struct TiledOptions {
  Fixed pixels_per_unit = 1;                  ///< Lengths in the map are divided by this.
  bool y_down = false;                        ///< Keeps the map's y axis. Otherwise y is negated.
  std::vector<std::string> solid_layers{};    ///< Layers or groups in which every tile is solid.
  std::vector<std::string> skipped_layers{};  ///< Layers or groups to leave out.
  std::string property_prefix{};              ///< If given, only properties whose names start with it set keys.
  /// The file with the classes' default values. Left out: the nearest .tiled-project, unless there is a `read_file`.
  std::filesystem::path project{};
  FileReader read_file{};  ///< In place of the file system, for the map and all that it refers to.
};

struct ImportedScene {
  std::string text{};                ///< JSON, for `parse_scene` or for a file. It has been checked.
  std::vector<std::string> notes{};  ///< What was left out, and why. Show them to the level's author.
  std::vector<std::string> files{};  ///< Each file that was read.
  uint64_t bodies = 0;
  uint64_t shapes = 0;
};

/// Reads a .tmx or .tmj map. Throws Error, with the file and the line, for what a scene cannot hold.
ImportedScene import_tiled(const std::filesystem::path& map, const TiledOptions& options = {});

/// docs/meshes.md describes these two.
struct MeshOptions {
  Fixed scale = 1;         ///< Lengths in the file are multiplied by this.
  bool z_up = false;       ///< Keeps the file's axes. Otherwise its (x, y, z) becomes (x, -z, y).
  std::string object{};    ///< If given, only this object or group of an OBJ, or this glTF node with its children.
  FileReader read_file{};  ///< In place of the file system, for the model and its buffers.
};

struct HeightmapOptions {
  Fixed cell = 1;          ///< The distance between pixels.
  Fixed low{};             ///< The height of black.
  Fixed high{};            ///< The height of white. It must differ from `low`.
  bool y_down = false;     ///< The top row is at y = 0. Otherwise the bottom row is, as on a map seen from above.
  FileReader read_file{};  ///< In place of the file system.
};

/// Reads an .obj, .gltf or .glb file as one mesh, with the same bits on every platform. Throws Error with the place.
Mesh import_mesh(const std::filesystem::path& file, const MeshOptions& options = {});
/// Reads a grey PNG of 16 bits or fewer, likewise.
Heightmap import_heightmap(const std::filesystem::path& file, const HeightmapOptions& options);

}  // namespace fixstep
