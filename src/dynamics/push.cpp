#include "dynamics/push.hpp"

#include "dynamics/material.hpp"
#include "dynamics/surface.hpp"
#include "dynamics/waking.hpp"

namespace fixstep::detail {
namespace {

constexpr size_t pushers_per_thread = 2048;

/// Rounding leaves overlaps this shallow, and they wake nobody.
constexpr int64_t negligible_overlap = 64;

/// apart * (reach / |apart| - 1): the overlap of two circles along the line of their centers, which are at least a
/// 512th of the reach apart.
inline Vec overlap_of_discs(Vec apart, Int128 squared, int64_t reach) {
  const int half_bits = (bit_width(static_cast<UInt128>(squared)) + 1) / 2;
  const uint64_t inverse = rough_inverse_root(high_half(static_cast<UInt128>(squared) << (128 - 2 * half_bits)));
  const uint64_t ratio = high_half(umul_wide(inverse, static_cast<uint64_t>(reach) << (52 - half_bits))) >> 18;
  return scale<32>(apart, std::max<int64_t>(static_cast<int64_t>(ratio) - Fixed::raw_one, 0));
}

}  // namespace

uint32_t PushStage::pusher_of(const Tick& tick, uint32_t proxy) const {
  return pushers_[proxy].simple || !tick.broadphase.is_awake(proxy)
             ? proxy
             : tick.broadphase.first_of(tick.broadphase[proxy].slot);
}

void PushStage::add_pushers(const Tick& tick) {
  const size_t first = pushers_.size();
  fit(pushers_, tick.broadphase.size());
  if (!rebounds_.empty()) fit(rebounds_, pushers_.size());
  const int64_t substep = unit_one / tick.timing.substeps;
  tick.workers.each(pushers_.size() - first, pushers_per_thread, [&](uint32_t offset) {
    const auto number = static_cast<uint32_t>(first + offset);
    const Proxy& proxy = tick.broadphase[number];
    const bool alone = proxy.part->body->parts.size() == 1;
    const bool active = tick.broadphase.is_awake(number) && (alone || tick.broadphase.first_of(proxy.slot) == number);
    pushers_[number] = {raw(tick.bodies.center[proxy.slot]),
                        {},
                        portion(tick.flights[proxy.slot].travel, substep),
                        proxy.part,
                        proxy.slot,
                        active,
                        false,
                        false,
                        alone && proxy.part->disc};
  });
}

void PushStage::add_pairs(Tick& tick) {
  add_pushers(tick);
  const std::vector<ProxyPair>& pairs = tick.candidates.of(PairKind::Push);
  for (; pairs_added_ < pairs.size(); ++pairs_added_) {
    ProxyPair pair = pairs[pairs_added_];
    if (!yields(pushers_[pair.a].part->motion)) std::swap(pair.a, pair.b);
    const Pusher& a = pushers_[pair.a];
    const Pusher& b = pushers_[pair.b];
    if (rebounds_.empty() && restitution_of(tick.settings, *a.part, *b.part) != 0)
      rebounds_.assign(pushers_.size(), {});
    if (a.simple && b.simple && a.active && b.active && yields(b.part->motion)) {
      append(discs_, {pair, 0});
    } else {
      sort_unusual_pair(tick, pair);
    }
  }
}

void PushStage::sort_unusual_pair(const Tick& tick, ProxyPair pair) {
  const Motion other = pushers_[pair.b].part->motion;
  if (!tick.broadphase.is_awake(pair.a) || (yields(other) && !tick.broadphase.is_awake(pair.b)))
    return waiting_.push_back(pair);
  append(pushers_[pair.a].simple && pushers_[pair.b].simple && yields(other) ? discs_ : others_, {pair, 0});
  if (other != Motion::Static) return;
  walls_.push_back(pair);
  pushers_[pusher_of(tick, pair.a)].guarded = true;
}

Pose PushStage::pose_of(const Tick& tick, uint32_t proxy, uint32_t substep) const {
  const Pusher& pusher = pushers_[pusher_of(tick, proxy)];
  const Sweep turning{&pushers_[proxy].part->hull,
                      {pusher.center, tick.bodies.rotation[pusher.slot]},
                      {},
                      tick.flights[pusher.slot].turn};
  return turning.turn == 0 ? turning.start : turning.at(whole_tick / tick.timing.substeps * (substep + 1));
}

Manifold PushStage::manifold_of(const Tick& tick, ProxyPair pair, uint32_t substep, int64_t margin) const {
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  const Pose pose_a = pose_of(tick, pair.a, substep);
  const Pose pose_b = pose_of(tick, pair.b, substep);
  Manifold manifold = surface_manifold(tick, a, pose_a, b, pose_b, margin);
  if (pose_a.position == pose_b.position && a.part->disc && b.part->disc) {
    manifold.normal = parting_direction(tick.bodies.serial[a.slot], tick.bodies.serial[b.slot]);
  }
  return manifold;
}

void PushStage::wake_the_overlapped(Tick& tick, uint32_t substep) {
  sleepers_.clear();
  for (const ProxyPair& pair : waiting_) {
    const Manifold manifold = manifold_of(tick, tick.by_age(pair), substep, -1);
    if (manifold.count == 0 || manifold.least_separation() >= 0) continue;
    keep_touch(tick.pairs.touches,
               shapes_of(tick.broadphase[tick.by_age(pair).a], tick.broadphase[tick.by_age(pair).b]));
    if (manifold.least_separation() > -negligible_overlap) continue;
    sleepers_.push_back(tick.broadphase[tick.broadphase.is_awake(pair.a) ? pair.b : pair.a].slot);
  }
  if (sleepers_.empty()) return;
  for (const uint32_t slot : sleepers_) {
    if (tick.bodies.has(slot, body_flag::awake)) continue;
    stir(tick, slot);
    add_pushers(tick);
    pushers_[tick.broadphase.first_of(slot)].active = true;
  }
  const size_t count = waiting_.size();
  for (size_t i = 0; i < count; ++i) sort_unusual_pair(tick, waiting_[i]);
  waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(count));
  add_pairs(tick);
}

