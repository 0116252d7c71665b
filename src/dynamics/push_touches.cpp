#include "dynamics/push.hpp"

namespace fixstep::detail {

void PushStage::report_touches(Tick& tick) {
  const ProxyPair* const pairs = tick.candidates.of(PairKind::Push).data();
  PairTable<Touch>& touches = tick.pairs.touches;
  // First the pairs that overlapped, without a branch, so that the look-ups that follow can overlap each other.
  std::array<uint32_t, pairs_per_batch> touched;
  const auto end = static_cast<uint32_t>(marks_.size());
  for (uint32_t begin = 0; begin < end; begin += pairs_per_batch) {
    uint32_t count = 0;
    for (uint32_t i = begin, last = std::min(end, begin + pairs_per_batch); i < last; ++i) {
      touched[count] = i;
      count += marks_[i] % unusual != 0 ? 1 : 0;
    }
    for (const uint32_t i : std::span{touched.data(), count}) {
      const uint32_t row = touches.find_either_way(shapes_of(tick.broadphase[pairs[i].a], tick.broadphase[pairs[i].b]));
      if (row == none) {
        beginnings_.push_back({tick.by_age(pairs[i]), static_cast<uint32_t>(marks_[i] % unusual)});
      } else if (row >= touches.first_active()) {
        touches[row].seen = true;
      }
    }
  }
}

/// Several parts of one chain may start to touch a body; the first of them speaks for the shape.
void PushStage::begin_touches(Tick& tick) {
  const auto rank = [&](const Beginning& meeting) {
    return std::pair{meeting.first_overlap,
                     parts_of(tick.broadphase[meeting.pair.a], tick.broadphase[meeting.pair.b]).items()};
  };
  const auto of_chains = std::partition(beginnings_.begin(), beginnings_.end(), [&](const Beginning& meeting) {
    return pushers_[meeting.pair.a].simple && pushers_[meeting.pair.b].simple;
  });
  std::sort(of_chains, beginnings_.end(), [&](const Beginning& a, const Beginning& b) { return rank(a) < rank(b); });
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

}  // namespace fixstep::detail
