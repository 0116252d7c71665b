#include "fixstep/import.hpp"

#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/report.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/decimal.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep::cli {
namespace {

struct ImportOptions {
  std::string map;
  std::string output;
  std::string pixels_per_unit = "1";
  std::string project;
  TiledOptions tiled;
  bool json = false;

  void declare(Arguments& arguments) {
    arguments.text("map", "MAP", map, "A map from Tiled: .tmx or .tmj");
    arguments.text("-o,--output", "SCENE", output, "The scene to write; without it, the scene is printed");
    arguments.text("--pixels-per-unit", "N", pixels_per_unit, "Divide the map's lengths by this; 1 by default");
    arguments.flag("--y-down", tiled.y_down, "Keep the map's y axis, as Godot does; by default y is negated");
    arguments.each_text("--solid", "LAYER", tiled.solid_layers, "Make every tile of this layer or group solid");
    arguments.each_text("--skip", "LAYER", tiled.skipped_layers, "Leave this layer or group out");
    arguments.text("--property-prefix", "TEXT", tiled.property_prefix, "Only properties that start with this set keys");
    arguments.text("--project", "FILE", project, "Has the classes' defaults; by default the nearest .tiled-project");
    arguments.flag("--json", json, "Print the result as JSON; needs --output");
  }
};

int import_map(const ImportOptions& options) {
  if (options.json && options.output.empty()) throw Error(ErrorCode::InvalidValue, "--json", "needs --output");
  TiledOptions tiled = options.tiled;
  tiled.project = options.project;
  tiled.pixels_per_unit =
      detail::within_field([] { return "--pixels-per-unit"; }, [&] { return parse_fixed(options.pixels_per_unit); });
  const ImportedScene scene = import_tiled(options.map, tiled);
  for (const std::string& note : scene.notes) log_warning(note);
  if (options.output.empty()) {
    // Names are the only text in a scene, and the JSON writer has escaped their control characters.
    print(scene.text);
    return exit_ok;
  }

  for (const std::string& input : scene.files) require_distinct({{"an input", input}, {"--output", options.output}});
  detail::OutputFile file{options.output, detail::OutputFile::Kind::Whole};
  file.write(scene.text);
  file.commit();

  Writer out;
  out.open('{').member("file", options.output).member("bodies", scene.bodies).member("shapes", scene.shapes);
  out.key("read").open('[');
  for (const std::string& input : scene.files) out.value(input);
  print_report(out.close(']').close('}').take(), options.json);
  return exit_ok;
}

const Subcommand import_command{"import", "Make a scene from a Tiled map", import_map};

}  // namespace
}  // namespace fixstep::cli