inline void PushStage::add_overlap(uint32_t pusher, Vec overlap, int64_t restitution) {
  pushers_[pusher].overlaps += overlap;
  if (restitution != 0) rebounds_[pusher].overlaps += scale<32>(overlap, restitution);
}

/// Corrects the pushers in `own` at once, and defers the others.
void PushStage::push_discs(const Tick& tick, uint32_t substep, uint32_t begin, uint32_t end, Run own, Share& share) {
  const auto add = [&](uint32_t pusher, Vec overlap, int64_t restitution) {
    if (pusher - own.begin < own.end - own.begin) return add_overlap(pusher, overlap, restitution);
    share.deferred.push_back({pusher, overlap, restitution});
  };
  // About half of the pairs overlap, so they are picked out without a branch.
  std::array<uint32_t, 256> overlapping;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (; begin < end; begin += overlapping.size()) {
    uint32_t count = 0;
    for (uint32_t i = begin; i < std::min<uint32_t>(end, begin + overlapping.size()); ++i) {
      const Pusher& a = pushers_[discs_[i].pair.a];
      const Pusher& b = pushers_[discs_[i].pair.b];
      overlapping[count] = i;
      count +=
          static_cast<uint32_t>(high_half(static_cast<UInt128>(square(b.center - a.center) -
                                                               square(a.part->hull.radius + b.part->hull.radius))) >>
                                63);
    }
    for (const uint32_t i : std::span{overlapping.data(), count}) {
      Meeting& meeting = discs_[i];
      const Pusher& a = pushers_[meeting.pair.a];
      const Pusher& b = pushers_[meeting.pair.b];
      const Vec apart = b.center - a.center;
      const int64_t reach = a.part->hull.radius + b.part->hull.radius;
      if (sum_norm(apart) <= reach >> 8) [[unlikely]] {
        share.unusual.push_back(i);
        continue;
      }
      meeting.first_overlap = meeting.first_overlap == 0 ? substep + 1 : meeting.first_overlap;
      const Vec overlap = overlap_of_discs(apart, square(apart), reach);
      const int64_t restitution = rebounds_.empty() ? 0 : restitution_of(tick.settings, *a.part, *b.part);
      const bool even = a.part->body->mass == b.part->body->mass;
      add(meeting.pair.a, even ? -overlap : -portion(overlap * 2, share_of(*a.part->body, *b.part->body)), restitution);
      add(meeting.pair.b, even ? overlap : portion(overlap * 2, share_of(*b.part->body, *a.part->body)), restitution);
    }
  }
}

