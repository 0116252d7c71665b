#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/files/byte_source.hpp"

namespace fixstep::detail {

/// A path as UTF-8, for messages and reports.
std::string path_text(const std::filesystem::path& path);

/// In any letter case. `extension` is in lower case, and may have several dots.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

inline std::span<const uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

/// Throws Error past limits::file_bytes.
void require_file_size(uint64_t size, const std::string& source);

/// Throws Error, naming the file, if it cannot be opened.
std::unique_ptr<std::istream> open_input(const std::filesystem::path& path);

/// All of a file. Throws Error past limits::file_bytes.
std::string read_file(const std::filesystem::path& path);

/// The stream must outlive the result. Offsets count from where it stands. `source` names it in errors.
std::unique_ptr<ByteSource> bytes_of_stream(std::istream& in, const std::string& source);
std::unique_ptr<ByteSource> bytes_of_file(const std::filesystem::path& path);

/// Appends all that is left. Throws Error past limits::file_bytes.
void append_rest(ByteSource& bytes, std::string& out, const std::string& source);

}  // namespace fixstep::detail
