#include <array>

#include "fixstep/import.hpp"
#include "fixstep/scene.hpp"
#include "fuzz/fuzz.hpp"
#include "io/files/input_file.hpp"

// An input is several files, with a form feed between them: the map, and then those of `tiled_names`.
namespace fixstep::fuzz {
namespace {

constexpr std::array<std::string_view, 4> tiled_names{"level.tmx", "tiles.tsx", "crate.tj", "game.tiled-project"};

std::optional<std::string> tiled_file(std::string_view input, std::string_view wanted) {
  for (const std::string_view name : tiled_names) {
    const size_t end = input.find('\f');
    if (name == wanted) return std::string(input.substr(0, end));
    if (end == std::string_view::npos) break;
    input.remove_prefix(end + 1);
  }
  return {};
}

constexpr const char* json_map = R"({"type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16,
  "infinite": true, "properties": [{"name": "gravity", "type": "class", "value": {"y": -9}}],
  "tilesets": [{"firstgid": 1, "source": "tiles.tsx"},
    {"firstgid": 8, "objectalignment": "center", "fillmode": "preserve-aspect-fit", "tilerendersize": "grid",
     "tileoffset": {"x": 1, "y": 2}, "tiles": [{"id": 1, "type": "Body", "image": "a", "imagewidth": 20, "imageheight": 9,
       "objectgroup": {"objects": [{"width": 9, "height": 4, "rotation": 30, "capsule": true}]}}]}],
  "layers": [{"type": "group", "offsetx": 3, "parallaxx": 1, "layers": [
    {"type": "tilelayer", "name": "Collision", "chunks": [{"x": -2, "y": 0, "width": 2, "height": 2, "data": [1, 6, 536870921, 4]}]},
    {"type": "objectgroup", "objects": [{"id": 1, "gid": 9, "width": 30, "height": 30}, {"id": 2, "template": "crate.tj"},
      {"id": 3, "width": 5, "height": 8, "ellipse": true, "properties": [{"name": "zone", "value": "{\"acceleration\": [1, 2]}"}]},
      {"id": 4, "polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 1}, {"x": 2, "y": 2}, {"x": 1, "y": 9}],
       "properties": [{"name": "p", "type": "class", "propertytype": "Body", "value": {"one_way": true}},
                      {"name": "velocity", "type": "list", "value": [{"value": 1}, {"value": 2}]}]}]}]}]})";
constexpr const char* json_project =
    R"({"propertyTypes": [{"name": "Body", "type": "class", "members": [{"name": "friction", "value": 1}]}]})";

}  // namespace

void fuzz_tiled(const Bytes& input) {
  const std::string text = text_of(input);
  TiledOptions options{.pixels_per_unit = input.size() % 3 == 0 ? 10 : 1, .y_down = input.size() % 2 == 0};
  options.read_file = [&](const std::string& path) { return tiled_file(text, path); };
  if (tiled_file(text, tiled_names.back())) options.project = tiled_names.back();
  ImportedScene scene;
  if (!accepts([&] { scene = import_tiled(tiled_names.front(), options); })) return;
  World world = make_world(parse_scene(scene.text));
  require(world.body_count() == scene.bodies, "an imported scene loads whole");
  exercise(world);
}

Bytes mutate_tiled(const Bytes& input, Random& random) {
  static constexpr auto numbers =
      std::to_array<std::string_view>({"0", "1", "-1", "0.0004", "0.5", "3", "45", "90", "1e5", "1e7", "2147483647",
                                       "-2147483647", "3758096387", "1e-9"});
  std::string text = text_of(input);
  if (text.empty()) return {};
  // A number changes, or else what lies between two quotes takes the place of another such text.
  const bool number = !one_in(random, 3);
  const auto span_at = [&](size_t from) {
    const size_t first = number ? text.find_first_of("0123456789", from) : text.find('"', from) + 1;
    const size_t last = number ? text.find_first_not_of("0123456789.", first) : text.find('"', first);
    return last == std::string::npos ? std::pair<size_t, size_t>{} : std::pair{first, last - first};
  };
  const auto [at, size] = span_at(pick(random, text.size()));
  const auto [other_at, other_size] = span_at(pick(random, text.size()));
  text.replace(at, size,
               number ? std::string(numbers[pick(random, numbers.size())]) : text.substr(other_at, other_size));
  return bytes_of(text);
}

std::vector<Bytes> tiled_seeds() {
  const auto sample = [](size_t file) {
    return detail::read_file(std::filesystem::path{"examples/tiled"} / tiled_names[file]);
  };
  const std::string others = '\f' + sample(1) + '\f' + sample(2);
  return {bytes_of(sample(0) + others), bytes_of(json_map + others + '\f' + json_project)};
}

}  // namespace fixstep::fuzz
