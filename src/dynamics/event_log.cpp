#include "dynamics/event_log.hpp"

#include <tuple>

#include "broadphase/scratch.hpp"
#include "geometry/sweep.hpp"

namespace fixstep::detail {

void EventLog::clear() {
  events_.clear();
  ranks_.clear();
}

Event& EventLog::add(const Bodies& bodies, EventType type, Moment moment, const PairKey& shapes) {
  constexpr int wave_bits = 63 - time_bits;
  const bool alone = shapes.b == none;
  append(ranks_, {static_cast<uint64_t>(moment.time) << wave_bits | std::min(moment.wave, (1U << wave_bits) - 1),
                  bodies.serial[shapes.a], alone ? 0 : bodies.serial[shapes.b], shapes.item_a << 16 | shapes.item_b,
                  static_cast<uint32_t>(events_.size())});
  if (events_.size() == events_.capacity()) grow_for_appending(events_);
  Event& event = events_.emplace_back();
  event.type = type;
  event.time = fixed(moment.time >> (time_bits - Fixed::fraction_bits));
  event.a = bodies.shape_ref(shapes.a, shapes.item_a);
  if (!alone) event.b = bodies.shape_ref(shapes.b, shapes.item_b);
  return event;
}

void EventLog::add_end_of_bounce() {
  Rank rank = ranks_.back();
  const Event begin = events_[rank.event++];
  append(ranks_, rank);
  append(events_, {.type = EventType::ContactEnd, .time = begin.time, .a = begin.a, .b = begin.b});
}

void EventLog::add_begin(const Bodies& bodies, Moment moment, const PairKey& shapes, const Blow& blow) {
  Event& event = add(bodies, EventType::ContactBegin, moment, shapes);
  event.point = fixed(blow.point);
  event.normal = fixed(blow.normal);
  event.closing_speed = fixed(std::max<int64_t>(blow.closing_speed, 0));
  event.impulse = fixed(blow.impulse);
}

void EventLog::sort() {
  const auto precedes = [](const Rank& a, const Rank& b) {
    if (a.moment != b.moment) return a.moment < b.moment;
    if (a.serial_a != b.serial_a) return a.serial_a < b.serial_a;
    return std::tie(a.serial_b, a.shapes, a.event) < std::tie(b.serial_b, b.shapes, b.event);
  };
  // Impacts come in order.
  if (std::is_sorted(ranks_.begin(), ranks_.end(), precedes)) return;
  std::sort(ranks_.begin(), ranks_.end(), precedes);
  // Follow each cycle of the permutation, so that no second array of events is needed.
  for (uint32_t start = 0; start < ranks_.size(); ++start) {
    if (ranks_[start].event == start) continue;
    const Event first = events_[start];
    uint32_t to = start;
    for (uint32_t from = std::exchange(ranks_[to].event, to); from != start;
         from = std::exchange(ranks_[to].event, to)) {
      events_[std::exchange(to, from)] = events_[from];
    }
    events_[to] = first;
  }
}

}  // namespace fixstep::detail
