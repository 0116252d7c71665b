#include "io/input_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "fixstep/error.hpp"
#include "fixstep/limits.hpp"

namespace fixstep::detail {
namespace {

constexpr size_t block_size = size_t{1} << 16;
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

[[noreturn]] void refuse_size(const std::string& source) {
  throw Error(ErrorCode::LimitExceeded, source,
              "is larger than the limit of " + std::to_string(limits::file_bytes >> 20) + " MiB");
}

bool append_block(std::istream& in, std::string& out, const std::string& source) {
  std::string block(block_size, '\0');
  in.read(block.data(), block_size);
  if (in.bad()) throw Error(ErrorCode::Io, source, "cannot be read");
  const auto count = static_cast<size_t>(in.gcount());
  if (out.size() + count > limits::file_bytes) refuse_size(source);
  out.append(block, 0, count);
  return count > 0;
}

void append_rest(std::istream& in, std::string& out, const std::string& source) {
  while (append_block(in, out, source)) {
  }
}

bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

}  // namespace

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
  if (!no_size && size > limits::file_bytes) refuse_size(source);
  if (!no_size) bytes.reserve(static_cast<size_t>(size));
  append_rest(*in, bytes, source);
  return bytes;
}

std::string to_utf8(std::string bytes, const std::string& source) {
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  if (!is_utf16(bytes)) return bytes;

  const size_t high = bytes[0] == '\xFE' ? 0 : 1;
  std::u16string units;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    units +=
        static_cast<char16_t>(static_cast<uint8_t>(bytes[i + high]) << 8 | static_cast<uint8_t>(bytes[i + 1 - high]));
  }
  try {
    return path_text(units);  // The standard library's one conversion that is not deprecated.
  } catch (const std::runtime_error&) {
    throw Error(ErrorCode::BadFile, source, "starts as UTF-16 text, but is not");
  }
}

LineReader::LineReader(std::istream& in, std::string source) : in_(&in), source_(std::move(source)) {
  buffer_offset_ = static_cast<uint64_t>(std::max<std::streamoff>(in.tellg(), 0));
  fill();
  if (is_utf16(buffer_)) {
    append_rest(in, buffer_, source_);
    buffer_ = to_utf8(std::move(buffer_), source_);
    in_ = nullptr;
  } else if (buffer_.starts_with(utf8_mark)) {
    used_ = utf8_mark.size();
  }
}

bool LineReader::fill() {
  if (in_ == nullptr) return false;
  buffer_offset_ += buffer_.size();
  buffer_.clear();
  used_ = 0;
  return append_block(*in_, buffer_, source_);
}

bool LineReader::next_raw(std::string& line) {
  line.clear();
  terminated_ = false;
  while (!terminated_ && (used_ < buffer_.size() || fill())) {
    const size_t end = std::min(buffer_.find('\n', used_), buffer_.size());
    if (line.size() + (end - used_) > limits::file_bytes) refuse_size(source_ + ":" + std::to_string(line_ + 1));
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
    if (last == std::string::npos || line.starts_with("//")) continue;
    line.resize(last + 1);
    return true;
  }
  return false;
}

void LineReader::seek(Place place) {
  line_ = place.line;
  if (place.offset >= buffer_offset_ && place.offset - buffer_offset_ <= buffer_.size()) {
    used_ = static_cast<size_t>(place.offset - buffer_offset_);
    return;
  }
  in_->clear();
  if (!in_->seekg(static_cast<std::streamoff>(place.offset))) {
    throw Error(ErrorCode::Io, source_, "cannot be read twice: save it to a file first");
  }
  buffer_offset_ = place.offset;
  buffer_.clear();
  used_ = 0;
}

}  // namespace fixstep::detail
