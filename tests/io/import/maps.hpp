#pragma once

#include <gmock/gmock.h>

#include <map>

#include "fixstep/fixstep.hpp"
#include "fixstep/import.hpp"
#include "fixstep/scene.hpp"

// Small maps in memory. Cells are 16 by 16.
namespace fixstep::maps {

using Files = std::map<std::string, std::string>;

inline std::string map_of(const std::string& contents) {
  return R"(<map orientation="orthogonal" tilewidth="16" tileheight="16">)" + contents + "</map>";
}

inline std::string objects(const std::string& contents) { return "<objectgroup>" + contents + "</objectgroup>"; }

inline std::string properties(const std::vector<std::pair<std::string, std::string>>& values) {
  std::string text = "<properties>";
  for (const auto& [name, value] : values) text += "<property name='" + name + "' value='" + value + "'/>";
  return text + "</properties>";
}

inline std::string row(const std::string& name, int width, const std::string& cells, const std::string& more = "") {
  return "<layer name='" + name + "' width='" + std::to_string(width) + "' height='1'>" + more +
         "<data encoding='csv'>" + cells + "</data></layer>";
}

/// 1 is a whole box, 2 has no shape, and 3 is a disc near the top left.
inline std::string tileset(const std::string& more = "") {
  return R"(<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="8">
    <tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>
    <tile id="2"><objectgroup><object x="1" y="4" width="2" height="2"><ellipse/></object></objectgroup></tile>)" +
         more + "</tileset>";
}

inline ImportedScene imported(const std::string& map, TiledOptions options = {}, Files files = {}) {
  files["maps/a.tmx"] = map;
  options.read_file = [&](const std::string& path) {
    return files.contains(path) ? std::optional{files[path]} : std::nullopt;
  };
  return import_tiled("maps/a.tmx", options);
}

class Level {
 public:
  explicit Level(const std::string& map, const TiledOptions& options = {}, const Files& files = {})
      : scene(imported(map, options, files)), world(make_world(parse_scene(scene.text))) {}

  [[nodiscard]] bool has(const std::string& name) const { return static_cast<bool>(world.find_by_name(name)); }
  BodyDef operator[](const std::string& name) const { return world.definition(world.find_by_name(name)); }
  [[nodiscard]] std::vector<Shape> shapes(const std::string& name) const {
    const BodyDef body = (*this)[name];
    return body.shape ? std::vector{Shape{*body.shape}} : body.shapes.value_or(std::vector<Shape>{});
  }
  [[nodiscard]] std::string notes() const { return testing::PrintToString(scene.notes); }

  ImportedScene scene;
  World world;
};

inline void expect_refusal(const std::string& map, const std::string& text, const TiledOptions& options = {},
                           const Files& files = {}) {
  EXPECT_THAT([&] { imported(map, options, files); }, testing::ThrowsMessage<Error>(testing::HasSubstr(text)));
}

}  // namespace fixstep::maps
