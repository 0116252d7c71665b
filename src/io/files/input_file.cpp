#include "io/files/input_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "fixstep/error.hpp"
#include "fixstep/limits.hpp"
#include "io/files/text_encoding.hpp"

namespace fixstep::detail {
namespace {

constexpr size_t block_size = size_t{1} << 16;

bool append_block(std::istream& in, std::string& out, const std::string& source) {
  std::string block(block_size, '\0');
  try {
    in.read(block.data(), block_size);
  } catch (const std::ios::failure&) {  // NOLINT(bugprone-empty-catch): the stream's state is checked below.
  }
  if (in.bad()) throw Error(ErrorCode::Io, source, "cannot be read");
  const auto count = static_cast<size_t>(in.gcount());
  require_file_size(out.size() + count, source);
  out.append(block, 0, count);
  return count > 0;
}

void append_rest(std::istream& in, std::string& out, const std::string& source) {
  while (append_block(in, out, source)) {
  }
}

}  // namespace

void require_file_size(uint64_t size, const std::string& source) {
  if (size <= limits::file_bytes) return;
  throw Error(ErrorCode::LimitExceeded, source,
              "is larger than the limit of " + std::to_string(limits::file_bytes >> 20) + " MiB");
}

std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::unique_ptr<std::istream> open_input(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw Error(ErrorCode::Io, path_text(path), "is a folder");
  auto in = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*in) {
    const std::string cause = std::generic_category().message(errno);
    throw Error(ErrorCode::Io, path_text(path), "cannot be opened: " + cause);
  }
  return in;
}

std::string read_file(const std::filesystem::path& path) {
  const auto in = open_input(path);
  const std::string source = path_text(path);
  std::string bytes;
  std::error_code no_size;
  const uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size) require_file_size(size, source);
  if (!no_size) bytes.reserve(static_cast<size_t>(size));
  append_rest(*in, bytes, source);
  return bytes;
}

LineReader::LineReader(const std::filesystem::path& file) : file_(open_input(file)), source_(path_text(file)) {
  start(*file_);
}

LineReader::LineReader(std::istream& in, std::string source) : source_(std::move(source)) { start(in); }

void LineReader::start(std::istream& in) {
  buffer_offset_ = static_cast<uint64_t>(std::max<std::streamoff>(in.tellg(), 0));
  append_block(in, buffer_, source_);
  if (is_wide_text(buffer_)) {
    append_rest(in, buffer_, source_);
    buffer_ = to_utf8(std::move(buffer_), source_);
    return;
  }
  if (buffer_.starts_with(utf8_mark)) used_ = utf8_mark.size();
  append_block_ = [&in, name = source_](std::string& buffer) { return append_block(in, buffer, name); };
  go_to_ = [&in](uint64_t offset) {
    in.clear();
    return in.rdbuf()->pubseekpos(static_cast<std::streamoff>(offset), std::ios::in) != std::streampos(-1);
  };
}

LineReader::LineReader(std::string text, std::string source)
    : source_(std::move(source)), buffer_(to_utf8(std::move(text), source_)) {}

bool LineReader::fill() {
  if (!append_block_) return false;
  buffer_offset_ += buffer_.size();
  buffer_.clear();
  used_ = 0;
  return append_block_(buffer_);
}

bool LineReader::next_raw(std::string& line) {
  line.clear();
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
    const size_t last = line.find_last_not_of(" \t\r");
    if (last == std::string::npos) continue;
    line.resize(last + 1);
    // A comment ends at a lone CR, and what follows it must not be skipped unread.
    const size_t first = line.find_first_not_of(" \t\r");
    if (line.compare(first, 2, "//") != 0 || line.find('\r', first) != std::string::npos) return true;
  }
  return false;
}

void LineReader::seek(Place place) {
  line_ = place.line;
  if (place.offset >= buffer_offset_ && place.offset - buffer_offset_ <= buffer_.size()) {
    used_ = static_cast<size_t>(place.offset - buffer_offset_);
    return;
  }
  if (!go_to_(place.offset)) throw Error(ErrorCode::Io, source_, "cannot be read twice: save it to a file first");
  buffer_offset_ = place.offset;
  buffer_.clear();
  used_ = 0;
}

}  // namespace fixstep::detail
