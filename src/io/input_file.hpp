#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace fixstep::detail {

/// A path as UTF-8, for messages and reports.
std::string path_text(const std::filesystem::path& path);

inline std::span<const uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

/// Throws Error, naming the file, if it cannot be opened.
std::unique_ptr<std::istream> open_input(const std::filesystem::path& path);

/// All of a file. Throws Error past limits::file_bytes.
std::string read_file(const std::filesystem::path& path);

/// Drops a byte-order mark, and converts the text if the mark says UTF-16.
std::string to_utf8(std::string bytes, const std::string& source);

/// The lines of a text of any length, less the blank ones and the comments.
class LineReader {
 public:
  struct Place {
    uint64_t offset = 0;
    uint64_t line = 0;  ///< The lines before it.
  };

  LineReader(std::istream& in, std::string source);

  bool next(std::string& line);
  /// Whether the last line that `next` gave ended in a line break.
  [[nodiscard]] bool terminated() const { return terminated_; }
  [[nodiscard]] Place place() const { return {buffer_offset_ + used_, line_}; }
  void seek(Place place);

 private:
  bool fill();
  bool next_raw(std::string& line);

  std::istream* in_;  ///< Null once the whole text is in the buffer.
  std::string source_;
  std::string buffer_;
  uint64_t buffer_offset_ = 0;
  size_t used_ = 0;
  uint64_t line_ = 0;
  bool terminated_ = false;
};

}  // namespace fixstep::detail
