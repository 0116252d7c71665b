#pragma once

#include <span>
#include <vector>

#include "dynamics/step/event_log.hpp"
#include "dynamics/step/motions.hpp"

namespace fixstep::detail {

/// What integrating positions reads (const) and writes.
struct PositionData {
  const WorldSettings& settings;
  const Timing& timing;
  const Workers& workers;
  Bodies& bodies;
  Motions& motions;  ///< Only their flags, the paths that the bounds cut short, and `end_tick`.
  EventLog& events;  ///< BoundsExit.
};

/// The bodies that may leave the set of awake ones as the tick ends.
struct StoppedBodies {
  std::vector<uint32_t> out_of_play;     ///< Pocketed or ejected.
  std::vector<uint32_t> ready_to_sleep;  ///< Each sleeps if the rest of its island is ready too.
};

/// Moves every awake body to the end of its motion, applies the bounds, and counts how long each body has been calm.
class PositionStage {
 public:
  /// The result lasts until the next run.
  const StoppedBodies& run(const PositionData& data);

 private:
  struct OutOfBounds {
    uint32_t slot;
    Vec start;  ///< Of its last segment.
  };
  struct alignas(64) Chunk {
    StoppedBodies found;
    std::vector<OutOfBounds> outside;  ///< These are left to one thread, since they may raise events.
  };

  void integrate_chunk(const PositionData& data, std::span<const uint32_t> slots, Chunk& chunk) const;
  void integrate_body(const PositionData& data, uint32_t slot, Chunk& chunk) const;
  void enforce_bounds(const PositionData& data, const OutOfBounds& body) const;
  void finish_body(const PositionData& data, uint32_t slot, StoppedBodies& found) const;

  Bounds bounds_;
  int64_t settle_displacement_ = 0;  ///< `settle_speed` over a tick.
  bool scaled_ = false;              ///< Whether some bodies have a higher threshold than that.
  std::vector<Chunk> chunks_{1};     ///< The others are merged into the first.
};

/// Disables bodies that were pocketed or ejected.
void disable_bodies(Bodies& bodies, std::span<const uint32_t> slots);

}  // namespace fixstep::detail
