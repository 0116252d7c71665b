#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

namespace fixstep::net {

/// A file that this process created, so it replaced nothing. Its bytes can be read back for as long as it is open,
/// even if it was deleted. Every failure throws Error, naming the file.
class ExclusiveFile {
 public:
  /// Empty if the name is taken. The test and the creation are one atomic step, so two processes never both succeed.
  static std::optional<ExclusiveFile> create(const std::filesystem::path& path);

  /// Unbuffered, so the bytes outlive a killed process.
  void write(std::string_view bytes);
  /// Appends all that was written to another file.
  void copy_to(ExclusiveFile& other);
  void close();

  /// Whether the file has no name left, so that closing it would lose its bytes.
  [[nodiscard]] bool deleted() const;
  /// False if the file was deleted, moved or replaced.
  [[nodiscard]] bool at_its_path() const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  ExclusiveFile(std::filesystem::path path, std::FILE* file) : path_(std::move(path)), file_(file) {}

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace fixstep::net
