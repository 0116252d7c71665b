// Sliders that follow a path, from MoveAlong, in place of their velocity. Each leg becomes the mover's desired motion
// for its share of the tick, so it is swept and blocked like any other.
#include "dynamics/integrate/bounds.hpp"
#include "dynamics/movers/mover_stage.hpp"

namespace fixstep::detail {
namespace {

/// A later command may have removed or changed the body.
bool can_follow_path(const Bodies& bodies, BodyId body) {
  if (!bodies.contains(body) || !bodies.has(body.index, body_flag::awake)) return false;
  const Archetype& archetype = bodies.archetype_of(body.index);
  return archetype.motion_type == MotionType::Mover && archetype.traits.response == Response::Slide;
}

}  // namespace

void MoverStage::begin_path(const MoverData& data, const SliderPath& path) {
  if (!can_follow_path(data.bodies, path.body)) return;
  const uint32_t slot = path.body.index;
  const Archetype& archetype = data.bodies.archetype_of(slot);
  Mover& mover = movers_[add_mover(data, slot)];
  mover.leg = static_cast<uint32_t>(legs_.size());
  Vec last;
  int64_t total = 0;
  for (const Vec2 offset : path.points) {
    Vec point = archetype.unlocked_part(raw(offset));
    if (clamps(data.settings))
      point = clamped(mover.start.position + point, *data.settings.bounds) - mover.start.position;
    const Vec way = point - std::exchange(last, point);
    total += length(way);
    legs_.push_back({way, total});
  }
  // So far a leg holds its way and the length up to its end. All are taken at one speed.
  const int64_t speed = std::min(total, data.timing.per_tick(limits::speed.raw()));
  for (Leg& leg : std::span{legs_}.subspan(mover.leg)) {
    leg = {along(polar(leg.displacement).direction, speed),
           leg.end == total ? never : quotient(leg.end, speed, time_bits)};
  }
  follow_path(mover);
  mover.plan.displacement = mover.desired;
  mover.supported = true;
  data.motions.redirect(slot, mover.desired, data.motions[slot].rotation);
  data.pair_lists.cover(data.motions, slot);
  schedule_recheck(mover_numbers_[slot], never);
}

/// Takes up the leg that is due now.
void MoverStage::follow_path(Mover& mover) const {
  while (legs_[mover.leg].end <= now_.time) ++mover.leg;
  mover.desired = legs_[mover.leg].displacement;
}

/// No stage lists a slider and its loose ground as a pair, so their nearest shapes are reported here. The ground has
/// yet to be solved, so its motion is only an estimate, and any gap up to the slider's size counts.
void MoverStage::report_ground(const MoverData& data, const SliderPath& path) const {
  const Bodies& bodies = data.bodies;
  if (!can_follow_path(bodies, path.body) || !bodies.contains(path.ground)) return;
  const bool older = bodies.older(path.body.index, path.ground.index);
  const uint32_t a = older ? path.body.index : path.ground.index;
  const uint32_t b = older ? path.ground.index : path.body.index;
  if (!bodies.has(path.ground.index, body_flag::enabled) || !yields(bodies.archetype_of(path.ground.index).motion_type))
    return;
  int64_t least = bodies.archetype_of(path.body.index).size;
  std::optional<ContactReport> nearest;
  for (const ConvexChild& first : bodies.archetype_of(a).children) {
    for (const ConvexChild& second : bodies.archetype_of(b).children) {
      if (first.sensor || second.sensor || !filters_pass(first, second)) continue;
      const Pose pose = data.motions.sweep({&first, a}, whole_tick).start;
      const Manifold manifold =
          collide(first.hull, pose, second.hull, data.motions.sweep({&second, b}, whole_tick).start, least);
      if (manifold.count == 0 || manifold.gap >= least) continue;
      least = manifold.gap;
      const int64_t closing = dot(raw(bodies.velocity[a]) - raw(bodies.velocity[b]), manifold.normal);
      nearest = {shapes_of({&first, a}, {&second, b}),
                 {whole_tick, 0},
                 {pose.position + manifold.points[0].point, manifold.normal, closing, 0}};
    }
  }
  if (nearest && !data.reports.keep(nearest->shapes)) data.reports.add(*nearest);
}

}  // namespace fixstep::detail
