#pragma once

#include <span>
#include <vector>

#include "dynamics/step/event_log.hpp"
#include "dynamics/step/pair_lists.hpp"

namespace fixstep::detail {

/// What the sensor stage reads (const) and writes.
struct SensorData {
  const WorldSettings& settings;
  const Motions& motions;
  const Broadphase& broadphase;
  const PairLists& pair_lists;
  PairTable<Touch>& sensed;
  EventLog& events;
};

/// Follows each sensor and what it may meet along their whole paths, and raises SensorEnter and SensorExit.
class SensorStage {
 public:
  void run(const SensorData& data);

 private:
  /// A sensor's shape and another overlap from `first` to `last`, both included.
  struct Overlap {
    PairKey shapes;
    int64_t first = 0;
    int64_t last = 0;
  };

  void sort_segments(const SensorData& data);
  [[nodiscard]] std::span<const uint64_t> segments_of(const SensorData& data, uint32_t slot) const;
  void follow(const SensorData& data, ProxyPair pair);
  void merge_overlaps();
  [[nodiscard]] bool has_overlap(const PairKey& shapes) const;
  static void raise_events(const SensorData& data, std::span<const Overlap> overlaps);

  std::vector<uint64_t> segments_;  ///< slot << 32 | its number among the segments.
  std::vector<Overlap> overlaps_;
};

/// Raises SensorExit for the bodies that were disabled in this tick.
inline void end_overlaps_of_disabled(const Bodies& bodies, PairTable<Touch>& sensed, EventLog& events) {
  end_pairs_of_disabled(bodies, sensed, EventType::SensorExit, events);
}

}  // namespace fixstep::detail
