#include "net/transport/locked_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#ifdef _WIN32
#include <io.h>
#include <share.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace fixstep::detail::net {
namespace {

constexpr size_t block_bytes = size_t{1} << 16;

#ifdef _WIN32
constexpr int held_by_another = EACCES;
// A new file takes its folder's permissions.
int open_locked(const std::filesystem::path& path, int flags, int /*mode*/) {
  return _wsopen(path.c_str(), flags | _O_RDWR | _O_APPEND | _O_BINARY | _O_NOINHERIT, _SH_DENYWR,
                 _S_IREAD | _S_IWRITE);
}
int64_t read_at(int descriptor, char* bytes, size_t count, uint64_t offset) {
  if (_lseeki64(descriptor, static_cast<int64_t>(offset), SEEK_SET) < 0) return -1;
  return _read(descriptor, bytes, static_cast<unsigned>(count));
}
bool resize(int descriptor, uint64_t size) { return _chsize_s(descriptor, static_cast<int64_t>(size)) == 0; }
#else
constexpr int held_by_another = EWOULDBLOCK;
int open_locked(const std::filesystem::path& path, int flags, int mode) {
  const int descriptor = ::open(path.c_str(), flags | O_RDWR | O_APPEND | O_CLOEXEC, mode);
  // Whoever holds a file that was only just made is looking whether it is empty, and lets go at once.
  const int wait = (flags & O_CREAT) != 0 ? 0 : LOCK_NB;
  if (descriptor < 0 || flock(descriptor, LOCK_EX | wait) == 0) return descriptor;
  const int cause = errno;
  ::close(descriptor);
  errno = cause;
  return -1;
}
int64_t read_at(int descriptor, char* bytes, size_t count, uint64_t offset) {
  return pread(descriptor, bytes, count, static_cast<off_t>(offset));
}
bool resize(int descriptor, uint64_t size) { return ftruncate(descriptor, static_cast<off_t>(size)) == 0; }
#endif

}  // namespace

Error file_error(const std::filesystem::path& path, const std::string& cause) {
  const std::u8string name = path.u8string();
  return {ErrorCode::Io, {name.begin(), name.end()}, cause};
}

std::optional<LockedFile> LockedFile::create(const std::filesystem::path& path, Readers readers) {
  LockedFile file{path, -1};
  file.descriptor_ = open_locked(path, O_CREAT | O_EXCL, readers == Readers::Anyone ? 0666 : 0600);
  if (file.descriptor_ >= 0) return file;
  if (errno != EEXIST) file.fail("written");
  return {};
}

std::optional<LockedFile> LockedFile::open(const std::filesystem::path& path) {
  LockedFile file{path, -1};
  file.descriptor_ = open_locked(path, 0, 0);
  if (file.descriptor_ >= 0) return file;
  if (errno != held_by_another) file.fail("opened");
  return {};
}

LockedFile::~LockedFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void LockedFile::fail(const char* verb) const {
  const std::string cause = std::generic_category().message(errno);
  throw file_error(path_, std::string{"cannot be "} + verb + ": " + cause);
}

void LockedFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = ::write(descriptor_, bytes.data(), static_cast<unsigned>(std::min(bytes.size(), block_bytes)));
    if (written < 0) fail("written");
    bytes.remove_prefix(static_cast<size_t>(written));
  }
}

std::string LockedFile::read(uint64_t offset, size_t count) {
  std::string bytes(count, '\0');
  const int64_t size = read_at(descriptor_, bytes.data(), count, offset);
  if (size < 0) fail("read");
  bytes.resize(static_cast<size_t>(size));
  return bytes;
}

void LockedFile::truncate(uint64_t size) {
  if (!resize(descriptor_, size)) fail("written");
}

void LockedFile::copy_to(LockedFile& other) {
  uint64_t offset = 0;
  for (std::string block; !(block = read(offset, block_bytes)).empty(); offset += block.size()) other.write(block);
}

void LockedFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail("written");
}

#ifdef _WIN32
// Windows lets nobody delete or move a file that the C runtime holds open.
bool LockedFile::deleted() const { return false; }
bool LockedFile::at_its_path() const { return true; }
#else
bool LockedFile::deleted() const {
  struct stat opened {};
  return fstat(descriptor_, &opened) == 0 && opened.st_nlink == 0;
}

bool LockedFile::at_its_path() const {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor_, &opened) == 0 && stat(path_.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}
#endif

}  // namespace fixstep::detail::net
