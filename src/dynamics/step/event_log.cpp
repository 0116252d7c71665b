#include "dynamics/step/event_log.hpp"

#include <tuple>

#include "base/containers/scratch.hpp"
#include "geometry/sweep.hpp"

namespace fixstep::detail {

void EventLog::clear() {
  events_.clear();
  ranks_.clear();
}

Event& EventLog::add(EventType type, Moment moment, const PairKey& shapes) {
  constexpr int wave_bits = 63 - time_bits;
  append(ranks_, {static_cast<uint64_t>(moment.time) << wave_bits | std::min(moment.wave, (1U << wave_bits) - 1),
                  shapes.a, shapes.b, shapes.item_a << 16 | shapes.item_b, static_cast<uint32_t>(events_.size())});
  Event& event = append(events_, blank_);
  event.type = type;
  event.time = fixed(moment.time >> (time_bits - Fixed::fraction_bits));
  event.a.shape = shapes.item_a;
  event.b.shape = shapes.item_b;
  return event;
}

void EventLog::add_begin(Moment moment, const PairKey& shapes, const Blow& blow) {
  Event& event = add(EventType::ContactBegin, moment, shapes);
  event.point = fixed(blow.point);
  event.normal = fixed(blow.normal);
  event.closing_speed = fixed(std::max<int64_t>(blow.closing_speed, 0));
  event.impulse = fixed(blow.impulse);
}

void EventLog::name_and_sort(const Bodies& bodies, const Workers& workers) {
  workers.each(events_.size(), bodies_per_thread / 4, [&](uint32_t number) {
    Event& event = events_[number];
    Rank& rank = ranks_[number];
    const auto a = static_cast<uint32_t>(rank.a);
    const auto b = static_cast<uint32_t>(rank.b);
    event.a = bodies.shape_ref(a, event.a.shape);
    event.b = b == none ? ShapeRef{} : bodies.shape_ref(b, event.b.shape);
    rank.a = bodies.serial[a];
    rank.b = b == none ? 0 : bodies.serial[b];
  });
  sort();
}

void EventLog::sort() {
  const auto precedes = [](const Rank& x, const Rank& y) {
    if (x.moment != y.moment) return x.moment < y.moment;
    if (x.a != y.a) return x.a < y.a;
    return std::tie(x.b, x.shapes, x.event) < std::tie(y.b, y.shapes, y.event);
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
