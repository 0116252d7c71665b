#include "dynamics/crowd/blocker_sweep.hpp"

#include "dynamics/collide/material.hpp"
#include "dynamics/collide/surface_filter.hpp"
#include "dynamics/crowd/blocking.hpp"
#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {
namespace {

/// A sweep that only grazes takes the most. One that runs out counts as a hit, which is safe.
constexpr int most_advances = 24;

/// A body's straight move as its blocker sees it. The body keeps the angle that it began the tick with.
class RelativeMove {
 public:
  RelativeMove(const CrowdData& data, const CrowdBodies& crowd, ProxyPair pair, CrowdMove move)
      : data_(data), own_(data.broadphase[pair.a]), blocker_(data.broadphase[pair.b]) {
    const uint32_t number = crowd.number_of(data, pair.a);
    start_ = {crowd.start_of(number), own_.child->disc ? Unit{} : data.bodies.rotation[own_.slot]};
    own_move_ = crowd.centers[number] - start_.position;
    const uint32_t other = crowd.number_of(data, pair.b);
    blocker_pose_ = {crowd.start_of(other), blocker_.child->disc ? Unit{} : data.bodies.rotation[blocker_.slot]};
    carry_ = blocker_move_ = crowd.centers[other] - blocker_pose_.position;
    if (!blocker_.child->disc && data.motions[blocker_.slot].rotation != 0) add_rotation(move);
    path_ = own_move_ - carry_;
  }

  [[nodiscard]] BlockerSweep sweep(CrowdMove move) const {
    const int64_t depth = resting_depth(*own_.child, *blocker_.child);
    const Separation start = separation_at(0);
    Separation apart = start;
    const bool overlaps = apart.gap < -2 * depth;
    const bool one_way = own_.child->one_way || blocker_.child->one_way;
    const bool touches = apart.gap < 0 && !overlaps && !one_way;
    const int64_t time = overlaps ? 0 : advance(apart, depth);
    if (time == never) return {start, apart.gap < 0 && (touches || revise(apart, 0)) && in_play(0), {}};
    // A circle that has not sunk in gets the same normal from a seam as from the surface.
    const bool exact = own_.child->hull.is_circle() && !one_way && (!overlaps || blocker_.child->disc);
    if (!in_play(time) || !boxes_meet(apart) || (!exact && !revise(apart, time)))
      return {start, touches && in_play(0), {}};

    MoveLimit limit{apart.normal, is_zero(carry_) ? 0 : dot(carry_, apart.normal), 0, carry_, overlaps ? -1 : time,
                    is_steady()};
    // It goes no deeper than it has landed.
    const int64_t aim = touches && time == 0 ? -apart.gap : landing_depth(start, depth);
    const int64_t spare = (time == 0 ? 0 : dot(after(path_, time), apart.normal)) - apart.gap - aim;
    limit.least += std::min<int64_t>(spare, 0);
    if (overlaps && move.corrects) limit.recovery = std::clamp<int64_t>(spare / 2, 0, own_.child->body->size);
    if (!overlaps && dot(own_move_, apart.normal) >= limit.least) return {start, touches, {}};
    // No move along its free axis takes a locked body away from this blocker.
    if (own_.child->body->locked &&
        max_norm(own_.child->body->unlocked_part(components(apart.normal))) < unit_one >> 10) {
      limit.least = std::min<int64_t>(limit.least, 0);
      limit.recovery = 0;
    }
    return {start, touches, limit};
  }

 private:
  /// The blocker's rotation in this move counts as a straight move of its point at the body's centroid.
  void add_rotation(CrowdMove move) {
    const int64_t rotation = data_.motions[blocker_.slot].rotation;
    const int64_t span = whole_tick / data_.timing.substeps;
    const int64_t so_far = after(rotation, span * (move.drifts ? move.substep : move.substep + 1));
    blocker_pose_.rotation = rotate(blocker_pose_.rotation, rotation_of(so_far));
    if (!move.drifts) return;
    const Vec lever = start_.position + rotate(start_.rotation, own_.child->hull.centroid) - blocker_pose_.position;
    carry_ += rotate(rotation_of(after(rotation, span)), lever) - lever;
  }

