#include "fixstep/import.hpp"

#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/import_surface.hpp"
#include "cli/report.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/decimal.hpp"
#include "geometry/range_checks.hpp"
#include "io/files/input_file.hpp"
#include "io/import/import_files.hpp"

namespace fixstep::cli {
namespace {

struct ImportOptions {
  std::string file;
  std::string output;
  bool json = false;
  bool y_down = false;

  std::string pixels_per_unit;
  std::string project;
  TiledOptions tiled;

  std::string name;
  std::string into;
  std::string scale;
  MeshOptions mesh;
  std::string cell;
  std::string low;
  std::string high;

  void declare(Arguments& arguments) {
    arguments.text("file", "FILE", file,
                   "A map from Tiled (.tmx, .tmj), a mesh (.obj, .gltf, .glb) or a heightmap (.png)");
    arguments.text("-o,--output", "SCENE", output, "The scene to write; without it, the scene is printed");
    arguments.flag("--json", json, "Print the result as JSON; needs --output");
    arguments.flag("--y-down", y_down, "Map, heightmap: y grows down the picture, as in Godot; by default it grows up");
    arguments.text("--pixels-per-unit", "N", pixels_per_unit, "Map: divide its lengths by this; 1 by default");
    arguments.each_text("--solid", "LAYER", tiled.solid_layers, "Map: make every tile of this layer or group solid");
    arguments.each_text("--skip", "LAYER", tiled.skipped_layers, "Map: leave this layer or group out");
    arguments.text("--property-prefix", "TEXT", tiled.property_prefix,
                   "Map: only properties that start with this set keys");
    arguments.text("--project", "FILE", project,
                   "Map: has the classes' defaults; by default the nearest .tiled-project");
    arguments.text("--into", "SCENE", into, "Mesh, heightmap: start from this scene, and add to its surfaces");
    arguments.text("--name", "NAME", name, "Mesh, heightmap: its name in the scene; by default the file's");
    arguments.text("--scale", "N", scale, "Mesh: multiply its lengths by this; 1 by default");
    arguments.flag("--z-up", mesh.z_up, "Mesh: keep the file's axes; by default its y becomes the vertical");
    arguments.text("--object", "NAME", mesh.object, "Mesh: read only this object, group or node");
    arguments.text("--cell", "N", cell, "Heightmap: the distance between pixels; 1 by default");
    arguments.text("--low", "N", low, "Heightmap: the height of black; 0 by default");
    arguments.text("--high", "N", high, "Heightmap: the height of white; it must be given");
  }
};

enum class ImportKind : uint8_t { Map, Mesh, Heightmap };

ImportKind import_kind(const std::string& file) {
  for (const char* extension : {".obj", ".gltf", ".glb"}) {
    if (detail::has_extension(file, extension)) return ImportKind::Mesh;
  }
  return detail::has_extension(file, ".png") ? ImportKind::Heightmap : ImportKind::Map;
}

void refuse_idle_options(const ImportOptions& options, ImportKind kind) {
  const auto only_for = [](bool applies, const char* kinds, std::initializer_list<std::pair<const char*, bool>> given) {
    for (const auto& [option, is_given] : given) {
      if (is_given && !applies) throw Error(ErrorCode::InvalidValue, option, std::string("is only for ") + kinds);
    }
  };
  const TiledOptions& tiled = options.tiled;
  only_for(kind == ImportKind::Map, "a map",
           {{"--pixels-per-unit", !options.pixels_per_unit.empty()},
            {"--solid", !tiled.solid_layers.empty()},
            {"--skip", !tiled.skipped_layers.empty()},
            {"--property-prefix", !tiled.property_prefix.empty()},
            {"--project", !options.project.empty()}});
  only_for(
      kind == ImportKind::Mesh, "a mesh",
      {{"--scale", !options.scale.empty()}, {"--z-up", options.mesh.z_up}, {"--object", !options.mesh.object.empty()}});
  only_for(kind == ImportKind::Heightmap, "a heightmap",
           {{"--cell", !options.cell.empty()}, {"--low", !options.low.empty()}, {"--high", !options.high.empty()}});
  only_for(kind != ImportKind::Map, "a mesh or a heightmap",
           {{"--into", !options.into.empty()}, {"--name", !options.name.empty()}});
  only_for(kind != ImportKind::Mesh, "a map or a heightmap", {{"--y-down", options.y_down}});
}

Fixed number_option(const char* option, const std::string& text, Fixed otherwise) {
  return text.empty() ? otherwise : detail::within_field([&] { return option; }, [&] { return parse_fixed(text); });
}

/// These two add their part of the report.
ImportedScene import_map(const ImportOptions& options, Writer& out) {
  TiledOptions tiled = options.tiled;
  tiled.y_down = options.y_down;
  tiled.project = options.project;
  tiled.pixels_per_unit = number_option("--pixels-per-unit", options.pixels_per_unit, 1);
  ImportedScene scene = import_tiled(options.file, tiled);
  out.member("bodies", scene.bodies).member("shapes", scene.shapes);
  return scene;
}

ImportedScene import_surface(const ImportOptions& options, ImportKind kind, Writer& out) {
  ImportedScene scene;
  const FileReader noting = [&](const std::string& path) {
    return detail::read_for_import({}, scene.files.emplace_back(path));
  };
  const Geometry3D surface =
      kind == ImportKind::Mesh
          ? Geometry3D{import_mesh(options.file, {number_option("--scale", options.scale, 1), options.mesh.z_up,
                                                  options.mesh.object, noting})}
          : import_heightmap(options.file,
                             {number_option("--cell", options.cell, 1), number_option("--low", options.low, 0),
                              number_option("--high", options.high, 0), options.y_down, noting});
  std::string name = options.name.empty() ? options.mesh.object : options.name;
  if (name.empty()) name = detail::path_text(std::filesystem::path{options.file}.stem());
  scene.text = options.into.empty() ? scene_of_surface(name, surface) : scene_with_surface(options.into, name, surface);
  write_surface_size(out.member("name", name), surface);
  return scene;
}

int import_file(const ImportOptions& options) {
  if (options.json && options.output.empty()) throw Error(ErrorCode::InvalidValue, "--json", "needs --output");
  if (!options.into.empty() && options.output.empty())
    throw Error(ErrorCode::InvalidValue, "--into", "needs --output, which may be the same scene");
  const ImportKind kind = import_kind(options.file);
  refuse_idle_options(options, kind);
  if (kind == ImportKind::Heightmap && options.high.empty())
    throw Error(ErrorCode::InvalidValue, "--high", "give the height of white, which a picture does not say");
  Writer out;
  out.open('{').member("file", options.output);
  const ImportedScene scene = kind == ImportKind::Map ? import_map(options, out) : import_surface(options, kind, out);
  for (const std::string& note : scene.notes) log_warning(note);
  if (options.output.empty()) {
    // Names are the only text that an import adds, and the JSON writer has escaped their control characters.
    print(scene.text);
    return exit_ok;
  }

  for (const std::string& input : scene.files) require_distinct({{"an input", input}, {"--output", options.output}});
  detail::OutputFile file{options.output, detail::OutputFile::Kind::Whole};
  file.write(scene.text);
  file.commit();

  out.key("read").open('[');
  for (const std::string& input : scene.files) out.value(input);
  print_report(out.close(']').close('}').take(), options.json);
  return exit_ok;
}

const Subcommand import_command{"import", "Make a scene from a Tiled map, a mesh or a heightmap", import_file};

}  // namespace
}  // namespace fixstep::cli
