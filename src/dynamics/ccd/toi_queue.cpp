#include "dynamics/ccd/toi_queue.hpp"

#include <hwy/cache_control.h>

#include "dynamics/collide/contact_rows.hpp"
#include "dynamics/collide/material.hpp"
#include "dynamics/collide/surface_filter.hpp"
#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {
namespace {

/// A search that looks at a pair this often tires the bodies as one elastic hit does. That bounds what a body which is
/// wedged, or spins fast among many others, can cost.
constexpr uint32_t looks_per_fatigue = 4;

/// Whether a pair is a candidate on any grid. A search of another may still take long, or tire, and that must not
/// count.
bool boxes_meet(const Tick& tick, const Proxy& a, const Proxy& b) {
  const auto box = [&](const Proxy& proxy) {
    return swept_box(*proxy.child, tick.bodies.pose(proxy.slot), tick.motions[proxy.slot], 8);
  };
  return box(a).overlaps(box(b));
}

bool spins(const Tick& tick, const Proxy& proxy) {
  return tick.motions[proxy.slot].rotation != 0 && !proxy.child->disc;
}

/// A search that tires gives a time at which the center is still outside, and goes on from there.
int64_t time_of_entry(Sweep mouth, Sweep center, int64_t span) {
  constexpr int most_searches = 64;
  const int64_t touch = Tolerances{*mouth.hull, *center.hull}.touch();
  int64_t time = 0;
  for (int search = 0; search < most_searches; ++search) {
    const int64_t wait = time_of_touch(mouth, center, span - time);
    if (wait == never) return never;
    time += wait;
    mouth.start = mouth.at(wait);
    center.start = center.at(wait);
    if (collide(*mouth.hull, mouth.start, *center.hull, center.start, INT64_MIN).gap <= 2 * touch) return time;
  }
  return never;
}

bool can_change_course(const Tick& tick, const Proxy& proxy) {
  return yields(proxy.child->motion_type) && !tick.motions[proxy.slot].has(motion_flag::halted);
}

/// How deep a pair may sink before it counts as an impact. The resting solver's pairs get room to be soft in, and so do
/// those that it will have in the next tick; there the impact only guards against crushing.
int64_t allowed_depth(const Tick& tick, const Proxy& a, const Proxy& b, const Contact* contact) {
  const Tolerances tolerances{a.child->hull, b.child->hull};
  const uint16_t flags = tick.motions[a.slot].flags | tick.motions[b.slot].flags;
  const bool jammed = (flags & motion_flag::jammed) != 0;
  if (contact == nullptr)
    return jammed && yields(a.child->motion_type) && yields(b.child->motion_type) ? tolerances.margin() : 0;
  const int64_t restitution = restitution_of(tick.settings, *a.child, *b.child);
  const bool struck = (flags & motion_flag::disturbed) != 0 && !jammed && restitution != 0;
  return struck && mul(closing_travel(tick, *contact), restitution) > bounce_threshold(tick, a, b, true)
             ? 0
             : tolerances.crush();
}

/// The pairs that earlier stages could not clear of an impact.
ShortList pick_doubtful(const Tick& tick, const NarrowPhase& narrow, Run candidates, ShortList picked) {
  const Sighting* const sightings = narrow.sightings().data();
  const uint32_t sighted = std::min(candidates.end, static_cast<uint32_t>(narrow.sightings().size()));
  const ProxyPair* const pairs = tick.pair_lists.of(PairKind::Impulse).data();
  const Proxy* const proxies = &tick.broadphase[0];
  const Motion* const motions = tick.motions.data();
  const bool as_launched = tick.pair_lists.of(PairKind::Push).empty() && narrow.solved().empty();
  uint32_t i = candidates.begin;
  for (; as_launched && i < sighted; ++i) picked.add_if(!sightings[i].aloof, i);
  for (; i < sighted; ++i) {
    const int flags = motions[proxies[pairs[i].a].slot].flags | motions[proxies[pairs[i].b].slot].flags;
    const int cleared = (int{sightings[i].aloof} & int{(flags & motion_flag::steered) == 0}) |
                        (int{sightings[i].clear} & int{(flags & motion_flag::disturbed) == 0});
    picked.add_if(cleared == 0, i);
  }
  for (; i < candidates.end; ++i) picked.add(i);
  return picked;
}

}  // namespace

