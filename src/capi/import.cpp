#include "fixstep/import.hpp"

#include <map>

#include "capi/field_readers.hpp"
#include "capi/shared_values.hpp"
#include "io/files/input_file.hpp"
#include "io/import/import_files.hpp"

namespace fixstep::detail::capi {
namespace {

struct LastImport {
  ImportedScene scene;
  std::vector<std::string> missing_files;
};

LastImport& last_import() {
  thread_local LastImport last;
  return last;
}

const char* text_at(const std::vector<std::string>& texts, uint32_t number) {
  return number < texts.size() ? texts[number].c_str() : nullptr;
}

/// Empty for no files, so that the disk is read.
FileReader reader_of(const fxs_given_file* files, uint32_t count) {
  std::map<std::string, std::string_view> given;
  for (const fxs_given_file& file : items(files, count, "files")) {
    const std::string path = normal_path(&required(file.path, "files.path"));
    require_file_size(file.byte_count, path);
    given[path] = text_in(file.bytes, static_cast<size_t>(file.byte_count));
  }
  if (given.empty()) return {};
  return [given = std::move(given)](const std::string& path) -> std::optional<std::string> {
    if (const auto found = given.find(path); found != given.end()) return std::string(found->second);
    last_import().missing_files.push_back(path);
    return {};
  };
}

std::vector<std::string> layer_names(const fxs_layer_name* first, uint32_t count, const char* field) {
  std::vector<std::string> names;
  for (const fxs_layer_name& layer : items(first, count, field)) names.emplace_back(&required(layer.name, field));
  return names;
}

TiledOptions read_tiled_options(const fxs_tiled_options* input) {
  if (input == nullptr) return {};
  const fxs_tiled_options c = read_input(input, "options");
  require_zeros("reserved", c.reserved);
  return {.pixels_per_unit = c.pixels_per_unit == 0 ? 1 : from_c(c.pixels_per_unit),
          .y_down = c.y_down != 0,
          .solid_layers = layer_names(c.solid_layers, c.solid_layer_count, "solid_layers"),
          .skipped_layers = layer_names(c.skipped_layers, c.skipped_layer_count, "skipped_layers"),
          .property_prefix = text_or_empty(c.property_prefix),
          .project = path_of_text(text_or_empty(c.project)),
          .read_file = reader_of(c.files, c.file_count)};
}

MeshOptions read_mesh_options(const fxs_mesh_options* input) {
  if (input == nullptr) return {};
  const fxs_mesh_options c = read_input(input, "options");
  require_zeros("reserved", c.reserved);
  return {.scale = c.scale == 0 ? 1 : from_c(c.scale),
          .z_up = c.z_up != 0,
          .object = text_or_empty(c.object),
          .read_file = reader_of(c.files, c.file_count)};
}

HeightmapOptions read_heightmap_options(const fxs_heightmap_options* input) {
  const fxs_heightmap_options c = read_input(input, "options");
  require_zeros("reserved", c.reserved);
  return {.cell = c.cell == 0 ? 1 : from_c(c.cell),
          .low = from_c(c.low),
          .high = from_c(c.high),
          .y_down = c.y_down != 0,
          .read_file = reader_of(c.files, c.file_count)};
}

/// `import_from` takes the path.
template <class Import>
fxs_status run_import(const char* path, Import import_from) {
  return guarded([&] {
    // The arguments may be loans from the last call, so those end only after this one.
    const LastImport earlier = std::exchange(last_import(), {});
    import_from(path_of_text(&required(path, "path")));
  });
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_import_tiled(const char* path, const fxs_tiled_options* options, const void** bytes, size_t* size) {
  return run_import(path, [&](const std::filesystem::path& file) {
    const ByteOutput output{bytes, size};
    last_import().scene = import_tiled(file, read_tiled_options(options));
    output.lend(last_import().scene.text);
  });
}

fxs_status fxs_import_mesh(const char* path, const fxs_mesh_options* options, fxs_mesh* out) {
  return run_import(path, [&](const std::filesystem::path& file) {
    fxs_mesh& result = required(out, "out");
    result = issue_shared(import_mesh(file, read_mesh_options(options)));
  });
}

fxs_status fxs_import_heightmap(const char* path, const fxs_heightmap_options* options, fxs_heightmap* out) {
  return run_import(path, [&](const std::filesystem::path& file) {
    fxs_heightmap& result = required(out, "out");
    result = issue_shared(import_heightmap(file, read_heightmap_options(options)));
  });
}

const char* fxs_import_note(uint32_t number) { return text_at(last_import().scene.notes, number); }

const char* fxs_import_missing_file(uint32_t number) { return text_at(last_import().missing_files, number); }
