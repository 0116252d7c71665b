#include "net/exclusive_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <string>

#include "fixstep/error.hpp"
#include "io/files/input_file.hpp"

#ifdef _WIN32
#include <io.h>
#endif

namespace fixstep::net {
namespace {

[[noreturn]] void throw_write_error(const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(ErrorCode::Io, detail::path_text(path), "cannot be written: " + cause);
}

std::FILE* open_new(const std::filesystem::path& path) {
#ifdef _WIN32
  // Older C runtimes have no "x" mode.
  const int descriptor = _wopen(path.c_str(), _O_RDWR | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, "w+b");
#else
  return std::fopen(path.c_str(), "w+bx");
#endif
}

}  // namespace

std::optional<ExclusiveFile> ExclusiveFile::create(const std::filesystem::path& path) {
  std::FILE* file = open_new(path);
  if (file == nullptr && errno == EEXIST) return {};
  if (file == nullptr) throw_write_error(path);
  std::setvbuf(file, nullptr, _IONBF, 0);
  return ExclusiveFile{path, file};
}

void ExclusiveFile::write(std::string_view bytes) {
  // `copy_to` may have left the position elsewhere.
  if (std::fseek(file_.get(), 0, SEEK_END) != 0) throw_write_error(path_);
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) throw_write_error(path_);
}

void ExclusiveFile::copy_to(ExclusiveFile& other) {
  std::rewind(file_.get());
  std::string block(size_t{1} << 16, '\0');
  while (const size_t size = std::fread(block.data(), 1, block.size(), file_.get())) other.write({block.data(), size});
  if (std::ferror(file_.get()) != 0) throw_write_error(other.path_);
}

void ExclusiveFile::close() {
  if (std::fclose(file_.release()) != 0) throw_write_error(path_);
}

#ifdef _WIN32
// Windows lets nobody delete or move a file that the C runtime holds open.
bool ExclusiveFile::deleted() const { return false; }
bool ExclusiveFile::at_its_path() const { return true; }
#else
bool ExclusiveFile::deleted() const {
  struct stat opened {};
  return fstat(fileno(file_.get()), &opened) == 0 && opened.st_nlink == 0;
}

bool ExclusiveFile::at_its_path() const {
  struct stat opened {};
  struct stat named {};
  return fstat(fileno(file_.get()), &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}
#endif

}  // namespace fixstep::net
