#pragma once

#include <map>
#include <memory>

#include "fixstep/import.hpp"
#include "io/import/tiled/node.hpp"

namespace fixstep::detail::tiled {

/// A map, and every tileset and template that it refers to.
class MapFiles {
 public:
  /// It asks for all the files that it knows of before it fails for a missing one. So a caller who has to download
  /// them needs only a round for each level of reference.
  MapFiles(const std::string& map, const TiledOptions& options);

  [[nodiscard]] const Node& map() const { return map_; }
  /// The file with the classes, if there is one.
  [[nodiscard]] const File* project() const { return project_; }
  /// The file that an attribute names.
  [[nodiscard]] const File& referred(const Node& node, const char* key) const;
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

 private:
  const File* open(const std::string& path);
  void gather(const Node& node, int depth);
  void follow(const Node& node, const char* key);

  const FileReader& reader_;
  std::map<std::string, std::unique_ptr<File>> files_;  ///< Null for one that is missing.
  std::vector<std::string> paths_;
  std::vector<const File*> unsearched_;
  std::optional<Error> first_missing_;
  uint64_t bytes_ = 0;
  Node map_;
  const File* project_ = nullptr;
};

}  // namespace fixstep::detail::tiled
