#include "cli/file_search.hpp"

#include <algorithm>
#include <set>

#include "io/files/input_file.hpp"

namespace fixstep::cli {
namespace {

namespace fs = std::filesystem;

struct ByText {
  bool operator()(const fs::path& a, const fs::path& b) const { return a.generic_u8string() < b.generic_u8string(); }
};

/// Visits each folder once, however many links lead to it, which also ends loops. Links are followed last and in sorted
/// order, so that the name by which a folder is reached does not depend on the order of directory entries.
class FolderSearch {
 public:
  FolderSearch(const fs::path& root, const Extensions& extensions) : extensions_(extensions) {
    visit(root);
    while (!links_.empty()) visit(links_.extract(links_.begin()).value());
    std::sort(found_.begin(), found_.end(), ByText{});
  }

  [[nodiscard]] const std::vector<fs::path>& found() const { return found_; }

 private:
  void visit(const fs::path& folder) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (!visited_.insert(error ? folder : real).second) return;
    for (fs::directory_iterator entry{folder, error}, end; !error && entry != end; entry.increment(error)) take(*entry);
    if (error) found_.push_back(folder);
  }

  [[nodiscard]] bool is_wanted(const fs::path& file) const {
    return std::any_of(extensions_.begin(), extensions_.end(),
                       [&](std::string_view extension) { return detail::has_extension(file, extension); });
  }

  void take(const fs::directory_entry& entry) {
    std::error_code ignored;
    const bool link = entry.is_symlink(ignored);
    if (!entry.is_directory(ignored)) {
      // A broken link may stand for a whole folder, as on a disk that is not mounted.
      if (is_wanted(entry.path()) || (link && !entry.exists(ignored))) found_.push_back(entry.path());
    } else if (link) {
      links_.insert(entry.path());
    } else {
      visit(entry.path());
    }
  }

  const Extensions& extensions_;
  std::set<fs::path> visited_;
  std::set<fs::path, ByText> links_;
  std::vector<fs::path> found_;
};

}  // namespace

std::vector<fs::path> list_files(const std::vector<std::string>& paths, const Extensions& extensions) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    std::error_code ignored;
    std::vector<fs::path> found;
    if (fs::is_directory(path, ignored)) found = FolderSearch{path, extensions}.found();
    if (found.empty()) found.emplace_back(path);
    for (const fs::path& file : found) {
      if (seen.insert(file.lexically_normal()).second) files.push_back(file);
    }
  }
  return files;
}

}  // namespace fixstep::cli
