#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace fixstep::detail {

/// A file that replaces an older one only when it is finished. Until then it is a side file, NAME.partial.
/// Every failure throws Error, naming the file.
class OutputFile {
 public:
  enum class Kind {
    Growing,  ///< Of use unfinished: written straight to the path if nothing is there, and never removed.
    Whole,    ///< Of no use unfinished: removed unless `commit` or `keep` is called.
  };

  OutputFile(const std::filesystem::path& path, Kind kind);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Hands the bytes to the system at once, so that they outlive the process.
  void write(std::string_view bytes);
  /// Closes the file and puts it at its path.
  void commit();
  /// As `commit`, but replaces nothing.
  void keep();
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
