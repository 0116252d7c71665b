#include "net/server/scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "drivers/pacer.hpp"

namespace fixstep::detail::net {
namespace {

constexpr std::chrono::milliseconds least_budget{5};
/// A round may take this many times as long as the network did before it. With a fixed budget, a busy server would
/// spend nearly all its time on the network.
constexpr int budget_per_network_time = 4;
/// The time constant of the decay, so a match that used all the time would settle at this much.
constexpr std::chrono::duration<double> usage_memory{2};

}  // namespace

Scheduler::Scheduler(TickClock clock)
    : clock_(or_steady(std::move(clock))), last_round_(clock_()), round_end_(last_round_) {}

void Scheduler::add() {
  order_.push_back(usage_.size());
  usage_.emplace_back();
}

void Scheduler::remove(size_t match) {
  usage_.erase(usage_.begin() + static_cast<ptrdiff_t>(match));
  std::erase(order_, usage_.size());
}

bool Scheduler::run_round(const std::function<void(size_t match, const MayPlay& may_play)>& turn) {
  const Time start = clock_();
  const Time budget = std::max<Time>(least_budget, budget_per_network_time * (start - round_end_));
  decay(start);
  std::sort(order_.begin(), order_.end(), [&](size_t a, size_t b) { return usage_[a].recent < usage_[b].recent; });

  Time spent{};  // By the turns that are over.
  bool out_of_time = false;
  size_t match = 0;
  std::optional<Time> first_tick;  // Of the present turn.
  const MayPlay may_play = [&] {
    const Time now = clock_();
    if (costly(match) && now < pause_end_) return false;
    out_of_time = out_of_time || spent + (now - first_tick.value_or(now)) >= budget;
    if (!out_of_time && !first_tick) first_tick = now;
    return !out_of_time;
  };
  // A turn may add a match, which waits for the next round.
  for (size_t place = 0, count = order_.size(); place < count; ++place) {
    match = order_[place];
    first_tick.reset();
    turn(match, may_play);
    if (!first_tick) continue;
    const Time now = clock_();
    const Time used = now - *first_tick;
    spent += used;
    usage_[match] = {usage_[match].recent + used, now};
    if (used > least_budget && costly(match) && cheap_match_played_since(*first_tick - std::chrono::seconds{1})) {
      pause_end_ = now + used - least_budget;
    }
  }
  round_end_ = clock_();
  return out_of_time;
}

bool Scheduler::costly(size_t match) const { return usage_[match].recent > usage_memory / 10; }

void Scheduler::decay(Time now) {
  const double kept = std::exp((last_round_ - now) / usage_memory);
  last_round_ = now;
  for (Usage& usage : usage_) {
    // Stop short of subnormal numbers, whose arithmetic is slow.
    usage.recent = usage.recent < Time{1} ? Time{} : usage.recent * kept;
  }
}

bool Scheduler::cheap_match_played_since(Time moment) const {
  return std::any_of(order_.begin(), order_.end(),
                     [&](size_t match) { return !costly(match) && usage_[match].last_played >= moment; });
}

}  // namespace fixstep::detail::net
