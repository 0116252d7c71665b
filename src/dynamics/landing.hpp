#pragma once

#include "dynamics/tick.hpp"

namespace fixstep::detail {

/// Moves every awake body to the end of its flight, applies the bounds, and counts how long each has been calm.
class LandingStage {
 public:
  void run(Tick& tick);
  /// Disables the bodies that were pocketed or ejected, and ends their contacts.
  void disable_taken(Tick& tick);

  /// The bodies that would fall asleep, if their islands let them.
  [[nodiscard]] std::span<const uint32_t> drowsy() const { return shares_[0].drowsy; }

 private:
  struct Departure {
    uint32_t slot;
    Vec start;
  };
  struct alignas(64) Share {
    std::vector<uint32_t> taken;
    std::vector<uint32_t> drowsy;
    std::vector<Departure> outside;  ///< These wait for one thread, since they may raise events.
  };

  void land_share(Tick& tick, std::span<const uint32_t> slots, Share& share) const;
  void land(Tick& tick, uint32_t slot, Share& share) const;
  void judge(Tick& tick, uint32_t slot, Share& share) const;

  Bounds bounds_;
  int64_t settle_travel_ = 0;
  std::vector<Share> shares_{1};  ///< The others are merged into the first.
};

}  // namespace fixstep::detail
