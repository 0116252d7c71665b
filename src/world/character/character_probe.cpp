#include "world/character/character_probe.hpp"

#include <tuple>

#include "dynamics/movers/mover_surface.hpp"
#include "dynamics/step/motions.hpp"
#include "world/engine.hpp"
#include "world/queries/search.hpp"

namespace fixstep::detail {
namespace {

/// A time-of-impact search can run out of iterations, as on a long path through a one-way shape. It is resumed at most
/// this many times.
constexpr int most_searches = 16;

}  // namespace

CharacterProbe::CharacterProbe(const World& world, const Character& character)
    : world_(world),
      engine_(engine_of(world)),
      bodies_(engine_.state.bodies),
      slot_(character.body.index),
      least_cosine_(rotation_of(character.max_slope.raw()).x - (unit_one >> 24)) {
  const Archetype& archetype = bodies_.archetype_of(slot_);
  const Vec gravity = raw(engine_.state.settings.gravity * archetype.traits.gravity_scale);
  if (!is_zero(gravity)) up_ = -polar(gravity).direction;
  int64_t size = archetype.reach;
  for (const ConvexChild& child : archetype.children) size = child.sensor ? size : std::min(size, child.hull.size);
  skin_ = size >> 10;
}

bool CharacterProbe::blocks(const Proxy& own, const Proxy& other) const {
  if (other.child->motion_type > MotionType::Mover || !filters_pass(*own.child, *other.child)) return false;
  const Joints& joints = engine_.state.joints;
  if (!joints.empty() && joints.exempts(own.slot, other.slot)) return false;
  if (!engine_.pair_filter) return true;
  const uint32_t a = bodies_.older(own.slot, other.slot) ? own.slot : other.slot;
  const uint32_t b = a == own.slot ? other.slot : own.slot;
  return engine_.pair_filter({bodies_.id(a), bodies_.key[a]}, {bodies_.id(b), bodies_.key[b]});
}

template <class Visit>
void CharacterProbe::for_each_pair(Vec from, Vec displacement, OneWay one_way, Visit visit) const {
  const QueryFilter filter{.ignore = bodies_.id(slot_)};
  const ChildSearch search{world_, filter, ChildSearch::Sensors::Skipped};
  const Pose start{bodies_.pose(slot_).position + from, bodies_.rotation[slot_]};
  for (const ConvexChild& child : bodies_.archetype_of(slot_).children) {
    if (child.sensor) continue;
    search.near(swept_box(child, start, {displacement}, child.pad), [&](const FoundChild& found) {
      const Proxy own{&child, slot_};
      const Proxy other{found.child, found.slot};
      if ((one_way == OneWay::Blocks || !found.child->one_way) && blocks(own, other)) visit(own, other);
    });
  }
}

std::optional<Obstacle> CharacterProbe::obstacle(const Proxy& own, const Proxy& other, Vec offset) const {
  const Hull& hull = other.child->hull;
  const Pose pose = bodies_.pose(other.slot);
  const Manifold manifold = MoverSurface{engine_.state.bodies, engine_.non_moving, other, own}.within(
      pose, {bodies_.pose(slot_).position + offset, bodies_.rotation[slot_]},
      4 * Tolerances{hull, own.child->hull}.touch());
  if (manifold.count == 0) return {};
  const Vec point = (manifold.points[0].point + manifold.points[manifold.count - 1].point) / 2;
  const auto is_tread = [&](const Corner& face) {
    return is_walkable(rotate(pose.rotation, face.normal)) &&
           dot(unrotate(pose.rotation, point) - face.point, face.normal) >= hull.radius - skin_;
  };
  const bool walkable = is_walkable(manifold.normal);
  const bool edge = !hull.is_circle() && dot(manifold.normal, up_) > unit_one / 16 &&
                    std::any_of(hull.corners.begin(), hull.corners.end(), is_tread);
  return Obstacle{offset, pose.position + point, manifold.normal, other.slot, walkable, walkable || edge};
}

int64_t CharacterProbe::time_of_hit(const Proxy& own, const Proxy& other, Vec from, Vec displacement) const {
  const MoverSurface surface{engine_.state.bodies, engine_.non_moving, other, own};
  const Sweep standing{&other.child->hull, bodies_.pose(other.slot)};
  int64_t time = 0;
  for (int search = 0; search < most_searches; ++search) {
    const Pose start{bodies_.pose(slot_).position + from + after(displacement, time), bodies_.rotation[slot_]};
    const int64_t wait =
        time_of_impact(standing, {&own.child->hull, start, displacement}, whole_tick - time, 0, &surface);
    if (wait == never) break;
    time += wait;
    if (obstacle(own, other, from + after(displacement, time))) return time;
  }
  return never;
}

std::optional<Obstacle> CharacterProbe::cast(Vec from, Vec displacement, OneWay one_way) const {
  int64_t time = never;
  for_each_pair(from, displacement, one_way, [&](const Proxy& own, const Proxy& other) {
    time = std::min(time, time_of_hit(own, other, from, displacement));
  });
  if (time == never) return {};
  // Of all that the body touches there, pick the surface most opposed to the move. In a tie prefer a footing, so that
  // at a chain's corner it is the tread and not the riser.
  const Vec offset = from + after(displacement, time);
  const Unit heading = polar(displacement).direction;
  std::optional<Obstacle> best;
  std::tuple<int64_t, bool, uint64_t, uint64_t> best_rank;
  for_each_pair(offset, {}, one_way, [&](const Proxy& own, const Proxy& other) {
    const std::optional<Obstacle> found = obstacle(own, other, offset);
    if (!found) return;
    const std::tuple rank{dot(found->normal, heading) >> (unit_bits - 16), !found->footing, bodies_.serial[other.slot],
                          children_of(own, other).items()};
    if (best && rank >= best_rank) return;
    best = found;
    best_rank = rank;
  });
  return best;
}

}  // namespace fixstep::detail
