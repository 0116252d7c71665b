#include "io/import/import_files.hpp"

#include <algorithm>

#include "fixstep/error.hpp"
#include "geometry/range_checks.hpp"
#include "io/files/input_file.hpp"

namespace fixstep::detail {
namespace {

std::string generic_text(const std::filesystem::path& path) {
  const std::u8string text = path.lexically_normal().generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace

std::filesystem::path path_of_text(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string normal_path(const std::string& path) { return generic_text(path_of_text(path)); }

std::string referred_path(const std::string& from, std::string reference) {
  if (!is_utf8(reference) || reference.find('\0') != std::string::npos)
    throw Error(ErrorCode::BadFile, from, "refers to a file whose name is not UTF-8 text");
  std::replace(reference.begin(), reference.end(), '\\', '/');
  return generic_text(path_of_text(from).parent_path() / path_of_text(reference));
}

std::optional<std::string> read_for_import(const FileReader& reader, const std::string& path) {
  if (reader) {
    std::optional<std::string> bytes = reader(path);
    if (bytes) require_file_size(bytes->size(), path);
    return bytes;
  }
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path_of_text(path), ignored);
  if (status.type() == std::filesystem::file_type::not_found) return {};
  // A map could name a pipe or a terminal, and reading that would wait for ever.
  if (std::filesystem::is_other(status)) throw Error(ErrorCode::Io, path, "is not a regular file");
  return read_file(path_of_text(path));
}

}  // namespace fixstep::detail
