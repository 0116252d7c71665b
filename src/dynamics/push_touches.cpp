#include <hwy/cache_control.h>

#include "dynamics/push.hpp"

namespace fixstep::detail {

/// Keeps the touches of a block's usual pairs, which no other pair shares, and leaves the rest to one thread.
/// A look-up waits for memory twice, so the block's look-ups go a stage at a time.
void PushStage::keep_touches(Tick& tick, uint32_t block, Share& share) const {
  PairTable<Touch>& touches = tick.pairs.touches;
  const PushPairs::Block& kinds = pairs_.blocks[block];
  const uint32_t first = block * push_block;
  const uint64_t quick = touches.size() == 0 ? 0 : kinds.touched & kinds.usual;
  for_each_bit(kinds.touched & ~quick, [&](uint32_t i) { append(share.pairs, first + i); });

  std::array<uint32_t, push_block> slots_a;
  std::array<uint32_t, push_block> slots_b;
  std::array<const uint32_t*, push_block> guesses;
  std::array<uint32_t, push_block> places;
  size_t count = 0;
  const ProxyPair* const pairs = tick.candidates.of(PairKind::Push).data() + first;
  const Proxy* const proxies = &tick.broadphase[0];
  for_each_bit(quick, [&](uint32_t i) {
    const PairKey key{proxies[pairs[i].a].slot, proxies[pairs[i].b].slot};
    slots_a[count] = key.a;
    slots_b[count] = key.b;
    places[count] = i;
    hwy::Prefetch(guesses[count++] = touches.first_guess(key));
  });
  for (size_t i = 0; i < count; ++i) hwy::Prefetch(&touches[std::min(*guesses[i], touches.size() - 1)]);
  for (size_t i = 0; i < count; ++i) {
    const PairKey key{slots_a[i], slots_b[i]};
    uint32_t row = *guesses[i];
    if (row != none && !touches[row].key.is_either_way(key)) row = touches.find_either_way(key);
    if (row == none) {
      append(share.pairs, first + places[i]);
    } else if (row >= touches.first_active()) {
      touches[row].seen = true;
    }
  }
}

void PushStage::report_touches(Tick& tick) {
  tick.workers.split(pairs_.blocks.size(), share_out(tick), [&](uint32_t begin, uint32_t end, uint32_t share) {
    for (uint32_t block = begin; block < end; ++block) keep_touches(tick, block, shares_[share]);
  });
  for (Share& share : shares_) {
    for (const uint32_t number : share.pairs) {
      const ProxyPair pair = tick.by_age(tick.candidates.of(PairKind::Push)[number]);
      if (!keep_touch(tick.pairs.touches, shapes_of(tick.broadphase[pair.a], tick.broadphase[pair.b])))
        append(beginnings_, {pair, pairs_.first_substeps[number]});
    }
    share.pairs.clear();
  }
}

/// Several parts of one chain may start to touch a body; the first of them speaks for the shape.
void PushStage::begin_touches(Tick& tick) {
  const auto rank = [&](const Beginning& meeting) {
    return std::pair{meeting.substep,
                     parts_of(tick.broadphase[meeting.pair.a], tick.broadphase[meeting.pair.b]).items()};
  };
  const auto of_chains = std::partition(beginnings_.begin(), beginnings_.end(), [&](const Beginning& meeting) {
    return pushers_.discs[meeting.pair.a] != nullptr && pushers_.discs[meeting.pair.b] != nullptr;
  });
  std::sort(of_chains, beginnings_.end(), [&](const Beginning& a, const Beginning& b) { return rank(a) < rank(b); });
  for (const auto& [pair, substep] : beginnings_) {
    const PairKey shapes = shapes_of(tick.broadphase[pair.a], tick.broadphase[pair.b]);
    if (tick.pairs.touches.find(shapes) != none) continue;
    tick.pairs.touches.add({shapes, true});
    const Pose pose = pose_of(tick, pair.a, substep);
    const Manifold manifold = collide(tick.broadphase[pair.a].part->hull, pose, tick.broadphase[pair.b].part->hull,
                                      pose_of(tick, pair.b, substep), INT64_MAX);
    const Vec closing = raw(tick.bodies.velocity[shapes.a]) - raw(tick.bodies.velocity[shapes.b]);
    tick.events.add_begin(tick.bodies, {whole_tick / tick.timing.substeps * (substep + 1)}, shapes,
                          {pose.position + manifold.points[0].point, manifold.normal, dot(closing, manifold.normal)});
  }
  beginnings_.clear();
}

}  // namespace fixstep::detail
