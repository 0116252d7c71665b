#pragma once

#include <string_view>

#include "fixstep/snapshot.hpp"

namespace fixstep::detail {

/// What a difference's `name` is the name of, as a report's key.
inline std::string_view owner_kind(const Difference& difference) {
  return difference.body ? "body" : difference.field.starts_with("joints[") ? "joint" : "particle_system";
}

}  // namespace fixstep::detail
