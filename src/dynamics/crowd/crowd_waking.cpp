#include "dynamics/crowd/blocking.hpp"
#include "dynamics/crowd/crowd_stage.hpp"

namespace fixstep::detail {
namespace {

/// Rounding and resting leave overlaps this shallow, and they wake nobody.
int64_t negligible_overlap(const ConvexChild& a, const ConvexChild& b) {
  if (blocks(a, b) || blocks(b, a)) return 3 * resting_depth(a, b);
  return 64 + ((a.hull.radius + b.hull.radius) >> 26);
}

}  // namespace

void CrowdStage::wake_overlapped_sleepers(const CrowdData& data, uint32_t substep) {
  for (const uint32_t number : with_sleepers_) {
    const ProxyPair pair = data.broadphase.older_first(data.pair_lists.of(PairKind::Push)[number]);
    const Proxy& a = data.broadphase[pair.a];
    const Proxy& b = data.broadphase[pair.b];
    const Manifold manifold = manifold_of(data, pair, substep);
    if (manifold.count == 0 || manifold.least_separation() >= 0) continue;
    data.reports.keep(shapes_of(a, b));
    if (manifold.least_separation() > -negligible_overlap(*a.child, *b.child)) continue;
    append(sleepers_, data.broadphase.is_awake(pair.a) ? b.slot : a.slot);
  }
  wake_sleepers(data);
}

/// Wakes those that a blocker's move would hit, before it has run over them.
void CrowdStage::wake_struck_sleepers(const CrowdData& data, CrowdMove move) {
  for (const uint32_t number : with_sleepers_) {
    ProxyPair pair = data.pair_lists.of(PairKind::Push)[number];
    if (data.broadphase.is_awake(pair.a)) std::swap(pair.a, pair.b);
    const Proxy& sleeper = data.broadphase[pair.a];
    if (blocks(*data.broadphase[pair.b].child, *sleeper.child) && sweep_against_blocker(data, crowd_, pair, move).limit)
      append(sleepers_, sleeper.slot);
  }
  wake_sleepers(data);
}

void CrowdStage::wake_sleepers(const CrowdData& data) {
  if (sleepers_.empty()) return;
  for (const uint32_t slot : sleepers_) {
    if (data.bodies.has(slot, body_flag::awake)) continue;
    data.waker.wake_late(slot, data.motions, data.pair_lists);
    crowd_.activate(data, slot);
  }
  sleepers_.clear();
  unclassified_.swap(with_sleepers_);
  add_pairs(data);
}

}  // namespace fixstep::detail
