#include "io/import/tiled/map_files.hpp"

#include "io/files/input_file.hpp"
#include "io/import/import_files.hpp"

namespace fixstep::detail::tiled {
namespace {

constexpr int deepest_group = 64;

/// A map does not name its project, so look in its folder and then in those above.
std::string nearest_project(const std::string& map) {
  namespace fs = std::filesystem;
  std::error_code failed;
  for (fs::path folder = fs::absolute(path_of_text(map), failed).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    std::string found;
    for (fs::directory_iterator each{folder, failed}; each != fs::directory_iterator{}; each.increment(failed)) {
      if (each->path().extension() != ".tiled-project") continue;
      if (!found.empty()) {
        throw Error(ErrorCode::InvalidValue, path_text(folder),
                    "has several .tiled-project files: say which is the map's project");
      }
      found = path_text(each->path());
    }
    if (!found.empty()) return found;
  }
  return {};
}

}  // namespace

MapFiles::MapFiles(const std::string& map, const TiledOptions& options) : reader_(options.read_file) {
  const File* own = open(normal_path(map));
  if (own == nullptr) throw Error(ErrorCode::Io, map, "there is no such file");
  map_ = own->root_of("map");
  if (const std::string_view orientation = map_.text("orientation"); orientation != "orthogonal") {
    map_.fail("the orientation is " + json::quote_short(orientation) + ", and only orthogonal maps can be imported",
              ErrorCode::InvalidValue);
  }
  while (!unsearched_.empty()) {
    const File* next = unsearched_.back();
    unsearched_.pop_back();
    gather(next->root(), 0);
  }
  const std::string project = options.project.empty() && !reader_ ? nearest_project(map) : path_text(options.project);
  if (!project.empty()) project_ = open(normal_path(project));
  if (first_missing_) throw Error(*first_missing_);
  if (!project.empty() && project_ == nullptr) throw Error(ErrorCode::Io, project, "there is no such file");
}

const File& MapFiles::referred(const Node& node, const char* key) const {
  return *files_.at(referred_path(node.file().path(), std::string(node.text(key))));
}

const File* MapFiles::open(const std::string& path) {
  const auto [place, is_new] = files_.try_emplace(path);
  if (std::optional<std::string> bytes = is_new ? read_for_import(reader_, path) : std::nullopt) {
    require_file_size(bytes_ += bytes->size(), "the map with the files that it refers to");
    place->second = std::make_unique<File>(path, std::move(*bytes));
    paths_.push_back(path);
    unsearched_.push_back(place->second.get());
  }
  return place->second.get();
}

void MapFiles::follow(const Node& node, const char* key) {
  if (node.text(key).empty()) return;
  const std::string path = referred_path(node.file().path(), std::string(node.text(key)));
  if (open(path) != nullptr || first_missing_) return;
  try {
    node.fail("there is no file " + json::quote(path), ErrorCode::Io);
  } catch (const Error& error) {
    first_missing_ = error;
  }
}

void MapFiles::gather(const Node& node, int depth) {
  if (depth > deepest_group)
    node.fail("groups are nested more than " + std::to_string(deepest_group) + " deep", ErrorCode::LimitExceeded);
  std::vector<Node> tilesets = node.children("tileset", "tilesets");
  if (const std::optional<Node> only = node.child("tileset"); only && !node.is_xml()) tilesets.push_back(*only);
  for (const Node& tileset : tilesets) {
    follow(tileset, "source");
    gather(tileset, depth + 1);
  }
  for (const Node& tile : node.children("tile", "tiles")) {
    if (const std::optional<Node> shapes = tile.child("objectgroup")) gather(*shapes, depth + 1);
  }
  for (const Node& object : node.children("object", "objects")) follow(object, "template");
  for (const Node& layer : node.children(nullptr, "layers")) {
    if (layer.kind() == "group" || layer.kind() == "objectgroup") gather(layer, depth + 1);
  }
}

}  // namespace fixstep::detail::tiled
