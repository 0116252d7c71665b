#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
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

/// Throws Error past limits::file_bytes.
void require_file_size(uint64_t size, const std::string& source);

/// Throws Error, naming the file, if it cannot be opened.
std::unique_ptr<std::istream> open_input(const std::filesystem::path& path);

/// All of a file. Throws Error past limits::file_bytes.
std::string read_file(const std::filesystem::path& path);

/// Reads a text of any length line by line, and skips blank lines and // comments.
class LineReader {
 public:
  struct Place {
    uint64_t offset = 0;
    uint64_t line = 0;  ///< How many lines come before `offset`.
  };

  explicit LineReader(const std::filesystem::path& file);
  /// The stream must outlive the reader.
  LineReader(std::istream& in, std::string source);
  /// Reads a text in memory. A program that uses only this constructor does not link iostreams.
  LineReader(std::string text, std::string source);

  bool next(std::string& line);
  /// Whether the last line that `next` gave ended in a line break.
  [[nodiscard]] bool terminated() const { return terminated_; }
  [[nodiscard]] Place place() const { return {buffer_offset_ + used_, line_}; }
  void seek(Place place);

 private:
  void start(std::istream& in);
  bool fill();
  bool next_raw(std::string& line);

  /// Both are null once the whole text is in the buffer.
  std::function<bool(std::string& buffer)> append_block_;
  std::function<bool(uint64_t offset)> go_to_;
  std::shared_ptr<std::istream> file_;
  std::string source_;
  std::string buffer_;
  uint64_t buffer_offset_ = 0;
  size_t used_ = 0;
  uint64_t line_ = 0;
  bool terminated_ = false;
};

}  // namespace fixstep::detail
