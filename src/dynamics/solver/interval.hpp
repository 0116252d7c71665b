#pragma once

#include "geometry/sweep.hpp"
#include "state/bodies/archetype.hpp"

namespace fixstep::detail {

/// The solver starts and stops only at the ends of slices of the tick.
inline constexpr uint32_t tick_slices = 256;
inline constexpr int64_t slice_time = whole_tick / tick_slices;

/// The part of a tick that one run of the solver covers, and its substeps.
struct SolverInterval {
  SolverInterval(const Timing& timing, uint32_t first_slice, uint32_t slice_count, uint32_t substep_count)
      : start(first_slice * slice_time),
        end(start + slice_count * slice_time),
        slices(slice_count),
        substeps(substep_count),
        per_second((int64_t{timing.rate} * substeps * tick_slices + slices / 2) / slices),
        seconds((timing.tick_seconds / tick_slices * slices / substeps) | 1),
        shrink_((int64_t{slices} * timing.substeps << 32) / (int64_t{tick_slices} * substeps)),
        grow_((int64_t{tick_slices} * substeps << 32) / (int64_t{slices} * timing.substeps)) {}

  [[nodiscard]] bool is_whole_tick() const { return slices == tick_slices; }

  [[nodiscard]] bool has_stored_substep() const { return shrink_ == Fixed::raw_one; }
  /// Contacts and joints store their impulses for a substep of the world's setting. These convert from and to that.
  /// A stored impulse stops at `limit`.
  [[nodiscard]] FIXSTEP_HOT int64_t from_stored(int64_t impulse) const {
    return has_stored_substep() ? impulse : mul(impulse, shrink_);
  }
  [[nodiscard]] FIXSTEP_HOT int64_t to_stored(int64_t impulse, int64_t limit) const {
    return has_stored_substep() ? impulse : clamp_abs(saturate(mul_wide(impulse, grow_) >> 32), limit);
  }

  int64_t start;  ///< A time in the tick.
  int64_t end;
  uint32_t slices;
  uint32_t substeps;
  int64_t per_second;  ///< Substeps, to the nearest whole number.
  int64_t seconds;     ///< Of a substep, in Q2.62. It is odd, as `odd_portion` requires.

 private:
  int64_t shrink_;
  int64_t grow_;
};

}  // namespace fixstep::detail
