#include "io/files/input_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "fixstep/error.hpp"
#include "fixstep/limits.hpp"

namespace fixstep::detail {
namespace {

class StreamSource final : public ByteSource {
 public:
  StreamSource(std::istream& in, std::string source, std::unique_ptr<std::istream> owned = {})
      : owned_(std::move(owned)),
        in_(in),
        source_(std::move(source)),
        start_(std::max<std::streamoff>(in.tellg(), 0)) {}

  bool read(std::string& out) override {
    std::string block(block_size, '\0');
    try {
      in_.read(block.data(), block_size);
    } catch (const std::ios::failure&) {  // NOLINT(bugprone-empty-catch): the stream's state is checked below.
    }
    if (in_.bad()) throw Error(ErrorCode::Io, source_, "cannot be read");
    out.append(block, 0, static_cast<size_t>(in_.gcount()));
    return in_.gcount() > 0;
  }

  bool seek(uint64_t offset) override {
    in_.clear();
    return in_.rdbuf()->pubseekpos(start_ + static_cast<std::streamoff>(offset), std::ios::in) != std::streampos(-1);
  }

 private:
  std::unique_ptr<std::istream> owned_;
  std::istream& in_;
  std::string source_;
  std::streamoff start_;
};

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

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  const std::string name = path_text(path.filename());
  return name.size() > extension.size() &&
         std::equal(extension.rbegin(), extension.rend(), name.rbegin(), [](char a, char b) { return a == (b | 32); });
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
  const auto in = bytes_of_file(path);
  const std::string source = path_text(path);
  std::string bytes;
  std::error_code no_size;
  const uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size) require_file_size(size, source);
  if (!no_size) bytes.reserve(static_cast<size_t>(size));
  append_rest(*in, bytes, source);
  return bytes;
}

std::unique_ptr<ByteSource> bytes_of_stream(std::istream& in, const std::string& source) {
  return std::make_unique<StreamSource>(in, source);
}

std::unique_ptr<ByteSource> bytes_of_file(const std::filesystem::path& path) {
  std::unique_ptr<std::istream> file = open_input(path);
  std::istream& in = *file;
  return std::make_unique<StreamSource>(in, path_text(path), std::move(file));
}

void append_rest(ByteSource& bytes, std::string& out, const std::string& source) {
  for (std::string block; bytes.read(block); block.clear()) {
    require_file_size(out.size() + block.size(), source);
    out += block;
  }
}

}  // namespace fixstep::detail
