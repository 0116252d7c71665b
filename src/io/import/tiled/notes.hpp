#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "io/json/json_document.hpp"

namespace fixstep::detail::tiled {

/// What the level's author should know. Things that share a remark share a line, so a large map gives few lines.
class Notes {
 public:
  void add(const std::string& remark, std::string_view name) { names_[remark].insert(json::quote_short(name)); }

  [[nodiscard]] std::vector<std::string> lines() const {
    constexpr size_t most_names = 20;
    std::vector<std::string> lines;
    for (const auto& [remark, names] : names_) {
      std::string& line = lines.emplace_back(remark);
      auto name = names.begin();
      for (size_t shown = 0; shown < std::min(names.size(), most_names); ++shown)
        line.append(shown == 0 ? ": " : ", ").append(*name++);
      if (names.size() > most_names)
        line.append(" and ").append(std::to_string(names.size() - most_names)).append(" more");
    }
    return lines;
  }

 private:
  std::map<std::string, std::set<std::string>> names_;
};

}  // namespace fixstep::detail::tiled
