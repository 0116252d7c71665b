#pragma once

#include "dynamics/step/tick.hpp"

namespace fixstep::detail {

/// Moves every awake body to the end of its flight, applies the bounds, and counts how long each has been calm.
class LandingStage {
 public:
  void run(Tick& tick);
  /// Disables the bodies that were pocketed or ejected, and ends their contacts.
  void disable_taken(Tick& tick);

  /// The bodies that would fall asleep, if their islands let them.
  [[nodiscard]] std::span<const uint32_t> drowsy() const { return chunks_[0].drowsy; }

 private:
  struct Departure {
    uint32_t slot;
    Vec start;
  };
  struct alignas(64) Chunk {
    std::vector<uint32_t> taken;
    std::vector<uint32_t> drowsy;
    std::vector<Departure> outside;  ///< These wait for one thread, since they may raise events.
  };

  void land_share(Tick& tick, std::span<const uint32_t> slots, Chunk& chunk) const;
  void land(Tick& tick, uint32_t slot, Chunk& chunk) const;
  void judge(Tick& tick, uint32_t slot, Chunk& chunk) const;

  Bounds bounds_;
  int64_t settle_travel_ = 0;
  std::vector<Chunk> chunks_{1};  ///< The others are merged into the first.
};

}  // namespace fixstep::detail
