#include "io/files/line_reader.hpp"

#include <algorithm>
#include <utility>

#include "fixstep/limits.hpp"
#include "io/files/input_file.hpp"
#include "io/files/text_encoding.hpp"

namespace fixstep::detail {
namespace {

/// In a compressed text, beyond the size of its other lines.
constexpr uint64_t most_filler_bytes = uint64_t{1} << 20;

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string bytes) : bytes_(std::move(bytes)) {}

  bool read(std::string& out) override {
    const size_t size = std::min(block_size, bytes_.size() - used_);
    out.append(bytes_, used_, size);
    used_ += size;
    return size > 0;
  }

  bool seek(uint64_t offset) override {
    used_ = static_cast<size_t>(offset);
    return true;
  }

 private:
  std::string bytes_;
  size_t used_ = 0;
};

}  // namespace

LineReader::LineReader(const std::filesystem::path& file) : LineReader(bytes_of_file(file), path_text(file)) {}
LineReader::LineReader(std::istream& in, const std::string& source) : LineReader(bytes_of_stream(in, source), source) {}
LineReader::LineReader(std::string bytes, const std::string& source)
    : LineReader(std::make_unique<MemorySource>(std::move(bytes)), source) {}

LineReader::LineReader(std::unique_ptr<ByteSource> bytes, std::string source)
    : bytes_(std::move(bytes)), source_(std::move(source)) {
  bytes_->read(buffer_);
  if (starts_as_zstd(buffer_)) {
    auto text = std::make_unique<ZstdSource>(std::move(bytes_), std::exchange(buffer_, {}), source_);
    zstd_ = text.get();
    bytes_ = std::move(text);
    bytes_->read(buffer_);
  }
  if (is_wide_text(buffer_)) {
    append_rest(*bytes_, buffer_, source_);
    buffer_ = to_utf8(std::move(buffer_), source_);
    wide_ = true;
  } else if (buffer_.starts_with(utf8_mark)) {
    used_ = utf8_mark.size();
  }
}

bool LineReader::fill() {
  if (wide_) return false;
  buffer_offset_ += buffer_.size();
  buffer_.clear();
  used_ = 0;
  return bytes_->read(buffer_);
}

bool LineReader::next_raw(std::string& line) {
  line.clear();
  line_offset_ = place().offset;
  terminated_ = false;
  while (!terminated_ && (used_ < buffer_.size() || fill())) {
    const size_t end = std::min(buffer_.find('\n', used_), buffer_.size());
    const size_t size = line.size() + (end - used_);
    if (size > limits::file_bytes) require_file_size(size, source_ + ":" + std::to_string(line_ + 1));
    line.append(buffer_, used_, end - used_);
    terminated_ = end < buffer_.size();
    used_ = end + (terminated_ ? 1 : 0);
  }
  if (!terminated_ && line.empty()) return false;
  ++line_;
  return true;
}

bool LineReader::next(std::string& line) {
  while (next_raw(line)) {
    const size_t size = line.size() + 1;
    line.resize(line.find_last_not_of(" \t\r") + 1);
    const size_t first = line.find_first_not_of(" \t\r");
    // A comment ends at a lone CR, and what follows it must not be skipped unread.
    const bool skipped =
        line.empty() || (line.compare(first, 2, "//") == 0 && line.find('\r', first) == std::string::npos);
    const size_t content = skipped ? 0 : line.size() - first;
    content_bytes_ += content;
    count_filler(size - content);
    if (!skipped) return true;
  }
  return false;
}

void LineReader::count_filler(uint64_t size) {
  filler_bytes_ += size;
  if (!compressed() || filler_bytes_ <= content_bytes_ + most_filler_bytes) return;
  throw Error(ErrorCode::LimitExceeded, source_ + ":" + std::to_string(line_),
              "expands to blank lines, comments or spaces past the limit of 1 MiB more than its other text");
}

void LineReader::check_rest() {
  while (compressed() && fill()) {
  }
}

StreamEnd LineReader::end_at(uint64_t offset) {
  if (wide_) throw Error(ErrorCode::BadFile, source_, "cannot be continued in UTF-16: save it as UTF-8");
  if (!compressed()) return {offset};
  if (std::optional<StreamEnd> end = zstd_->end_at(offset)) return std::move(*end);
  throw Error(ErrorCode::BadFile, source_, "cannot be continued as it is compressed: unpack it with `zstd -d` first");
}

void LineReader::seek(Place place) {
  line_ = place.line;
  if (place.offset >= buffer_offset_ && place.offset - buffer_offset_ <= buffer_.size()) {
    used_ = static_cast<size_t>(place.offset - buffer_offset_);
    return;
  }
  if (!bytes_->seek(place.offset)) throw Error(ErrorCode::Io, source_, "cannot be read twice: save it to a file first");
  buffer_offset_ = place.offset;
  buffer_.clear();
  used_ = 0;
}

}  // namespace fixstep::detail
