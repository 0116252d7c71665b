#pragma once

#include <span>
#include <vector>

#include "dynamics/crowd/crowd_data.hpp"

namespace fixstep::detail {

/// Moves are guarded at the angle that the tick began with. This then cuts short a rotation that would swing one child
/// of a compound through a blocker. Once behind the blocker, that child would drag the rest through.
class RotationGuard {
 public:
  /// In each pair, `b` blocks `a`.
  void run(const CrowdData& data, std::span<const ProxyPair> pairs);

 private:
  std::vector<std::pair<uint32_t, int64_t>> rotations_;
  /// A small circle at a child's centroid. While it stays outside, the overlap eases the child back the way it came.
  Hull orbiting_core_ = make_circle({}, 0);
};

}  // namespace fixstep::detail
