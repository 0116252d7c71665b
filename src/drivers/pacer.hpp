#pragma once

#include "fixstep/tick.hpp"

namespace fixstep::detail {

/// The clock itself, or the steady clock if it is empty.
TickClock or_steady(TickClock clock);

/// Throws Error if the scale is out of range.
void validate_time_scale(Fixed scale);

/// Turns readings of a clock into due ticks. It keeps the remainder exactly, so the tick count never drifts.
class Pacer {
 public:
  /// Throws Error for options that are out of range.
  Pacer(const FixedRateOptions& options, std::chrono::nanoseconds now);

  /// Counts the time since the last reading, at the pace that is set.
  void advance(std::chrono::nanoseconds now, uint32_t tick_rate);
  /// Takes one tick off those that are due.
  void consume() { due_ -= due_ != 0 ? 1 : 0; }

  [[nodiscard]] uint64_t due() const { return due_; }
  [[nodiscard]] bool ready() const { return due_ != 0 && !paused; }
  /// The part of the next tick that has passed: 1 if it is due.
  [[nodiscard]] Fixed fraction() const;
  /// From the last reading until the next tick is due. Empty if paused, or if the time scale is 0.
  [[nodiscard]] std::optional<std::chrono::nanoseconds> time_to_next(uint32_t tick_rate) const;

  /// Call `advance` before changing these.
  Fixed time_scale;
  bool paused;

 private:
  std::chrono::nanoseconds latest_;
  uint64_t most_due_;
  uint64_t due_ = 0;
  int64_t remainder_ = 0;  ///< In billionths of a tick, with 32 fraction bits.
};

}  // namespace fixstep::detail
