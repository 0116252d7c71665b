#include "dynamics/crowd/crowd_stage.hpp"

#include "dynamics/collide/material.hpp"
#include "dynamics/collide/surface_filter.hpp"
#include "dynamics/integrate/bounds.hpp"
#include "dynamics/islands/waking.hpp"

namespace fixstep::detail {
namespace {

/// Rounding leaves overlaps this shallow, and they wake nobody.
int64_t negligible_overlap(const ConvexChild& a, const ConvexChild& b) {
  return 64 + ((a.hull.radius + b.hull.radius) >> 26);
}

/// Thousands of the largest static shapes on one spot can pass 64 bits. Unlike saturating, wrapping has no order.
FIXSTEP_HOT void add_wrapping(Vec& sum, Vec more) {
  sum = {static_cast<int64_t>(static_cast<uint64_t>(sum.x) + static_cast<uint64_t>(more.x)),
         static_cast<int64_t>(static_cast<uint64_t>(sum.y) + static_cast<uint64_t>(more.y))};
}

}  // namespace

/// Returns how many shares the stage's passes are cut into.
uint32_t PushStage::chunk_count_of(const Tick& tick) {
  const uint32_t count = tick.workers.chunks(pushers_.count, bodies_per_thread);
  if (chunks_.size() < count) chunks_.resize(count);
  return count;
}

void PushStage::add_pairs(Tick& tick) {
  pushers_.add_new(tick);
  pairs_.add_new(tick, pushers_, unsorted_);
  sort_unusual_pairs(tick);
}

void PushStage::sort_unusual_pairs(const Tick& tick) {
  for (const uint32_t number : unsorted_) {
    ProxyPair pair = tick.pair_lists.of(PairKind::Push)[number];
    if (pushers_.discs[pair.a] != nullptr && pushers_.discs[pair.b] != nullptr) {
      pairs_.make_usual(number, *pushers_.discs[pair.a], *pushers_.discs[pair.b]);
      continue;
    }
    if (!yields(tick.broadphase[pair.a].child->motion_type)) std::swap(pair.a, pair.b);
    const MotionType other = tick.broadphase[pair.b].child->motion_type;
    if (!tick.broadphase.is_awake(pair.a) || (yields(other) && !tick.broadphase.is_awake(pair.b))) {
      append(waiting_, number);
      continue;
    }
    if (other == MotionType::Static) guard_.add_wall(tick, pushers_, pair);
    if (other == MotionType::Static && pushers_.discs[pair.a] != nullptr && !tick.broadphase[pair.b].child->one_way) {
      append(walls_, {pair, number, Wall::Seams::Unknown, {}});
    } else {
      append(others_, number);
    }
  }
  unsorted_.clear();
}

Pose PushStage::pose_of(const Tick& tick, uint32_t proxy, uint32_t substep) const {
  const Vec center = pushers_.centers[pushers_.number_of(tick, proxy)];
  const Proxy& own = tick.broadphase[proxy];
  if (own.child->disc) return {center, {}};
  const Sweep turning{&own.child->hull, {center, tick.bodies.rotation[own.slot]}, {}, tick.motions[own.slot].rotation};
  return turning.rotation == 0 ? turning.start : turning.at(whole_tick / tick.timing.substeps * (substep + 1));
}

bool PushStage::either_is_gone(const Tick& tick, ProxyPair pair) const {
  const auto gone = [&](uint32_t proxy) {
    return is_gone(tick, tick.broadphase[proxy].slot, pushers_.centers[pushers_.number_of(tick, proxy)]);
  };
  return ejects(tick.settings) && (gone(pair.a) || gone(pair.b));
}

/// Takes the pairs of ejected bodies out of the lanes, which have no time to ask.
void PushStage::drop_the_gone(const Tick& tick) {
  if (!ejects(tick.settings)) return;
  const Bounds bounds = bounds_of(tick.settings);
  bool any = false;
  fit(gone_, pushers_.count);
  for (size_t number = 0; number < pushers_.count; ++number) {
    const Vec center = pushers_.centers[number];
    // It stays gone, as its pairs do, or it would matter when the grid listed one.
    if (pushers_.active[number] != 0 && clamped(center, bounds) != center) gone_[number] = 1;
    any = any || gone_[number] != 0;
  }
  const std::vector<ProxyPair>& pairs = tick.pair_lists.of(PairKind::Push);
  for (size_t number = 0; any && number < pairs_.count; ++number) {
    if ((gone_[pairs[number].a] | gone_[pairs[number].b]) != 0)
      pairs_.blocks[number / push_block].usual &= ~(uint64_t{1} << number % push_block);
  }
}

Manifold PushStage::manifold_of(const Tick& tick, ProxyPair pair, uint32_t substep) const {
  if (either_is_gone(tick, pair)) return {};
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  const Pose pose_a = pose_of(tick, pair.a, substep);
  const Pose pose_b = pose_of(tick, pair.b, substep);
  Manifold manifold = surface_manifold(tick.bodies, tick.non_moving, a, pose_a, b, pose_b, -1);
  if (pose_a.position == pose_b.position && a.child->disc && b.child->disc) {
    manifold.normal = parting_direction(tick.bodies.serial[a.slot], tick.bodies.serial[b.slot]);
  }
  return manifold;
}

void PushStage::wake_the_overlapped(Tick& tick, uint32_t substep) {
  sleepers_.clear();
  for (const uint32_t number : waiting_) {
    const ProxyPair pair = tick.by_age(tick.pair_lists.of(PairKind::Push)[number]);
    const Proxy& a = tick.broadphase[pair.a];
    const Proxy& b = tick.broadphase[pair.b];
    const Manifold manifold = manifold_of(tick, pair, substep);
    if (manifold.count == 0 || manifold.least_separation() >= 0) continue;
    keep_touch(tick.pairs.touches, shapes_of(a, b));
    if (manifold.least_separation() > -negligible_overlap(*a.child, *b.child)) continue;
    append(sleepers_, tick.broadphase.is_awake(pair.a) ? b.slot : a.slot);
  }
  if (sleepers_.empty()) return;
  for (const uint32_t slot : sleepers_) {
    if (tick.bodies.has(slot, body_flag::awake)) continue;
    stir(tick, slot);
    pushers_.activate(tick, slot);
  }
  unsorted_.swap(waiting_);
  add_pairs(tick);
}

FIXSTEP_SHORT void PushStage::add_overlap(uint32_t pusher, Vec overlap, int64_t restitution) {
  add_wrapping(pushers_.sums[pusher], overlap);
  if (restitution != 0) add_wrapping(pushers_.rebounds[pusher].overlaps, scale<32>(overlap, restitution));
}

/// Corrects the pushers in `own` at once, and defers the others.
void PushStage::push_discs(const Tick& tick, uint32_t substep, uint32_t block, Run own, Chunk& chunk) {
  const PushPairs::Block& kinds = pairs_.blocks[block];
  if (kinds.usual == 0) return;
  const uint32_t first = block * push_block;
  const uint32_t count = std::min(pairs_.count - first, push_block);
  const ProxyPair* pairs = tick.pair_lists.of(PairKind::Push).data() + first;
  if (count < push_block) {
    chunk.padded = {};
    std::copy_n(pairs, count, chunk.padded.begin());
    pairs = chunk.padded.data();
  }
  DiscOverlaps& found = chunk.overlaps;
  kernels_.find_overlaps(
      {pairs, &pairs_.reaches[first], kinds.uneven ? &pairs_.shares[first] : nullptr, (count + 7) / 8 * 8},
      pushers_.centers.data(), found);
  for_each_bit(found.too_deep & kinds.usual, [&](uint32_t i) { append(chunk.pairs, first + i); });
  uint64_t pushing = found.overlapping & kinds.usual & ~found.too_deep;
  pairs_.touch(block, pushing, substep);

  const Vec* const part_of_b = kinds.uneven ? found.part_of_b.data() : found.part_of_a.data();
  const auto owns = [own](uint32_t pusher) { return pusher - own.begin < own.end - own.begin; };
  if (pushers_.rebounds.empty()) {
    uint64_t foreign = 0;
    if (own.end - own.begin != pushers_.count && !all_within(own, {pairs, count}))
      for_each_bit(pushing, [&](uint32_t i) { foreign |= uint64_t{!owns(pairs[i].a) || !owns(pairs[i].b)} << i; });
    kernels_.add_parts(pairs, pushing & ~foreign, found.part_of_a.data(), part_of_b, pushers_.sums.data());
    pushing = foreign;
  }
  for_each_bit(pushing, [&](uint32_t i) {
    const ProxyPair pair = pairs[i];
    const int64_t restitution = restitution_of(tick.settings, *pushers_.discs[pair.a], *pushers_.discs[pair.b]);
    const auto correct = [&](uint32_t pusher, Vec overlap) {
      if (owns(pusher)) return add_overlap(pusher, overlap, restitution);
      append(chunk.deferred, {pusher, overlap, restitution});
    };
    correct(pair.a, -found.part_of_a[i]);
    correct(pair.b, part_of_b[i]);
  });
}

void PushStage::push_apart(const Tick& tick, uint32_t number, uint32_t substep) {
  const ProxyPair pair = tick.by_age(tick.pair_lists.of(PairKind::Push)[number]);
  const Manifold manifold = manifold_of(tick, pair, substep);
  if (manifold.count == 0 || manifold.least_separation() >= 0) return;
  pairs_.touch(number / push_block, uint64_t{1} << number % push_block, substep);
  const ConvexChild& a = *tick.broadphase[pair.a].child;
  const ConvexChild& b = *tick.broadphase[pair.b].child;
  const Vec overlap = along(manifold.normal, -2 * manifold.least_separation());
  const int64_t restitution = restitution_of(tick.settings, a, b);
  if (yields(a.motion_type))
    add_overlap(pushers_.number_of(tick, pair.a), -portion(overlap, share_of(*a.body, *b.body)), restitution);
  if (yields(b.motion_type))
    add_overlap(pushers_.number_of(tick, pair.b), portion(overlap, share_of(*b.body, *a.body)), restitution);
}

/// One search serves for as long as the disc stays near. It covers all that SurfaceFilter would search from there.
bool PushStage::has_no_seam(const Tick& tick, Wall& wall, Vec center) {
  const Proxy& obstacle = tick.broadphase[wall.pair.b];
  if (obstacle.child->hull.is_circle()) return true;
  const int64_t radius = tick.broadphase[wall.pair.a].child->hull.radius;
  const int64_t leeway = radius / 2;
  if (wall.seams == Wall::Seams::Unknown ||
      (wall.seams == Wall::Seams::None && max_norm(center - wall.looked_from) > leeway)) {
    const int64_t room = leeway + radius + radius / 128 + 2 * obstacle.child->hull.radius + 128;
    wall.looked_from = center;
    wall.seams = is_only_static_near(tick.bodies, tick.non_moving, obstacle, center, room) ? Wall::Seams::None
                                                                                           : Wall::Seams::Near;
  }
  return wall.seams == Wall::Seams::None;
}

/// As `push_apart`, with less work where the disc is outside the wall's core and clear of seams.
void PushStage::push_off(const Tick& tick, Wall& wall, uint32_t substep) {
  const Proxy& disc = tick.broadphase[wall.pair.a];
  const Proxy& obstacle = tick.broadphase[wall.pair.b];
  const Vec center = pushers_.centers[wall.pair.a];
  const Polar away = away_from_core(obstacle.child->hull, tick.bodies.pose(obstacle.slot), center);
  const int64_t depth = disc.child->hull.radius + obstacle.child->hull.radius - away.length;
  if (depth <= 0 || is_gone(tick, disc.slot, center)) return;
  if (away.length <= 0 || !has_no_seam(tick, wall, center)) return push_apart(tick, wall.number, substep);
  pairs_.touch(wall.number / push_block, uint64_t{1} << wall.number % push_block, substep);
  add_overlap(wall.pair.a, along(away.direction, 2 * depth),
              restitution_of(tick.settings, *disc.child, *obstacle.child));
}

void PushStage::sum_overlaps(const Tick& tick, uint32_t substep) {
  const uint32_t chunk_count = chunk_count_of(tick);
  const std::vector<ProxyPair>& pairs = tick.pair_lists.of(PairKind::Push);
  // Pairs come mostly in the order of their first proxies, so a share owns those from its own first pair's on.
  const auto first_owned = [&](uint32_t number) {
    if (number == chunk_count) return pushers_.count;
    uint32_t first = 0;
    for (uint32_t chunk = 1; chunk <= number; ++chunk)
      first =
          std::max(first, pairs[size_t{Workers::boundary(pairs_.blocks.size(), chunk, chunk_count)} * push_block].a);
    return first;
  };
  tick.workers.split(pairs_.blocks.size(), chunk_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    const Run own{first_owned(number), first_owned(number + 1)};
    for (uint32_t block = begin; block < end; ++block) push_discs(tick, substep, block, own, chunks_[number]);
  });
  for (Chunk& chunk : chunks_) {
    for (const Deferred& deferred : chunk.deferred)
      add_overlap(deferred.pusher, deferred.overlap, deferred.restitution);
    for (const uint32_t number : chunk.pairs) push_apart(tick, number, substep);
    chunk.deferred.clear();
    chunk.pairs.clear();
  }
  for (Wall& wall : walls_) push_off(tick, wall, substep);
  for (const uint32_t number : others_) push_apart(tick, number, substep);
}

void PushStage::push(Tick& tick) {
  const uint32_t substeps = tick.timing.substeps;
  substep_seconds_ = tick.timing.tick_seconds / substeps;
  longest_step_ = portion(tick.settings.max_speed.raw(), substep_seconds_) + 4;
  kernels_ = choose_push_kernels(tick.workers.simd);

  pushers_.clear();
  pairs_.clear();
  guard_.clear();
  gone_.clear();
  walls_.clear();
  others_.clear();
  waiting_.clear();
  add_pairs(tick);
  move_all(tick, true);
  for (uint32_t substep = 0; substep < substeps; ++substep) {
    wake_the_overlapped(tick, substep);
    drop_the_gone(tick);
    sum_overlaps(tick, substep);
    move_all(tick, substep + 1 < substeps);
  }
  report_touches(tick);
  pushers_.finish(tick);
  guard_.limit_turns(tick);
}

}  // namespace fixstep::detail
