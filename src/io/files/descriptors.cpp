#include "io/files/descriptors.hpp"

#include <cerrno>
#include <charconv>
#include <optional>
#include <string>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace fixstep::detail {

namespace fs = std::filesystem;

#ifdef _WIN32

fs::path follow_links(fs::path path) {
  std::error_code error;
  const fs::path target = fs::is_symlink(path, error) ? fs::canonical(path, error) : path;
  return error ? path : target;
}

bool names_descriptor(const fs::path& /*path*/) { return false; }
std::FILE* share_descriptor(const fs::path& path) { return _wfopen(path.c_str(), L"ab"); }

#else

namespace {

constexpr int most_links = 40;  ///< As in Linux.

/// The N of /dev/fd/N or /proc/.../fd/N, by whatever path the folder is reached.
std::optional<int> descriptor_number(const fs::path& path) {
  std::error_code error;
  const std::string folder = fs::canonical(fs::absolute(path, error).parent_path(), error).string();
  if (folder != "/dev/fd" && !(folder.starts_with("/proc/") && folder.ends_with("/fd"))) return {};
  const std::string name = path.filename().string();
  int number = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), number).ec != std::errc{}) return {};
  return number;
}

bool is_open_as(const fs::path& path, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_dev == opened.st_dev &&
         named.st_ino == opened.st_ino;
}

std::optional<int> own_descriptor(const fs::path& path) {
  if (const std::optional<int> number = descriptor_number(follow_links(path)); number && is_open_as(path, *number))
    return number;
  for (const int standard : {STDOUT_FILENO, STDERR_FILENO}) {
    if (is_open_as(path, standard)) return standard;
  }
  return {};
}

}  // namespace

fs::path follow_links(fs::path path) {
  for (int count = 0; count < most_links; ++count) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link || descriptor_number(path)) break;
    path = path.parent_path() / target;
  }
  return path;
}

bool names_descriptor(const fs::path& path) { return descriptor_number(follow_links(path)) || own_descriptor(path); }

std::FILE* share_descriptor(const fs::path& path) {
  const std::optional<int> own = own_descriptor(path);
  if (!own) return std::fopen(path.c_str(), "ab");  // Another process has it open.
  if ((fcntl(*own, F_GETFL) & O_ACCMODE) == O_RDONLY) {
    errno = EBADF;
    return nullptr;
  }
  // A duplicate shares the original's offset, so neither writes over the other. fdopen never truncates.
  const int duplicate = fcntl(*own, F_DUPFD_CLOEXEC, 0);
  if (duplicate < 0) return nullptr;
  std::FILE* file = fdopen(duplicate, "wb");
  if (file == nullptr) close(duplicate);
  return file;
}

#endif

}  // namespace fixstep::detail