  [[nodiscard]] Pose pose_at(int64_t time) const {
    return {time == 0 ? start_.position : start_.position + after(path_, time), start_.rotation};
  }

  [[nodiscard]] Separation separation_at(int64_t time) const {
    const Hull& hull = blocker_.child->hull;
    const Pose pose = pose_at(time);
    if (!own_.child->disc) {
      const Manifold manifold = collide(hull, blocker_pose_, own_.child->hull, pose, margin());
      return {manifold.normal, manifold.gap};
    }
    Polar away = away_from_core(hull, blocker_pose_, pose.position);
    if (away.length == 0 && blocker_.child->disc) [[unlikely]]
      away.direction = parting_direction(data_.bodies.serial[blocker_.slot], data_.bodies.serial[own_.slot]);
    return {away.direction, away.length - hull.radius - own_.child->hull.radius};
  }

  /// Conservative advancement. Returns when the body gets over twice `depth` into the blocker, or `never`. Aiming so
  /// deep lets it pass what it only grazes, such as the next tile of the floor that it rests on.
  int64_t advance(Separation& apart, int64_t depth) const {
    Separation now = apart;
    int64_t time = 0;
    for (int count = 0; count < most_advances && now.gap >= -2 * depth; ++count) {
      const int64_t closing = -dot(path_, now.normal);
      if (now.gap - after(closing, whole_tick - time) >= -2 * depth) return never;
      if (now.gap <= 0 && closing > max_norm(path_) / 16) break;
      time += std::min(quotient(now.gap + 3 * depth, closing, time_bits), whole_tick - time);
      now = separation_at(time);
    }
    apart = now;
    return time;
  }

  /// From half of `depth` to all of it, by the move's low bits. Otherwise equal discs that are driven into a corner
  /// would end on one point, and could part only by their order of creation.
  [[nodiscard]] int64_t landing_depth(const Separation& start, int64_t depth) const {
    return depth - (abs64(start.gap) + sum_norm(path_)) % (depth / 2);
  }

  /// Allows for seams and one-way shapes. Returns false if the blocker lets the body by.
  bool revise(Separation& apart, int64_t time) const {
    const Manifold manifold =
        surface_manifold(data_.bodies, data_.non_moving, blocker_, blocker_pose_, own_, pose_at(time), margin());
    apart = {manifold.normal, manifold.gap};
    return manifold.count != 0;
  }

  /// A pair whose boxes are apart is listed by some grids and not by others, so it must have no effect.
  [[nodiscard]] bool boxes_meet(const Separation& apart) const {
    if (own_.child->disc && apart.gap <= 0 && data_.motions[blocker_.slot].rotation == 0) return true;
    const Pose unturned{blocker_pose_.position, data_.bodies.rotation[blocker_.slot]};
    return swept_box(*own_.child, start_, {own_move_}, 0)
        .overlaps(swept_box(*blocker_.child, unturned, {blocker_move_, data_.motions[blocker_.slot].rotation}, 0));
  }

  [[nodiscard]] bool in_play(int64_t time) const {
    return !ejects(data_.settings) ||
           !(is_ejected(data_.settings, data_.bodies, own_.slot, start_.position + after(own_move_, time)) ||
             is_ejected(data_.settings, data_.bodies, blocker_.slot,
                        blocker_pose_.position + after(blocker_move_, time)));
  }

  [[nodiscard]] bool is_steady() const {
    return blocker_.child->motion_type <= MotionType::Kinematic && is_zero(carry_);
  }
  [[nodiscard]] int64_t margin() const { return Tolerances{own_.child->hull, blocker_.child->hull}.margin(); }

  const CrowdData& data_;
  Proxy own_;
  Proxy blocker_;
  Pose start_;
  Pose blocker_pose_;
  Vec own_move_;
  Vec blocker_move_;
  Vec carry_;
  Vec path_;
};

}  // namespace

BlockerSweep sweep_against_blocker(const CrowdData& data, const CrowdBodies& crowd, ProxyPair pair, CrowdMove move) {
  return RelativeMove{data, crowd, pair, move}.sweep(move);
}

}  // namespace fixstep::detail