ImpactQueue::Forecast ImpactQueue::forecast(const Tick& tick, ProxyPair pair, int64_t time, const Contact* contact) {
  if (contact != nullptr && contact->embedded) return {pair, never, 0};
  pair = tick.by_age(pair);
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  const int64_t depth = allowed_depth(tick, a, b, contact);
  int64_t wait = never;
  uint32_t looks = 0;
  if (a.child->disc && b.child->disc) {
    wait = time_of_circles(tick.center_at(b.slot, time) - tick.center_at(a.slot, time),
                           tick.motions[b.slot].displacement - tick.motions[a.slot].displacement,
                           a.child->hull.radius + b.child->hull.radius - depth,
                           Tolerances{a.child->hull, b.child->hull}.touch(), whole_tick - time);
  } else if (const bool spinning = spins(tick, a) || spins(tick, b); !spinning || boxes_meet(tick, a, b)) {
    const SurfaceFilter filter{tick.bodies, tick.non_moving, a, b};
    wait = time_of_touch(tick.sweep(a, time), tick.sweep(b, time), whole_tick - time, depth, &filter, &looks);
    if (looks >= looks_per_fatigue && !spinning && !boxes_meet(tick, a, b)) looks = 0;
  }
  return {pair, wait == never ? never : time + wait, depth, static_cast<uint16_t>(looks / looks_per_fatigue)};
}

/// Most pairs are ruled out by the gap that the narrow phase saw.
FIXSTEP_HOT ImpactQueue::Forecast ImpactQueue::first_forecast(const Tick& tick, ProxyPair pair,
                                                              const Sighting* sighting) {
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  const Motion& first = tick.motions[a.slot];
  const Motion& second = tick.motions[b.slot];
  const Tolerances tolerances{a.child->hull, b.child->hull};
  const Forecast nothing{pair, never, 0};
  const Vec relative = second.displacement - first.displacement;
  const bool resting = sighting != nullptr && sighting->contact != none;
  if (!resting && a.child->disc && b.child->disc) {
    const Vec apart = raw(tick.bodies.center[b.slot]) - raw(tick.bodies.center[a.slot]);
    return circles_may_meet(apart, relative, a.child->hull.radius + b.child->hull.radius + tolerances.touch())
               ? forecast(tick, pair, 0, nullptr)
               : nothing;
  }
  if (sighting == nullptr) return forecast(tick, pair, 0, nullptr);
  if (!resting) {
    const int64_t swing =
        mul_magnitude(first.rotation, a.child->hull.swing) + mul_magnitude(second.rotation, b.child->hull.swing);
    return sighting->gap > sum_norm(relative) + swing + tolerances.touch() ? nothing : forecast(tick, pair, 0, nullptr);
  }
  return forecast(tick, pair, 0, &tick.pairs.contacts[sighting->contact]);
}

FIXSTEP_SHORT uint32_t ImpactQueue::party_of(Tick& tick, uint32_t slot) {
  uint32_t& record = tick.motions[slot].record;
  if (record == none) {
    record = static_cast<uint32_t>(parties_.size());
    append(parties_, {slot});
  }
  return record;
}

void ImpactQueue::book(Tick& tick, const Forecast& forecast, bool pocket) {
  if (forecast.time == never) return;
  if (is_gone_at(tick, tick.broadphase[forecast.pair.a].slot, forecast.time) ||
      is_gone_at(tick, tick.broadphase[forecast.pair.b].slot, forecast.time))
    return;
  const auto number = static_cast<uint32_t>(appointments_.size());
  Appointment appointment{forecast.pair, forecast.depth};
  appointment.pocket = pocket;
  for (size_t side = 0; side < 2; ++side) {
    appointment.party[side] = party_of(tick, tick.broadphase[side == 0 ? forecast.pair.a : forecast.pair.b].slot);
    Party& party = parties_[appointment.party[side]];
    appointment.course[side] = party.course;
    appointment.next[side] = std::exchange(party.latest, number);
  }
  append(appointments_, appointment);
  append(heap_, {forecast.time, number});
  std::push_heap(heap_.begin(), heap_.end());
}

