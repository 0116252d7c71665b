#include <hwy/cache_control.h>

#include "dynamics/crowd/crowd_stage.hpp"

namespace fixstep::detail {

/// Keeps the touches of a block's usual pairs, which no other pair shares, and leaves the rest to one thread.
/// A look-up waits for memory twice, so the block's look-ups go a stage at a time.
void PushStage::keep_touches(Tick& tick, uint32_t block, Chunk& chunk) const {
  PairTable<Touch>& touches = tick.pairs.touches;
  const PushPairs::Block& kinds = pairs_.blocks[block];
  const uint32_t first = block * push_block;
  const uint64_t quick = kinds.touched & kinds.usual;
  for_each_bit(kinds.touched & ~quick, [&](uint32_t i) { append(chunk.pairs, first + i); });
  if (touches.size() == 0) return for_each_bit(quick, [&](uint32_t i) { append(chunk.untouched, first + i); });

  struct Search {
    uint32_t slot_a;
    uint32_t slot_b;
    uint32_t place;
    uint32_t guess;
  };
  std::array<Search, push_block> searches;
  Search* end = searches.data();
  const ProxyPair* const pairs = tick.pair_lists.of(PairKind::Push).data() + first;
  const Proxy* const proxies = &tick.broadphase[0];
  const PairTable<Touch>::Guesser guesser = touches.guesser();
  Touch* const rows = &touches[0];
  const uint32_t last_row = touches.size() - 1;
  const uint32_t first_active = touches.first_active();
  for_each_bit(quick, [&](uint32_t i) {
    const PairKey key{proxies[pairs[i].a].slot, proxies[pairs[i].b].slot};
    *end++ = {key.a, key.b, i, guesser.row_of(key)};
  });
  for (const Search& search : std::span{searches.data(), end}) hwy::Prefetch(rows + std::min(search.guess, last_row));
  for (const Search& search : std::span{searches.data(), end}) {
    const PairKey key{search.slot_a, search.slot_b};
    uint32_t row = search.guess;
    if (row != none && !rows[row].key.is_either_way(key)) row = touches.find_either_way(key);
    if (row == none) {
      append(chunk.untouched, first + search.place);
    } else if (row >= first_active) {
      rows[row].seen = true;
    }
  }
}

PushStage::Beginning PushStage::beginning_of(const Tick& tick, uint32_t number) const {
  const ProxyPair pair = tick.by_age(tick.pair_lists.of(PairKind::Push)[number]);
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  const uint32_t substep = pairs_.first_substeps[number];
  const Vec closing = raw(tick.bodies.velocity[a.slot]) - raw(tick.bodies.velocity[b.slot]);
  const Pose pose = pose_of(tick, pair.a, substep);
  const Manifold manifold = collide(a.child->hull, pose, b.child->hull, pose_of(tick, pair.b, substep), INT64_MAX);
  return {shapes_of(a, b),
          {pose.position + manifold.points[0].point, manifold.normal, dot(closing, manifold.normal)},
          children_of(a, b).items(),
          substep};
}

void PushStage::report_touches(Tick& tick) {
  tick.workers.split(pairs_.blocks.size(), chunk_count_of(tick), [&](uint32_t begin, uint32_t end, uint32_t number) {
    Chunk& chunk = chunks_[number];
    for (uint32_t block = begin; block < end; ++block) keep_touches(tick, block, chunk);
    for (const uint32_t pair : chunk.untouched) {
      for (const uint32_t proxy :
           {tick.pair_lists.of(PairKind::Push)[pair].a, tick.pair_lists.of(PairKind::Push)[pair].b}) {
        hwy::Prefetch(&tick.bodies.serial[tick.broadphase[proxy].slot]);
        hwy::Prefetch(&tick.bodies.velocity[tick.broadphase[proxy].slot]);
        hwy::Prefetch(&pushers_.centers[proxy]);
      }
    }
    for (const uint32_t pair : chunk.untouched) append(chunk.beginnings, beginning_of(tick, pair));
    chunk.untouched.clear();
  });
  const int64_t substep_span = whole_tick / tick.timing.substeps;
  const auto begin = [&](const Beginning& beginning) {
    tick.pairs.touches.add({beginning.shapes, true});
    tick.events.add_begin({substep_span * (beginning.substep + 1)}, beginning.shapes, beginning.blow);
  };
  for (Chunk& chunk : chunks_) {
    for (const Beginning& beginning : chunk.beginnings) begin(beginning);
    for (const uint32_t number : chunk.pairs) {
      const ProxyPair pair = tick.by_age(tick.pair_lists.of(PairKind::Push)[number]);
      if (!keep_touch(tick.pairs.touches, shapes_of(tick.broadphase[pair.a], tick.broadphase[pair.b])))
        append(beginnings_, beginning_of(tick, number));
    }
    chunk.beginnings.clear();
    chunk.pairs.clear();
  }
  // Several parts of one chain may start to touch a body; the first of them speaks for the shape.
  std::sort(beginnings_.begin(), beginnings_.end(), [](const Beginning& a, const Beginning& b) {
    return std::pair{a.substep, a.children} < std::pair{b.substep, b.children};
  });
  for (const Beginning& beginning : beginnings_) {
    if (tick.pairs.touches.find(beginning.shapes) == none) begin(beginning);
  }
  beginnings_.clear();
}

}  // namespace fixstep::detail
