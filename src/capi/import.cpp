#include "fixstep/import.hpp"

#include <map>

#include "capi/field_readers.hpp"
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

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_import_tiled(const char* path, const fxs_tiled_options* options, const void** bytes, size_t* size) {
  return guarded([&] {
    // The arguments may be loans from the last call, so those end only after this one.
    const LastImport earlier = std::exchange(last_import(), {});
    const ByteOutput output{bytes, size};
    last_import().scene = import_tiled(detail::path_of_text(&required(path, "path")), read_tiled_options(options));
    output.lend(last_import().scene.text);
  });
}

const char* fxs_import_note(uint32_t number) { return text_at(last_import().scene.notes, number); }

const char* fxs_import_missing_file(uint32_t number) { return text_at(last_import().missing_files, number); }