void PushStage::push_apart(const Tick& tick, Meeting& meeting, uint32_t substep) {
  const ProxyPair pair = tick.by_age(meeting.pair);
  const Manifold manifold = manifold_of(tick, pair, substep, -1);
  if (manifold.count == 0 || manifold.least_separation() >= 0) return;
  if (meeting.first_overlap == 0) meeting.first_overlap = substep + 1;
  const Part& a = *pushers_[pair.a].part;
  const Part& b = *pushers_[pair.b].part;
  const Vec overlap = along(manifold.normal, -2 * manifold.least_separation());
  const int64_t restitution = restitution_of(tick.settings, a, b);
  if (yields(a.motion))
    add_overlap(pusher_of(tick, pair.a), -portion(overlap, share_of(*a.body, *b.body)), restitution);
  if (yields(b.motion)) add_overlap(pusher_of(tick, pair.b), portion(overlap, share_of(*b.body, *a.body)), restitution);
}

void PushStage::sum_overlaps(const Tick& tick, uint32_t substep) {
  const uint32_t share_count = tick.workers.shares(pushers_.size(), pushers_per_thread);
  tick.workers.split(discs_.size(), share_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    const Run own{Workers::boundary(pushers_.size(), number, share_count),
                  Workers::boundary(pushers_.size(), number + 1, share_count)};
    push_discs(tick, substep, begin, end, own, shares_[number]);
  });
  for (Share& share : shares_) {
    for (const Deferred& deferred : share.deferred)
      add_overlap(deferred.pusher, deferred.overlap, deferred.restitution);
    for (const uint32_t meeting : share.unusual) push_apart(tick, discs_[meeting], substep);
    share.deferred.clear();
    share.unusual.clear();
  }
  for (Meeting& meeting : others_) push_apart(tick, meeting, substep);
}

void PushStage::report_touches(Tick& tick, std::span<const Meeting> meetings) {
  for (const Meeting& meeting : meetings) {
    if (meeting.first_overlap == 0) continue;
    const ProxyPair pair = tick.by_age(meeting.pair);
    if (!keep_touch(tick.pairs.touches, shapes_of(tick.broadphase[pair.a], tick.broadphase[pair.b])))
      beginnings_.push_back({pair, meeting.first_overlap});
  }
}

/// Several parts of one chain may start to touch a body; the first of them speaks for the shape.
void PushStage::begin_touches(Tick& tick) {
  const auto rank = [&](const Meeting& meeting) {
    return std::pair{meeting.first_overlap,
                     parts_of(tick.broadphase[meeting.pair.a], tick.broadphase[meeting.pair.b]).items()};
  };
  const auto of_chains = std::partition(beginnings_.begin(), beginnings_.end(), [&](const Meeting& meeting) {
    return pushers_[meeting.pair.a].simple && pushers_[meeting.pair.b].simple;
  });
  std::sort(of_chains, beginnings_.end(), [&](const Meeting& a, const Meeting& b) { return rank(a) < rank(b); });
  for (const auto& [pair, first_overlap] : beginnings_) {
    const PairKey shapes = shapes_of(tick.broadphase[pair.a], tick.broadphase[pair.b]);
    if (tick.pairs.touches.find(shapes) != none) continue;
    tick.pairs.touches.add({shapes, true});
    const Pose pose = pose_of(tick, pair.a, first_overlap - 1);
    const Manifold manifold = collide(pushers_[pair.a].part->hull, pose, pushers_[pair.b].part->hull,
                                      pose_of(tick, pair.b, first_overlap - 1), INT64_MAX);
    const Vec closing = raw(tick.bodies.velocity[shapes.a]) - raw(tick.bodies.velocity[shapes.b]);
    tick.events.add_begin(tick.bodies, {whole_tick / tick.timing.substeps * first_overlap}, shapes,
                          {pose.position + manifold.points[0].point, manifold.normal, dot(closing, manifold.normal)});
  }
  beginnings_.clear();
}

