#include "io/files/output_file.hpp"

#include <cerrno>
#include <string>
#include <utility>

#include "fixstep/error.hpp"
#include "io/files/descriptors.hpp"
#include "io/files/input_file.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace fixstep::detail {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

#ifdef _WIN32
std::FILE* open_to_write(const fs::path& path) { return _wfopen(path.c_str(), L"wb"); }
std::FILE* open_to_append(const fs::path& path) { return _wfopen(path.c_str(), L"ab"); }
std::FILE* create_new(const fs::path& path) {
  std::error_code ignored;
  errno = EEXIST;  // Older C runtimes have no "x" mode.
  return fs::exists(path, ignored) ? nullptr : open_to_write(path);
}
bool reach_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
bool is_console(std::FILE* /*file*/) { return false; }  // _isatty is true for NUL as well.
#else
std::FILE* open_to_write(const fs::path& path) { return std::fopen(path.c_str(), "wb"); }
std::FILE* open_to_append(const fs::path& path) { return std::fopen(path.c_str(), "ab"); }
std::FILE* create_new(const fs::path& path) { return std::fopen(path.c_str(), "wbx"); }
bool reach_disk(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }
bool is_console(std::FILE* file) { return isatty(fileno(file)) != 0; }
#endif

}  // namespace

OutputFile::OutputFile(const fs::path& path, Kind kind) : name_(path), target_(path), location_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::status_known(status)) fail(error);
  if (names_descriptor(path)) {
    file_ = share_descriptor(path);
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = open_to_write(path);  // A pipe or a device cannot be replaced.
  } else if (!fs::exists(status) && kind == Kind::Growing) {
    file_ = open_to_write(path);
  } else {
    target_ = follow_links(path);
    if (target_.empty()) fail(std::make_error_code(std::errc::no_such_file_or_directory));
    open_side_file();
    remove_ = kind == Kind::Whole;
  }
  if (file_ == nullptr) fail(last_error());
  if (location_ != target_ && fs::exists(status)) fs::permissions(location_, status.permissions(), error);
}

OutputFile::OutputFile(const fs::path& path, uint64_t keep_bytes) : name_(path), target_(path), location_(path) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (!error && size < keep_bytes) throw Error(ErrorCode::Io, path_text(path), "is shorter than when it was read");
  if (!error) fs::resize_file(path, keep_bytes, error);
  if (error) fail(error);
  file_ = open_to_append(path);
  if (file_ == nullptr) fail(last_error());
}

// An earlier side file may be all that is left of a game, so it is never written over.
void OutputFile::open_side_file() {
  for (int number = 1; number < 10'000; ++number) {
    location_ = target_;
    location_ += number == 1 ? ".partial" : ".partial" + std::to_string(number);
    file_ = create_new(location_);
    if (file_ != nullptr || errno != EEXIST) return;
  }
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::error_code ignored;
  if (remove_) fs::remove(location_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size() || std::fflush(file_) != 0) fail(last_error());
}

void OutputFile::close() {
  if (file_ != nullptr && std::fclose(std::exchange(file_, nullptr)) != 0) fail(last_error());
}

void OutputFile::commit() {
  if (location_ == target_) return close();
  std::error_code error;
  // Without this a power cut could leave neither the old file nor the new.
  if (fs::exists(target_, error) && !reach_disk(file_)) fail(last_error());
  close();
  remove_ = false;
  fs::rename(location_, target_, error);
  if (error) fail(error);
  location_ = target_;
}

void OutputFile::keep() {
  std::error_code ignored;
  if (!fs::exists(target_, ignored)) return commit();
  close();
  remove_ = false;
}

void OutputFile::refuse_terminal() const {
  if (is_console(file_)) throw Error(ErrorCode::Io, path_text(name_), "is a terminal, which cannot take binary data");
}

void OutputFile::fail(const std::error_code& cause) const {
  throw Error(ErrorCode::Io, path_text(name_), "cannot be written: " + cause.message());
}

}  // namespace fixstep::detail