void ImpactQueue::predict_pockets(Tick& tick, ProxyPair pair, int64_t time) {
  if (!pockets(*tick.broadphase[pair.a].child, *tick.broadphase[pair.b].child)) std::swap(pair.a, pair.b);
  const Proxy& pocket = tick.broadphase[pair.a];
  const Proxy& body = tick.broadphase[pair.b];
  if (!pockets(*pocket.child, *body.child) || tick.motions[body.slot].has(motion_flag::taken)) return;
  // A compound's center may be far from all of its shapes.
  if (!boxes_meet(tick, pocket, body)) return;
  point_.size = body.child->hull.size;
  const Sweep mouth = tick.sweep(pocket, time);
  const Sweep center{&point_, {tick.center_at(body.slot, time), {}}, tick.motions[body.slot].displacement};
  // A center on the rim, where a pocket left it, may be flicked back out.
  const int64_t gap = collide(*mouth.hull, mouth.start, point_, center.start, INT64_MIN).gap;
  const int64_t wait = gap < -Tolerances{point_, point_}.touch() ? 0 : time_of_entry(mouth, center, whole_tick - time);
  if (wait != never) book(tick, {pair, time + wait, 0}, true);
}

void ImpactQueue::begin(Tick& tick, const NarrowPhase& narrow) {
  const std::span<const Sighting> sightings = narrow.sightings();
  const std::vector<ProxyPair>& pairs = tick.pair_lists.of(PairKind::Impulse);
  const uint32_t chunk_count = tick.workers.chunks(pairs.size(), 2048);
  if (forecasts_.size() < chunk_count) forecasts_.resize(chunk_count);
  tick.workers.split(pairs.size(), chunk_count, [&](uint32_t first, uint32_t last, uint32_t chunk) {
    ShortList::Room room;
    for (uint32_t from = first; from < last; from += batch_length) {
      const Run batch{from, std::min(from + batch_length, last)};
      for (const uint32_t i : pick_doubtful(tick, narrow, batch, ShortList{room}).items()) {
        const Forecast found = first_forecast(tick, pairs[i], i < sightings.size() ? &sightings[i] : nullptr);
        if (found.time != never) append(forecasts_[chunk], found);
      }
    }
  });
  for (std::vector<Forecast>& chunk : forecasts_) {
    for (const Forecast& found : chunk) book(tick, found, false);
    chunk.clear();
  }
  for (const ProxyPair& pair : tick.pair_lists.of(PairKind::Sensor)) predict_pockets(tick, pair, 0);
}

void ImpactQueue::predict_near(Tick& tick, uint32_t proxy, int64_t time) {
  const Proxy self = tick.broadphase[proxy];
  const Motion& own = tick.motions[self.slot];
  const Aabb box = swept_box(*self.child, tick.pose_at(self, own.local_time), own, self.child->pad / 8 + 16);
  if (tick.bodies.archetypes.any_sensor()) {
    tick.pair_lists.widen(proxy, box);
  } else {
    tick.broadphase.widen(proxy, box, nullptr);
  }
  near_.count = 0;
  tick.broadphase.find_near(proxy, box, near_);
  for (const uint32_t neighbor : std::span{near_.b.data(), near_.count}) {
    if (neighbor == proxy) continue;
    const Proxy& other = tick.broadphase[neighbor];
    const Motion& motion = tick.motions[other.slot];
    if (motion.has(motion_flag::taken) || (motion.record != none && parties_[motion.record].unpredicted)) continue;
    if (self.child->disc && other.child->disc && !other.child->sensor && !self.child->sensor) {
      const int64_t reach =
          self.child->hull.radius + other.child->hull.radius + Tolerances{self.child->hull, other.child->hull}.touch();
      if (!circles_may_meet(tick.center_at(other.slot, time) - tick.center_at(self.slot, time),
                            motion.displacement - own.displacement, reach))
        continue;
    }
    const PairKind kind = tick.pair_lists.kind_of(proxy, neighbor);
    if (kind == PairKind::Sensor) predict_pockets(tick, {proxy, neighbor}, time);
    if (kind != PairKind::Impulse || (!can_change_course(tick, self) && !can_change_course(tick, other))) continue;
    const ProxyPair pair = tick.by_age({proxy, neighbor});
    const bool may_rest = ((own.flags | motion.flags) & (motion_flag::solved | motion_flag::loaded)) != 0;
    const uint32_t row =
        may_rest ? tick.pairs.contacts.find(children_of(tick.broadphase[pair.a], tick.broadphase[pair.b])) : none;
    const Forecast found = forecast(tick, pair, time, row == none ? nullptr : &tick.pairs.contacts[row]);
    parties_[own.record].tire(found.fatigue);
    if (motion.record != none && parties_[motion.record].turned) parties_[motion.record].tire(found.fatigue);
    book(tick, found, false);
  }
}

