#include <algorithm>

#include "fixstep/limits.hpp"
#include "geometry/range_checks.hpp"
#include "io/files/input_file.hpp"
#include "io/import/import_files.hpp"
#include "io/import/surfaces/mesh_builder.hpp"
#include "io/import/surfaces/png.hpp"
#include "io/json/json_read.hpp"

namespace fixstep {
namespace {

std::string read_surface_file(const FileReader& reader, const std::string& path) {
  std::optional<std::string> bytes = detail::read_for_import(reader, path);
  if (!bytes) throw Error(ErrorCode::Io, path, "there is no such file");
  return std::move(*bytes);
}

/// Puts the file's name in front of an Error.
template <class Make>
auto made_from(const std::string& path, Make make) {
  try {
    return make();
  } catch (const Error& error) {
    throw Error(error.code(), path, error.what());
  }
}

}  // namespace

Mesh import_mesh(const std::filesystem::path& file, const MeshOptions& options) {
  if (options.scale <= 0) throw Error(ErrorCode::OutOfRange, "scale", "must be more than 0");
  const std::string path = detail::normal_path(detail::path_text(file));
  const bool is_obj = detail::has_extension(file, ".obj");
  if (!is_obj && !detail::has_extension(file, ".gltf") && !detail::has_extension(file, ".glb"))
    throw Error(ErrorCode::BadFile, path, "a mesh is read from .obj, .gltf or .glb");

  detail::MeshBuilder mesh{options};
  const auto read = is_obj ? detail::read_obj : detail::read_gltf;
  const std::vector<std::string> names = read(path, read_surface_file(options.read_file, path), options, mesh);
  if (!options.object.empty() && std::find(names.begin(), names.end(), options.object) == names.end()) {
    const std::vector<std::string_view> choices(names.begin(), names.end());
    throw Error(ErrorCode::InvalidValue, path,
                "has no object named " + detail::json::quote_short(options.object) +
                    detail::json::suggestion(options.object, choices));
  }
  return made_from(path, [&] { return std::move(mesh).finish(); });
}

Heightmap import_heightmap(const std::filesystem::path& file, const HeightmapOptions& options) {
  detail::require_range("cell", options.cell, limits::min_size, limits::max_size);
  detail::require_within("low", options.low, limits::max_size);
  detail::require_within("high", options.high, limits::max_size);
  if (options.high == options.low)
    throw Error(ErrorCode::InvalidValue, "high", "give the height of white, other than that of black");
  const std::string path = detail::normal_path(detail::path_text(file));
  const std::string bytes = read_surface_file(options.read_file, path);
  return made_from(path, [&] {
    const detail::GreyImage image = detail::read_grey_png(bytes);
    // In two parts, since the range times a sample passes 64 bits. 65,535 is odd, so there are no ties.
    const int64_t range = (options.high - options.low).raw();
    const int64_t step = range / UINT16_MAX;
    const int64_t rest = range % UINT16_MAX;
    const int64_t half = (range < 0 ? -UINT16_MAX : UINT16_MAX) / 2;
    const size_t rows = image.samples.size() / image.width;
    std::vector<Fixed> heights;
    heights.reserve(image.samples.size());
    for (size_t row = 0; row < rows; ++row) {
      const size_t first = (options.y_down ? row : rows - 1 - row) * image.width;
      for (const uint16_t sample : std::span{image.samples}.subspan(first, image.width))
        heights.push_back(options.low + Fixed::from_raw(step * sample + (rest * sample + half) / UINT16_MAX));
    }
    return Heightmap{options.cell, image.width, std::move(heights)};
  });
}

}  // namespace fixstep
