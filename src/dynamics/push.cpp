#include "dynamics/push.hpp"

#include <hwy/cache_control.h>

#include "dynamics/bounds.hpp"
#include "dynamics/disc_overlap.hpp"
#include "dynamics/material.hpp"
#include "dynamics/surface.hpp"
#include "dynamics/waking.hpp"

namespace fixstep::detail {
namespace {

constexpr size_t pushers_per_thread = 2048;

constexpr int room_bits = 16;

/// Rounding leaves overlaps this shallow, and they wake nobody.
constexpr int64_t negligible_overlap = 64;

/// How far ahead a pass in the order of the grid asks for a body's columns, which are in another order.
constexpr uint32_t lookahead = 12;

FIXSTEP_HOT void prefetch_body(const Tick& tick, uint32_t proxy) {
  const uint32_t slot = tick.broadphase[std::min(proxy + lookahead, tick.broadphase.size() - 1)].slot;
  hwy::Prefetch(&tick.flights[slot].travel);
  hwy::Prefetch(&tick.flights[slot].flags);
  hwy::Prefetch(&tick.bodies.center[slot]);
}

}  // namespace

uint32_t PushStage::pusher_of(const Tick& tick, uint32_t proxy) const {
  return pushers_[proxy].simple || !tick.broadphase.is_awake(proxy)
             ? proxy
             : tick.broadphase.first_of(tick.broadphase[proxy].slot);
}

void PushStage::add_pushers(const Tick& tick) {
  const size_t first = std::exchange(pusher_count_, tick.broadphase.size());
  fit(pushers_, pusher_count_);
  if (first == pushers_.size()) return;
  const int64_t substep = unit_one / tick.timing.substeps;
  tick.workers.each(pushers_.size() - first, pushers_per_thread, [&](uint32_t offset) {
    const auto number = static_cast<uint32_t>(first + offset);
    prefetch_body(tick, number);
    const Proxy& proxy = tick.broadphase[number];
    const bool alone = proxy.part->body->parts.size() == 1;
    const bool active = tick.broadphase.is_awake(number) && (alone || tick.broadphase.first_of(proxy.slot) == number);
    const Flight& flight = tick.flights[proxy.slot];
    // A flight that an earlier stage changed may have used up the box's padding.
    const bool roomy = alone && number < tick.broadphase.sorted_count() && !flight.has(flight_flag::steered);
    const auto room = static_cast<int32_t>(roomy ? (proxy.part->pad >> room_bits) - 1 : -1);
    pushers_[number] = {raw(tick.bodies.center[proxy.slot]),
                        {},
                        portion(flight.travel, substep),
                        proxy.part,
                        room,
                        active,
                        false,
                        false,
                        alone && proxy.part->disc && yields(proxy.part->motion)};
  });
  const bool springy = !rebounds_.empty() || tick.settings.restitution_override.value_or(0) != 0 ||
                       std::any_of(pushers_.begin() + static_cast<std::ptrdiff_t>(first), pushers_.end(),
                                   [](const Pusher& pusher) { return pusher.part->restitution != 0; });
  if (springy) fit(rebounds_, pushers_.size());
}

void PushStage::add_pairs(Tick& tick) {
  add_pushers(tick);
  const std::span<const ProxyPair> pairs = tick.candidates.of(PairKind::Push);
  const auto first = static_cast<uint32_t>(marks_.size());
  fit(marks_, pairs.size());
  const Pusher* const pushers = pushers_.data();
  for (uint32_t number = first; number < pairs.size(); ++number) {
    const Pusher& a = pushers[pairs[number].a];
    const Pusher& b = pushers[pairs[number].b];
    if (!(a.simple && b.simple && a.active && b.active)) sort_unusual_pair(tick, number);
  }
}

void PushStage::sort_unusual_pair(const Tick& tick, uint32_t number) {
  ProxyPair pair = tick.candidates.of(PairKind::Push)[number];
  if (!yields(pushers_[pair.a].part->motion)) std::swap(pair.a, pair.b);
  const Motion other = pushers_[pair.b].part->motion;
  marks_[number] = unusual;
  if (!tick.broadphase.is_awake(pair.a) || (yields(other) && !tick.broadphase.is_awake(pair.b)))
    return waiting_.push_back(number);
  if (pushers_[pair.a].simple && pushers_[pair.b].simple) {
    marks_[number] = 0;
    return;
  }
  others_.push_back(number);
  if (other != Motion::Static) return;
  walls_.push_back(pair);
  pushers_[pusher_of(tick, pair.a)].guarded = true;
}

Pose PushStage::pose_of(const Tick& tick, uint32_t proxy, uint32_t substep) const {
  const Vec center = pushers_[pusher_of(tick, proxy)].center;
  if (pushers_[proxy].part->disc) return {center, {}};
  const uint32_t slot = tick.broadphase[proxy].slot;
  const Sweep turning{&pushers_[proxy].part->hull, {center, tick.bodies.rotation[slot]}, {}, tick.flights[slot].turn};
  return turning.turn == 0 ? turning.start : turning.at(whole_tick / tick.timing.substeps * (substep + 1));
}

bool PushStage::either_is_gone(const Tick& tick, ProxyPair pair) const {
  const auto gone = [&](uint32_t proxy) {
    return is_gone(tick, tick.broadphase[proxy].slot, pushers_[pusher_of(tick, proxy)].center);
  };
  return ejects(tick.settings) && (gone(pair.a) || gone(pair.b));
}

/// Takes the pairs of ejected bodies out of the loop over discs, which has no time to ask.
void PushStage::drop_the_gone(const Tick& tick) {
  if (!ejects(tick.settings)) return;
  const Bounds bounds = bounds_of(tick.settings);
  bool any = false;
  fit(gone_, pushers_.size());
  for (size_t number = 0; number < pushers_.size(); ++number) {
    const Pusher& pusher = pushers_[number];
    // It stays gone, as its marks do, or it would matter when the grid listed a pair.
    if (pusher.active && clamped(pusher.center, bounds) != pusher.center) gone_[number] = 1;
    any = any || gone_[number] != 0;
  }
  const std::vector<ProxyPair>& pairs = tick.candidates.of(PairKind::Push);
  for (size_t number = 0; any && number < marks_.size(); ++number) {
    if ((gone_[pairs[number].a] | gone_[pairs[number].b]) != 0) marks_[number] |= unusual;
  }
}

Manifold PushStage::manifold_of(const Tick& tick, ProxyPair pair, uint32_t substep, int64_t margin) const {
  if (either_is_gone(tick, pair)) return {};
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
  for (const uint32_t number : waiting_) {
    const ProxyPair pair = tick.by_age(tick.candidates.of(PairKind::Push)[number]);
    const Manifold manifold = manifold_of(tick, pair, substep, -1);
    if (manifold.count == 0 || manifold.least_separation() >= 0) continue;
    keep_touch(tick.pairs.touches, shapes_of(tick.broadphase[pair.a], tick.broadphase[pair.b]));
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

FIXSTEP_HOT void PushStage::add_overlap(uint32_t pusher, Vec overlap, int64_t restitution) {
  pushers_[pusher].overlaps += overlap;
  if (restitution != 0) rebounds_[pusher].overlaps += scale<32>(overlap, restitution);
}

/// Corrects the pushers in `own` at once, and defers the others.
void PushStage::push_discs(const Tick& tick, uint32_t substep, uint32_t begin, uint32_t end, Run own, Share& share) {
  const ProxyPair* const pairs = tick.candidates.of(PairKind::Push).data();
  Pusher* const pushers = pushers_.data();
  uint8_t* const marks = marks_.data();
  const bool springy = !rebounds_.empty();
  const auto owns = [own](uint32_t pusher) { return pusher - own.begin < own.end - own.begin; };
  // About half of the pairs overlap, so they are picked out without a branch.
  std::array<DiscOverlap, pairs_per_batch> found;
  for (; begin < end; begin += pairs_per_batch) {
    uint32_t count = 0;
    for (uint32_t i = begin, last = std::min(end, begin + pairs_per_batch); i < last; ++i) {
      const Pusher& a = pushers[pairs[i].a];
      const Pusher& b = pushers[pairs[i].b];
      const int64_t reach = a.part->hull.radius + b.part->hull.radius;
      const Vec apart = b.center - a.center;
      const Int128 excess = mul_wide(apart.x - reach, apart.x + reach) + square(apart.y);
      DiscOverlap& next = found[count];
      next.x = apart.x;
      next.y = apart.y;
      next.reach = static_cast<uint64_t>(reach);
      next.pair = i;
      count += static_cast<uint32_t>(high_half(static_cast<UInt128>(excess)) >> 63) & ~(marks[i] / unusual);
    }
    const std::span<DiscOverlap> overlapping{found.data(), count};
    for (DiscOverlap& discs : overlapping) discs.square_up();
    for (DiscOverlap& discs : overlapping) discs.invert();
    for (const DiscOverlap& discs : overlapping) {
      if (discs.too_close()) [[unlikely]] {
        share.unusual.push_back(discs.pair);
        continue;
      }
      const ProxyPair pair = pairs[discs.pair];
      Pusher& a = pushers[pair.a];
      Pusher& b = pushers[pair.b];
      const Vec overlap = discs.overlap();
      marks[discs.pair] = marks[discs.pair] == 0 ? static_cast<uint8_t>(substep + 1) : marks[discs.pair];
      if (a.part == b.part && !springy && owns(pair.a) && owns(pair.b)) {
        a.overlaps -= overlap;
        b.overlaps += overlap;
        continue;
      }
      const int64_t restitution = restitution_of(tick.settings, *a.part, *b.part);
      const bool even = a.part->body->mass == b.part->body->mass;
      const Vec to_a = even ? -overlap : -portion(overlap * 2, share_of(*a.part->body, *b.part->body));
      const Vec to_b = even ? overlap : portion(overlap * 2, share_of(*b.part->body, *a.part->body));
      owns(pair.a) ? add_overlap(pair.a, to_a, restitution) : share.deferred.push_back({pair.a, to_a, restitution});
      owns(pair.b) ? add_overlap(pair.b, to_b, restitution) : share.deferred.push_back({pair.b, to_b, restitution});
    }
  }
}

void PushStage::push_apart(const Tick& tick, uint32_t number, uint32_t substep) {
  const ProxyPair pair = tick.by_age(tick.candidates.of(PairKind::Push)[number]);
  const Manifold manifold = manifold_of(tick, pair, substep, -1);
  if (manifold.count == 0 || manifold.least_separation() >= 0) return;
  if (marks_[number] % unusual == 0) marks_[number] |= static_cast<uint8_t>(substep + 1);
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
  if (shares_.size() < share_count) shares_.resize(share_count);
  tick.workers.split(marks_.size(), share_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    const Run own{Workers::boundary(pushers_.size(), number, share_count),
                  Workers::boundary(pushers_.size(), number + 1, share_count)};
    push_discs(tick, substep, begin, end, own, shares_[number]);
  });
  for (Share& share : shares_) {
    for (const Deferred& deferred : share.deferred)
      add_overlap(deferred.pusher, deferred.overlap, deferred.restitution);
    for (const uint32_t number : share.unusual) push_apart(tick, number, substep);
    share.deferred.clear();
    share.unusual.clear();
  }
  for (const uint32_t number : others_) push_apart(tick, number, substep);
}

/// Adds the speed that the last substep's overlaps give, and returns how far all such speed takes the body in the next.
Vec PushStage::rebound_step(const Tick& tick, uint32_t number, bool drifts) {
  const Pusher& pusher = pushers_[number];
  Rebound& rebound = rebounds_[number];
  if (!is_zero(rebound.overlaps)) {
    const Vec gain = scale<33>(capped(std::exchange(rebound.overlaps, {}), 4 * pusher.part->hull.size),
                               tick.settings.push_strength.raw());
    rebound.velocity = capped(rebound.velocity + gain, 2 * tick.settings.max_speed.raw());
  }
  if (!drifts || is_zero(rebound.velocity)) return {};
  rebound.velocity = portion(rebound.velocity, pusher.part->body->substep_decay);
  return capped(pusher.step + portion(rebound.velocity, substep_seconds_), longest_step_) - pusher.step;
}

/// Widens the body's proxies to hold it at `center`.
void PushStage::cover(Tick& tick, uint32_t slot, Vec center) {
  Flight turning = tick.flights[slot];
  turning.travel = {};
  const Pose pose{center, tick.bodies.rotation[slot]};
  for (uint32_t proxy = tick.broadphase.first_of(slot); proxy != none; proxy = tick.broadphase[proxy].next) {
    const Part& part = *tick.broadphase[proxy].part;
    if (!tick.broadphase.covers(proxy, swept_box(part, pose, turning, 16)))
      tick.candidates.widen(proxy, swept_box(part, pose, turning, part.pad));
  }
}

/// Applies the last substep's corrections and, unless the tick is over, the next substep's drift.
void PushStage::move_share(const Tick& tick, uint32_t begin, uint32_t end, bool drifts, Share& share) {
  Pusher* const pushers = pushers_.data();
  const bool springy = !rebounds_.empty();
  const int64_t drift_mask = drifts ? -1 : 0;
  for (uint32_t number = begin; number < end; ++number) {
    Pusher& pusher = pushers[number];
    if (!pusher.active) continue;
    const Vec sum = std::exchange(pusher.overlaps, {});
    Vec stray = capped({shift_round(sum.x, 2), shift_round(sum.y, 2)}, pusher.part->hull.size);
    pusher.pushed |= !is_zero(stray);
    if (springy) stray += rebound_step(tick, number, drifts);
    const Vec move = stray + Vec{pusher.step.x & drift_mask, pusher.step.y & drift_mask};
    pusher.room = static_cast<int32_t>(std::max<int64_t>(pusher.room - (max_norm(stray) >> room_bits) - 1, -1));
    if (pusher.room >= 0 && !pusher.guarded) [[likely]] {
      pusher.center += move;
    } else {
      share.moves.push_back({number, move});
    }
  }
}

void PushStage::move_all(Tick& tick, bool drifts) {
  const uint32_t share_count = tick.workers.shares(pushers_.size(), pushers_per_thread);
  if (shares_.size() < share_count) shares_.resize(share_count);
  tick.workers.split(pushers_.size(), share_count, [&](uint32_t begin, uint32_t end, uint32_t share) {
    move_share(tick, begin, end, drifts, shares_[share]);
  });
  for (Share& share : shares_) {
    for (const PushGuard::Move& move : share.moves) guard_.moves().push_back(move);
    share.moves.clear();
  }
  // What is left of a blocked move slides along the obstacle once.
  for (int round = 0; round < 2 && !guard_.moves().empty(); ++round) {
    for (const PushGuard::Move& move : guard_.moves())
      cover(tick, tick.broadphase[move.pusher].slot, pushers_[move.pusher].center + move.rest);
    add_pairs(tick);
    guard_.advance(tick, pushers_, walls_);
  }
  guard_.moves().clear();
}

void PushStage::finish(Tick& tick) {
  tick.workers.each(pushers_.size(), pushers_per_thread, [&](uint32_t number) {
    prefetch_body(tick, number);
    const Pusher& pusher = pushers_[number];
    if (!pusher.pushed) return;
    const uint32_t slot = tick.broadphase[number].slot;
    Flight& flight = tick.flights[slot];
    flight.travel = pusher.center - raw(tick.bodies.center[slot]);
    flight.flags |= flight_flag::steered | flight_flag::disturbed;
    // Capping twice can round twice, so it must not matter whether some other pair has restitution.
    if (rebounds_.empty() || is_zero(rebounds_[number].velocity)) return;
    Vec2& velocity = tick.bodies.velocity[slot];
    velocity = fixed(capped(raw(velocity) + rebounds_[number].velocity, tick.settings.max_speed.raw()));
  });
}

void PushStage::run(Tick& tick) {
  if (tick.candidates.of(PairKind::Push).empty()) return;
  const uint32_t substeps = tick.timing.substeps;
  substep_seconds_ = tick.timing.tick_seconds / substeps;
  longest_step_ = portion(tick.settings.max_speed.raw(), substep_seconds_) + 4;

  pusher_count_ = 0;
  rebounds_.clear();
  marks_.clear();
  gone_.clear();
  others_.clear();
  waiting_.clear();
  walls_.clear();
  add_pairs(tick);
  move_all(tick, true);
  for (uint32_t substep = 0; substep < substeps; ++substep) {
    wake_the_overlapped(tick, substep);
    drop_the_gone(tick);
    sum_overlaps(tick, substep);
    move_all(tick, substep + 1 < substeps);
  }
  report_touches(tick);
  begin_touches(tick);
  finish(tick);
  guard_.limit_turns(tick, walls_);
}

}  // namespace fixstep::detail
