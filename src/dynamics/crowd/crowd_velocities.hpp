#pragma once

#include "dynamics/crowd/blocker_guard.hpp"

namespace fixstep::detail {

/// Takes from bodies the speed that they cannot use, which gravity or a force would otherwise add to for ever.
class CrowdVelocities {
 public:
  /// Call it once the bodies have been redirected.
  void run(const CrowdData& data, const CrowdBodies& crowd, const BlockerGuard& guard);

 private:
  /// Returns whether it stands on something steady.
  bool stop_at(const CrowdData& data, uint32_t slot, std::span<const MoveLimit> limits);
  void limit_fall(const CrowdData& data, uint32_t slot, const Polar& gravity) const;

  std::vector<HalfPlane> planes_;
  SlotNumbers grounded_;  ///< The bodies that stand on something steady, and bear no others.
};

}  // namespace fixstep::detail
