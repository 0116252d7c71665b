#include "dynamics/sensors/sensor_stage.hpp"

#include <tuple>

#include "dynamics/integrate/bounds.hpp"
#include "dynamics/sensors/sensor_overlap.hpp"

namespace fixstep::detail {
namespace {

/// A body's path through the tick: its finished legs, and then its flight.
class Path {
 public:
  Path(const Tick& tick, const Proxy& proxy, std::span<const uint64_t> legs)
      : tick_(tick), proxy_(proxy), legs_(legs), ejection_(time_of_ejection(tick, proxy.slot)) {}

  /// The motion from `time` on, which must not go back. Lowers `end` to the next bend.
  Sweep from(int64_t time, int64_t& end) {
    if (time >= ejection_) return {&proxy_.child->hull, tick_.sweep(proxy_, ejection_).start};
    end = std::min(end, ejection_);
    for (; !legs_.empty(); legs_ = legs_.subspan(1)) {
      const Leg& leg = tick_.legs[static_cast<uint32_t>(legs_.front())];
      if (leg.end <= time) continue;
      end = std::min(end, leg.end);
      return sweep_of(*proxy_.child, leg.start, leg.motion, time);
    }
    return tick_.sweep(proxy_, time);
  }

 private:
  const Tick& tick_;
  const Proxy& proxy_;
  std::span<const uint64_t> legs_;
  int64_t ejection_;  ///< From then on it stands on the bound.
};

}  // namespace

void SensorStage::sort_legs(const Tick& tick) {
  fit(legs_, tick.legs.size());
  for (uint32_t leg = 0; leg < legs_.size(); ++leg) legs_[leg] = uint64_t{tick.legs[leg].slot} << 32 | leg;
  std::sort(legs_.begin(), legs_.end());
}

std::span<const uint64_t> SensorStage::legs_of(const Tick& tick, uint32_t slot) const {
  auto first = std::lower_bound(legs_.begin(), legs_.end(), uint64_t{slot} << 32);
  auto last = first;
  for (; last != legs_.end() && *last >> 32 == slot; ++last) {
    // A mover's bends are void once a pocket has stopped it on its straight flight.
    if (tick.legs[static_cast<uint32_t>(*last)].motion.local_time == 0) first = last;
  }
  return {legs_.data() + (first - legs_.begin()), static_cast<size_t>(last - first)};
}

void SensorStage::follow(const Tick& tick, ProxyPair pair) {
  pair = tick.by_age(pair);
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  Path path_a{tick, a, legs_of(tick, a.slot)};
  Path path_b{tick, b, legs_of(tick, b.slot)};
  for (int64_t time = 0, end = 0; time < whole_tick; time = end) {
    end = whole_tick;
    const OverlapSearch search{path_a.from(time, end), path_b.from(time, end)};
    const int64_t piece = search.longest_piece();
    for (int64_t start = 0; start < end - time; start += piece) {
      const std::optional<Interval> overlap = search.within({start, std::min(start + piece, end - time)});
      if (!overlap) continue;
      if (senses(*a.child, *b.child)) append(visits_, {shapes_of(a, b), time + overlap->first, time + overlap->last});
      if (senses(*b.child, *a.child)) append(visits_, {shapes_of(b, a), time + overlap->first, time + overlap->last});
    }
  }
}

/// Joins the visits of a shape's parts and of a path's legs.
void SensorStage::merge_visits() {
  const auto rank = [](const Visit& visit) {
    return std::tuple{visit.shapes.slots(), visit.shapes.items(), visit.first};
  };
  std::sort(visits_.begin(), visits_.end(), [&](const Visit& a, const Visit& b) { return rank(a) < rank(b); });
  size_t count = 0;
  for (const Visit& visit : visits_) {
    if (count != 0 && visits_[count - 1].shapes == visit.shapes && visit.first <= visits_[count - 1].last) {
      visits_[count - 1].last = std::max(visits_[count - 1].last, visit.last);
    } else {
      visits_[count++] = visit;
    }
  }
  visits_.resize(count);
}

void SensorStage::report(Tick& tick, std::span<const Visit> visits) {
  const PairKey shapes = visits.front().shapes;
  const auto raise = [&](EventType type, int64_t time) { tick.events.add(type, {time}, shapes); };
  PairTable<Touch>& sensed = tick.pairs.sensed;
  const bool was_inside = keep_touch(sensed, shapes);
  if (was_inside && visits.front().first != 0) raise(EventType::SensorExit, 0);
  for (const Visit& visit : visits) {
    if (!was_inside || visit.first != 0) raise(EventType::SensorEnter, visit.first);
    if (visit.last != whole_tick) raise(EventType::SensorExit, visit.last);
  }
  const bool is_inside = visits.back().last == whole_tick;
  if (is_inside && !was_inside) sensed.add({shapes, true});
  if (was_inside && !is_inside) sensed.erase(sensed.find(shapes));
}

void SensorStage::run(Tick& tick) {
  const std::vector<ProxyPair>& pairs = tick.pair_lists.of(PairKind::Sensor);
  if (!pairs.empty()) {
    sort_legs(tick);
    visits_.clear();
    for (const ProxyPair& pair : pairs) follow(tick, pair);
    merge_visits();
    for (size_t begin = 0, end = 0; begin < visits_.size(); begin = end) {
      while (end < visits_.size() && visits_[end].shapes == visits_[begin].shapes) ++end;
      report(tick, {visits_.data() + begin, end - begin});
    }
  }
  end_touches(tick.pairs.sensed, EventType::SensorExit, {}, tick.events, unseen);
}

}  // namespace fixstep::detail
