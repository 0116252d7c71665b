#include "dynamics/table/clear_discs.hpp"

#include "dynamics/table/clear_table.hpp"

namespace fixstep::detail {
namespace {

/// A new claim is tested against all others, which is quicker than the broadphase only for so few.
constexpr size_t most_discs = 32;
constexpr size_t most_claims = 96;
constexpr int64_t ticks_claimed = 8;
/// The pause doubles with each failure, up to this many.
constexpr uint32_t most_failures = 8;

/// It holds nothing, and is far from everything.
constexpr Aabb unclaimed{fixed(Vec{1, 1} * (INT64_MAX / 4)), fixed(Vec{1, 1} * -(INT64_MAX / 4))};

/// As Aabb::contains, without branches.
FIXSTEP_HOT bool encloses(const Aabb& outer, const Aabb& inner) {
  const Vec below = raw(inner.min) - raw(outer.min);
  const Vec above = raw(outer.max) - raw(inner.max);
  return (below.x | below.y | above.x | above.y) >= 0;
}

}  // namespace

bool ClearDiscs::start_afresh() {
  const Bodies& bodies = motions_.bodies();
  slots_.clear();
  claims_.clear();
  if (bodies.awake.size() > most_discs || bodies.awake.size() + non_moving_.boxes().size() > most_claims) return false;
  for (const uint32_t slot : bodies.awake) {
    const HotData& body = bodies.hot_data()[slot];
    if (body.disc_reach == 0 || body.children->motion_type != MotionType::Impulse || body.children->sensor)
      return false;
    append(claims_, {unclaimed, body.disc_reach, slot, 0});
  }
  bool loaded = false;
  non_moving_.boxes().for_each([&](uint32_t entry) {
    const ConvexChild& child = non_moving_.child_of(bodies, entry);
    append(claims_,
           {non_moving_.boxes().box(entry), child.hull.radius + child.pad, non_moving_.slot_of(entry), child.index});
    loaded = loaded || bodies.has(claims_.back().slot, solver_flags);
  });
  if (loaded) return false;
  slots_ = bodies.awake;
  edits_ = non_moving_.edits();
  return true;
}

void ClearDiscs::back_off() {
  failures_ = std::min(failures_ + 1, most_failures);
  pause_ = (1U << failures_) / 4;
}

bool ClearDiscs::is_worth_trying() {
  if (pause_ != 0) {
    --pause_;
    return false;
  }
  if (motions_.bodies().awake.empty()) return false;
  if ((edits_ == non_moving_.edits() && slots_ == motions_.bodies().awake) || start_afresh()) return true;
  back_off();
  return false;
}

/// The box that a disc would sweep, if it went on at its speed for so many ticks.
FIXSTEP_HOT Aabb ClearDiscs::way_of(const Claim& disc, int64_t ticks) const {
  const Vec start = raw(motions_.bodies().center[disc.slot]);
  const Vec way = motions_[disc.slot].displacement * ticks;
  const Vec back{std::min<int64_t>(way.x, 0) - disc.reach, std::min<int64_t>(way.y, 0) - disc.reach};
  return {fixed(start + back), fixed(start + way - back)};
}

/// Whether the two shapes could meet within their claims, taking the corners of those as round.
FIXSTEP_HOT bool ClearDiscs::conflict(const Claim& disc, const Claim& other) const {
  if (!disc.box.overlaps(other.box)) [[likely]]
    return false;
  const ConvexChild& a = *motions_.bodies().hot_data()[disc.slot].children;
  const ConvexChild& b = motions_.bodies().hot_data()[other.slot].children[other.child];
  // Only the impact of two discs is exact. The search for any other may stop short, and a sensor acts on any overlap.
  const Tolerances tolerances{a.hull, b.hull};
  const bool exact = b.disc && b.motion_type == MotionType::Impulse && !b.sensor;
  const int64_t least = a.hull.radius + b.hull.radius + 4 * tolerances.touch() + (exact ? 0 : tolerances.slop());
  const Vec reach = Vec{1, 1} * (disc.reach + other.reach);
  const Vec above = raw(other.box.min) - raw(disc.box.max) + reach;
  const Vec below = raw(disc.box.min) - raw(other.box.max) + reach;
  const Vec apart{std::max({above.x, below.x, int64_t{0}}), std::max({above.y, below.y, int64_t{0}})};
  return square(apart) <= square(least) && filters_pass(a, b);
}

/// Where claims conflict, the new one is cut down to this tick's way, and if that is not enough the other is too.
bool ClearDiscs::claim_anew(Claim& disc) {
  Claim wanted{way_of(disc, ticks_claimed), disc.reach, disc.slot, 0};
  disc.box = unclaimed;
  for (Claim& other : claims_) {
    if (!conflict(wanted, other)) continue;
    wanted.box = way_of(wanted, 1);
    if (!conflict(wanted, other)) continue;
    if (!motions_.bodies().has(other.slot, body_flag::awake)) return false;
    const Aabb way = way_of(other, 1);
    other.box = encloses(other.box, way) ? way : unclaimed;
    if (conflict(wanted, other)) return false;
  }
  disc.box = wanted.box;
  return true;
}

bool ClearDiscs::holds() {
  for (Claim& disc : std::span{claims_}.first(slots_.size())) {
    if (motions_.bodies().has(disc.slot, solver_flags) || !(encloses(disc.box, way_of(disc, 1)) || claim_anew(disc))) {
      back_off();
      return false;
    }
  }
  if (failures_ != 0) --failures_;
  return true;
}

}  // namespace fixstep::detail
