#pragma once

#include <span>
#include <vector>

#include "dynamics/step/tick.hpp"

namespace fixstep::detail {

/// Follows each sensor and what it may meet along their paths, and raises the enters and exits.
class SensorStage {
 public:
  void run(Tick& tick);

 private:
  /// A sensor's shape and another overlap from `first` to `last`, both included.
  struct Visit {
    PairKey shapes;
    int64_t first = 0;
    int64_t last = 0;
  };

  void sort_legs(const Tick& tick);
  [[nodiscard]] std::span<const uint64_t> legs_of(const Tick& tick, uint32_t slot) const;
  void follow(const Tick& tick, ProxyPair pair);
  void merge_visits();
  static void report(Tick& tick, std::span<const Visit> visits);

  std::vector<uint64_t> legs_;  ///< slot << 32 | the number in Tick::legs.
  std::vector<Visit> visits_;
};

}  // namespace fixstep::detail