/// The correction that the last substep's overlaps call for and, unless the tick is over, the next substep's drift.
inline Vec PushStage::next_move(const Tick& tick, uint32_t number, bool drifts) {
  Pusher& pusher = pushers_[number];
  const int64_t size = pusher.part->hull.size;
  const Vec correction = capped({shift_round(pusher.overlaps.x, 2), shift_round(pusher.overlaps.y, 2)}, size);
  pusher.overlaps = {};
  pusher.pushed |= !is_zero(correction);
  if (rebounds_.empty()) return drifts ? correction + pusher.step : correction;
  Rebound& rebound = rebounds_[number];
  const Vec gain = scale<33>(capped(std::exchange(rebound.overlaps, {}), 4 * size), tick.settings.push_strength.raw());
  rebound.velocity = capped(rebound.velocity + gain, 2 * tick.settings.max_speed.raw());
  if (!drifts) return correction;
  rebound.velocity = portion(rebound.velocity, pusher.part->body->substep_decay);
  if (is_zero(rebound.velocity)) return correction + pusher.step;
  return correction + capped(pusher.step + portion(rebound.velocity, substep_seconds_), longest_step_);
}

/// Widens the body's proxies to hold it at `center`.
void PushStage::cover(Tick& tick, const Pusher& pusher, Vec center) {
  Flight turning = tick.flights[pusher.slot];
  turning.travel = {};
  const Pose pose{center, tick.bodies.rotation[pusher.slot]};
  for (uint32_t proxy = tick.broadphase.first_of(pusher.slot); proxy != none; proxy = tick.broadphase[proxy].next) {
    const Part& part = *tick.broadphase[proxy].part;
    if (!tick.broadphase.covers(proxy, swept_box(part, pose, turning, 16)))
      tick.candidates.widen(proxy, swept_box(part, pose, turning, part.pad));
  }
}

void PushStage::move_all(Tick& tick, bool drifts) {
  const uint32_t share_count = tick.workers.shares(pushers_.size(), pushers_per_thread);
  if (shares_.size() < share_count) shares_.resize(share_count);
  tick.workers.split(pushers_.size(), share_count, [&](uint32_t begin, uint32_t end, uint32_t share) {
    for (uint32_t number = begin; number < end; ++number) {
      Pusher& pusher = pushers_[number];
      if (!pusher.active) continue;
      const Vec move = next_move(tick, number, drifts);
      const Vec reach{pusher.part->hull.radius + 16, pusher.part->hull.radius + 16};
      const Vec center = pusher.center + move;
      if (pusher.simple && !pusher.guarded &&
          tick.broadphase.covers(number, {fixed(center - reach), fixed(center + reach)})) {
        pusher.center = center;
      } else {
        shares_[share].moves.push_back({number, move});
      }
    }
  });
  for (Share& share : shares_) {
    for (const PushGuard::Move& move : share.moves) guard_.moves().push_back(move);
    share.moves.clear();
  }
  // What is left of a blocked move slides along the obstacle once.
  for (int round = 0; round < 2 && !guard_.moves().empty(); ++round) {
    for (const PushGuard::Move& move : guard_.moves())
      cover(tick, pushers_[move.pusher], pushers_[move.pusher].center + move.rest);
    add_pairs(tick);
    guard_.advance(tick, pushers_, walls_);
  }
  guard_.moves().clear();
}

void PushStage::finish(Tick& tick) {
  tick.workers.each(pushers_.size(), pushers_per_thread, [&](uint32_t number) {
    const Pusher& pusher = pushers_[number];
    if (!pusher.pushed) return;
    Flight& flight = tick.flights[pusher.slot];
    flight.travel = pusher.center - raw(tick.bodies.center[pusher.slot]);
    flight.flags |= flight_flag::steered | flight_flag::disturbed;
    if (rebounds_.empty()) return;
    Vec2& velocity = tick.bodies.velocity[pusher.slot];
    velocity = fixed(capped(raw(velocity) + rebounds_[number].velocity, tick.settings.max_speed.raw()));
  });
}

void PushStage::run(Tick& tick) {
  if (tick.candidates.of(PairKind::Push).empty()) return;
  const uint32_t substeps = tick.timing.substeps;
  substep_seconds_ = tick.timing.tick_seconds / substeps;
  longest_step_ = portion(tick.settings.max_speed.raw(), substep_seconds_) + 4;
  pairs_added_ = 0;
  pushers_.clear();
  rebounds_.clear();
  discs_.clear();
  others_.clear();
  waiting_.clear();
  walls_.clear();
  add_pairs(tick);
  move_all(tick, true);
  for (uint32_t substep = 0; substep < substeps; ++substep) {
    wake_the_overlapped(tick, substep);
    sum_overlaps(tick, substep);
    move_all(tick, substep + 1 < substeps);
  }
  report_touches(tick, discs_);
  report_touches(tick, others_);
  begin_touches(tick);
  finish(tick);
}

}  // namespace fixstep::detail
