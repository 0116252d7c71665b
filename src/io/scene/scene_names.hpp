#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "io/json/json_read.hpp"

namespace fixstep::detail {

/// Numbers the names of a scene's bodies, joints or particle systems. A command may use a name before the one that
/// defines it.
class SceneNames {
 public:
  /// `noun` is for messages, such as "body".
  SceneNames(std::string noun, std::vector<std::string>& names) : noun_(std::move(noun)), names_(names) {}

  /// Call it for each entry of the scene's list in order, even one with no name. It refuses a repeated name.
  void add(const std::string& name, json::Value owner) {
    const auto index = static_cast<uint32_t>(names_.size());
    if (!name.empty()) {
      const auto [found, added] = index_.emplace(name, index);
      if (!added) {
        const std::string other = noun_ + " " + std::to_string(found->second);
        owner.fail(Error(ErrorCode::Duplicate, "name", json::quote_short(name) + " is already the name of " + other));
      }
    }
    names_.push_back(name);
    defined_.push_back(true);
  }

  /// Notes a name that a command gives to something.
  void define(const std::string& name) {
    if (!name.empty()) defined_[index_of(name)] = true;
  }

  uint32_t use(json::Value name) {
    name.expect(json::Kind::String, "the name of a " + noun_);
    const size_t known = names_.size();
    const uint32_t index = index_of(std::string(name.text()));
    if (index == known) early_uses_.emplace_back(index, name);
    return index;
  }

  /// Refuses a name that was used and is not defined by now.
  void check() const {
    for (const auto& [index, use] : early_uses_) {
      if (defined_[index]) continue;
      std::vector<std::string_view> others;
      for (size_t i = 0; i < names_.size(); ++i) {
        if (defined_[i]) others.push_back(names_[i]);
      }
      use.fail("no " + noun_ + " is named " + json::quote_short(use.text()) + json::suggestion(use.text(), others),
               ErrorCode::InvalidValue);
    }
  }

 private:
  uint32_t index_of(const std::string& name) {
    const auto [found, added] = index_.try_emplace(name, static_cast<uint32_t>(names_.size()));
    if (added) {
      names_.push_back(name);
      defined_.push_back(false);
    }
    return found->second;
  }

  std::string noun_;
  std::vector<std::string>& names_;
  std::vector<bool> defined_;
  std::unordered_map<std::string, uint32_t> index_;
  std::vector<std::pair<uint32_t, json::Value>> early_uses_;
};

}  // namespace fixstep::detail
