#pragma once

#include <filesystem>
#include <iosfwd>

#include "io/files/zstd_stream.hpp"

namespace fixstep::detail {

/// Reads a text of any length line by line, and skips blank lines and // comments. It may be compressed with zstd.
class LineReader {
 public:
  struct Place {
    uint64_t offset = 0;  ///< In the text, once it is decompressed.
    uint64_t line = 0;    ///< How many lines come before `offset`.
  };

  explicit LineReader(const std::filesystem::path& file);
  /// The stream must outlive the reader.
  LineReader(std::istream& in, const std::string& source);
  /// Reads bytes in memory. A program that uses only this constructor does not link iostreams.
  LineReader(std::string bytes, const std::string& source);

  bool next(std::string& line);
  /// Whether the last line that `next` gave ended in a line break.
  [[nodiscard]] bool terminated() const { return terminated_; }
  /// Where that line starts.
  [[nodiscard]] uint64_t line_offset() const { return line_offset_; }
  [[nodiscard]] Place place() const { return {buffer_offset_ + used_, line_}; }
  void seek(Place place);

  [[nodiscard]] bool compressed() const { return zstd_ != nullptr; }
  /// Whether `next` has come to the end of a compressed stream that is cut.
  [[nodiscard]] bool is_cut() const { return zstd_ != nullptr && zstd_->is_cut(); }
  /// Reads a compressed stream to its end, where its checksum is. Throws Error if it is damaged.
  void check_rest();
  /// How to append to the first `offset` bytes of the text. Throws Error if the file's encoding rules that out.
  /// Nothing can be read afterwards.
  StreamEnd end_at(uint64_t offset);

 private:
  LineReader(std::unique_ptr<ByteSource> bytes, std::string source);
  bool fill();
  bool next_raw(std::string& line);
  void count_filler(uint64_t size);

  std::unique_ptr<ByteSource> bytes_;
  ZstdSource* zstd_ = nullptr;  ///< `bytes_`, if it is one.
  std::string source_;
  std::string buffer_;
  uint64_t buffer_offset_ = 0;
  size_t used_ = 0;
  uint64_t line_ = 0;
  uint64_t line_offset_ = 0;
  uint64_t content_bytes_ = 0;
  uint64_t filler_bytes_ = 0;  ///< Blank lines, comments, and white space around a line.
  bool terminated_ = false;
  bool wide_ = false;  ///< The whole text is in the buffer, converted from UTF-16.
};

}  // namespace fixstep::detail