void ImpactQueue::predict_anew(Tick& tick, int64_t time) {
  for (const uint32_t party : turned_) {
    ++parties_[party].course;
    parties_[party].unpredicted = true;
  }
  // Of two bodies in one wave the later books their appointment, as by then the earlier has its new box.
  for (const uint32_t party : turned_) {
    const uint32_t slot = parties_[party].slot;
    parties_[party].unpredicted = false;
    if (tick.motions[slot].has(motion_flag::taken)) continue;
    for (uint32_t proxy = tick.broadphase.first_of(slot); proxy != none; proxy = tick.broadphase[proxy].next)
      predict_near(tick, proxy, time);
  }
  for (const uint32_t party : turned_) parties_[party].turned = false;
  turned_.clear();
}

bool ImpactQueue::is_alone(uint32_t number) const {
  for (const uint32_t own : appointments_[number].party) {
    for (uint32_t other = parties_[own].latest; other != none;) {
      const Appointment& appointment = appointments_[other];
      const size_t side = appointment.party[0] == own ? 0 : 1;
      if (appointment.course[side] != parties_[own].course) break;
      if (other != number && stands(appointment)) return false;
      other = appointment.next[side];
    }
  }
  return true;
}

/// As std::pop_heap, which branches on a coin toss at every level.
FIXSTEP_HOT void ImpactQueue::drop_earliest() {
  Due* const heap = heap_.data();
  const size_t last = heap_.size() - 1;
  size_t hole = 0;
  for (size_t child = 1; child < last; child = 2 * hole + 1) {
    child += static_cast<size_t>(heap[child + 1].time < heap[child].time);
    heap[std::exchange(hole, child)] = heap[child];
  }
  heap[hole] = heap[last];
  heap_.pop_back();
  if (hole != last) std::push_heap(heap, heap + hole + 1);
}

int64_t ImpactQueue::take_next(std::vector<uint32_t>& due) {
  due.clear();
  int64_t time = never;
  while (!heap_.empty() && heap_.front().time <= time) {
    const Due first = heap_.front();
    drop_earliest();
    if (!stands(appointments_[first.appointment])) continue;
    time = first.time;
    append(due, first.appointment);
  }
  return time;
}

void ImpactQueue::prefetch_next(const Tick& tick) const {
  // A short queue means a small world, which is in the cache.
  if (heap_.size() < 32) return;
  const Appointment& next = appointments_[heap_.front().appointment];
  for (const uint32_t proxy : {next.pair.a, next.pair.b}) {
    const uint32_t slot = tick.broadphase[proxy].slot;
    tick.broadphase.prefetch(proxy);
    hwy::Prefetch(tick.broadphase[proxy].child);
    hwy::Prefetch(&tick.motions[slot].displacement);
    hwy::Prefetch(&tick.motions[slot].flags);
    hwy::Prefetch(&tick.bodies.center[slot]);
    hwy::Prefetch(&tick.bodies.velocity[slot]);
    hwy::Prefetch(&tick.bodies.angular_velocity[slot]);
  }
}

void ImpactQueue::end(Tick& tick) {
  for (const Party& party : parties_) tick.motions[party.slot].record = none;
  parties_.clear();
  appointments_.clear();
}

}  // namespace fixstep::detail
