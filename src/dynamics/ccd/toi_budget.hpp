#pragma once

#include "math/unit.hpp"

namespace fixstep::detail {

/// Bounds the work that continuous collision does for one body in a tick.
///
/// A light ball between a wall and a heavy ball takes hundreds of real hits in a tick, and should get them all. But
/// inelastic bodies can hit each other without end in a finite time (inelastic collapse). So an impact of restitution e
/// costs 1 + 255 (1 - e)^2, a search 1 for every 4 iterations, and an event at which nothing closes 32.
class ToiBudget {
 public:
  static constexpr uint16_t false_alarm_cost = 32;
  static uint16_t impact_cost(int64_t restitution) {
    const int64_t loss = Fixed::raw_one - restitution;
    return static_cast<uint16_t>(1 + ((255 * mul(loss, loss)) >> 32));
  }
  static uint16_t search_cost(uint32_t iterations) { return static_cast<uint16_t>(iterations / 4); }

  void spend(uint16_t cost) { used_ = std::min<uint16_t>(used_ + cost, halting_cost); }

  /// For a body that the solver has just taken again. One that is jammed stays so, but may move.
  void refill() { used_ = is_jammed() ? jamming_cost : 0; }

  /// The body no longer bounces, and the contact solver has it in the next tick.
  [[nodiscard]] bool is_jammed() const { return used_ >= jamming_cost; }
  /// It also stands still for the rest of this tick.
  [[nodiscard]] bool is_halted() const { return used_ == halting_cost; }

 private:
  static constexpr uint16_t jamming_cost = 1024;
  static constexpr uint16_t halting_cost = 3 * jamming_cost;

  uint16_t used_ = 0;
};

}  // namespace fixstep::detail
