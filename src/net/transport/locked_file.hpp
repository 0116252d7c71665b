#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "fixstep/error.hpp"

namespace fixstep::detail::net {

/// The Error for a file, with its name.
Error file_error(const std::filesystem::path& path, const std::string& cause);

/// An open file that no other process can have as a LockedFile. The lock ends with the process, however that ends.
/// Its bytes can be read back for as long as it is open, even if it was deleted. Every failure throws Error.
class LockedFile {
 public:
  enum class Readers : uint8_t { Anyone, OwnerOnly };

  /// Empty if the name is taken. The test and the creation are one atomic step, so two processes never both succeed.
  static std::optional<LockedFile> create(const std::filesystem::path& path, Readers readers = Readers::Anyone);
  /// Empty if another process has it.
  static std::optional<LockedFile> open(const std::filesystem::path& path);

  LockedFile(LockedFile&& other) noexcept
      : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
  LockedFile& operator=(LockedFile&& other) noexcept {
    std::swap(path_, other.path_);
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~LockedFile();

  /// Appends, unbuffered, so the bytes outlive a killed process.
  void write(std::string_view bytes);
  /// Gives fewer bytes only at the end of the file.
  std::string read(uint64_t offset, size_t count);
  void truncate(uint64_t size);
  /// Appends all that it holds to another file.
  void copy_to(LockedFile& other);
  void close();

  /// Whether the file has no name left, so that closing it would lose its bytes.
  [[nodiscard]] bool deleted() const;
  /// False if the file was deleted, moved or replaced.
  [[nodiscard]] bool at_its_path() const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  LockedFile(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}
  [[noreturn]] void fail(const char* verb) const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace fixstep::detail::net
