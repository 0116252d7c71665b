#include "drivers/pacer.hpp"

#include <algorithm>

namespace fixstep::detail {
namespace {

using std::chrono::nanoseconds;

constexpr int64_t nanoseconds_per_second = 1'000'000'000;
constexpr int64_t owed_per_tick = nanoseconds_per_second * Fixed::raw_one;
constexpr Fixed max_time_scale = 1000;

}  // namespace

TickClock or_steady(TickClock clock) {
  if (clock) return clock;
  return [] { return std::chrono::duration_cast<nanoseconds>(std::chrono::steady_clock::now().time_since_epoch()); };
}

void validate_time_scale(Fixed scale) {
  if (scale < 0 || scale > max_time_scale) throw Error(ErrorCode::OutOfRange, "time_scale", "must be from 0 to 1000");
}

Pacer::Pacer(const FixedRateOptions& options, nanoseconds now)
    : time_scale(options.time_scale),
      paused(options.paused),
      latest_(now),
      most_due_(options.drop_excess ? options.catch_up_limit : UINT64_MAX) {
  validate_time_scale(time_scale);
  if (options.catch_up_limit == 0) throw Error(ErrorCode::OutOfRange, "catch_up_limit", "must be at least 1");
}

void Pacer::advance(nanoseconds now, uint32_t tick_rate) {
  if (now <= latest_) return;
  const uint64_t elapsed = static_cast<uint64_t>(now.count()) - static_cast<uint64_t>(latest_.count());
  latest_ = now;
  if (paused) return;
  // At most 2^64 * 2^42 * 2^14, and under 2^58 whole ticks.
  const UInt128 total = umul_wide(elapsed, static_cast<uint64_t>(time_scale.raw()) * tick_rate) +
                        static_cast<UInt128>(static_cast<uint64_t>(remainder_));
  const auto ticks = static_cast<uint64_t>(total / static_cast<UInt128>(static_cast<uint64_t>(owed_per_tick)));
  remainder_ = static_cast<int64_t>(static_cast<uint64_t>(total) - ticks * owed_per_tick);
  due_ = std::min(due_ + ticks, most_due_);
}

Fixed Pacer::fraction() const { return due_ != 0 ? Fixed{1} : Fixed::from_raw(remainder_ / nanoseconds_per_second); }

std::optional<nanoseconds> Pacer::time_to_next(uint32_t tick_rate) const {
  if (ready()) return nanoseconds{0};
  if (paused || time_scale == 0) return {};
  const int64_t per_nanosecond = time_scale.raw() * tick_rate;
  return nanoseconds{(owed_per_tick - remainder_ + per_nanosecond - 1) / per_nanosecond};
}

}  // namespace fixstep::detail
