#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>

namespace fixstep::detail {

/// A file that replaces an older one only when it is finished. Until then it is a side file, NAME.partial.
/// A pipe, a device or an open descriptor, such as /dev/stdout, is written to directly and never replaced.
/// Every failure throws Error, naming the file.
class OutputFile {
 public:
  enum class Kind {
    Growing,  ///< Useful even if unfinished. Written straight to the path if nothing is there; never removed.
    Whole,    ///< Useless if unfinished. Removed unless `commit` or `keep` is called.
  };

  OutputFile(const std::filesystem::path& path, Kind kind);
  /// Appends to the first `keep_bytes` of a file, and drops the rest of it.
  OutputFile(const std::filesystem::path& path, uint64_t keep_bytes);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Hands the bytes to the system at once, so that they outlive the process.
  void write(std::string_view bytes);
  /// Closes the file and puts it at its path.
  void commit();
  /// As `commit`, but stays a side file if the path is taken.
  void keep();
  /// Throws if the file is a terminal, which would obey control characters among the bytes.
  void refuse_terminal() const;
  /// Where the bytes are now.
  [[nodiscard]] const std::filesystem::path& location() const { return location_; }

 private:
  void open_side_file();
  void close();
  [[noreturn]] void fail(const std::error_code& cause) const;

  std::filesystem::path name_;    ///< As the user gave it.
  std::filesystem::path target_;  ///< With a symbolic link followed.
  std::filesystem::path location_;
  std::FILE* file_ = nullptr;
  bool remove_ = false;
};

}  // namespace fixstep::detail
