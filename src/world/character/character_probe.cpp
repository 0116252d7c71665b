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

/// The point of a manifold that is nearest to `center`.
Vec nearest_point_of(const Manifold& manifold, Vec center) {
  const Vec first = manifold.points[0].point;
  const Unit tangent = perp(manifold.normal);
  const int64_t span = dot(manifold.points[manifold.count - 1].point - first, tangent);
  return first + along(tangent, std::clamp(dot(center - first, tangent), std::min<int64_t>(span, 0),
                                           std::max<int64_t>(span, 0)));
}

}  // namespace

CharacterProbe::CharacterProbe(const World& world, const Character& character)
    : engine_(engine_of(world)),
      bodies_(engine_.state.bodies),
      slot_(character.body.index),
      least_cosine_(rotation_of(character.max_slope.raw()).x - (unit_one >> 24)),
      takes_steps_(character.step_height > 0) {
  const Archetype& archetype = bodies_.archetype_of(slot_);
  const Vec gravity = raw(engine_.state.settings.gravity * archetype.traits.gravity_scale);
  if (!is_zero(gravity)) up_ = -polar(gravity).direction;
  size_ = archetype.reach;
  for (const ConvexChild& child : archetype.children) size_ = child.sensor ? size_ : std::min(size_, child.hull.size);
}

CharacterProbe CharacterProbe::of(uint32_t slot) const {
  CharacterProbe other = *this;
  other.passed_.assign(1, slot_);
  other.slot_ = slot;
  return other;
}

bool CharacterProbe::passes_through(uint32_t slot) const {
  return std::find(passed_.begin(), passed_.end(), slot) != passed_.end();
}

bool CharacterProbe::blocks(const Pair& pair) const {
  const auto [own, other] = pair;
  if (!filters_pass(*own.child, *other.child) || passes_through(other.slot)) return false;
  const Joints& joints = engine_.state.joints;
  if (!joints.empty() && joints.exempts(own.slot, other.slot)) return false;
  if (!engine_.pair_filter) return true;
  const uint32_t a = bodies_.older(own.slot, other.slot) ? own.slot : other.slot;
  const uint32_t b = a == own.slot ? other.slot : own.slot;
  return engine_.pair_filter({bodies_.id(a), bodies_.key[a]}, {bodies_.id(b), bodies_.key[b]});
}

/// In the order of creation, so that the order of the index decides nothing.
std::vector<CharacterProbe::Pair> CharacterProbe::pairs_along(Vec from, Vec displacement, Meets meets) const {
  const QueryFilter filter{.ignore = bodies_.id(slot_)};
  const ChildSearch search{engine_, filter, ChildSearch::Sensors::Skipped};
  const Pose start{bodies_.pose(slot_).position + from, bodies_.rotation[slot_]};
  const auto rank = [&](const Pair& pair) {
    return std::pair{bodies_.serial[pair.other.slot], children_of(pair.own, pair.other).items()};
  };
  std::vector<Pair> pairs;
  for (const ConvexChild& child : bodies_.archetype_of(slot_).children) {
    if (child.sensor) continue;
    const Aabb box = swept_box(child, start, {displacement}, child.pad + skin());
    search.near(box, [&](const FoundChild& found) {
      const Pair pair{{&child, slot_}, {found.child, found.slot}};
      if (meets == Meets::NoOneWay ? found.child->one_way : meets == Meets::NoLoose && yields(found.child->motion_type))
        return;
      if (!blocks(pair)) return;
      const auto is_older = [&](const Pair& each) { return rank(each) < rank(pair); };
      pairs.insert(std::partition_point(pairs.begin(), pairs.end(), is_older), pair);
    });
  }
  return pairs;
}

/// Empty unless the pair is within `reach`, or touches.
std::optional<Obstacle> CharacterProbe::obstacle(const Pair& pair, Vec offset, int64_t reach) const {
  const Hull& hull = pair.other.child->hull;
  const Tolerances tolerances{hull, pair.own.child->hull};
  const Pose pose = bodies_.pose(pair.other.slot);
  const Pose own{bodies_.pose(slot_).position + offset, bodies_.rotation[slot_]};
  const bool loose = yields(pair.other.child->motion_type);
  reach = std::max(reach, 4 * tolerances.touch());
  // A loose body is never quite level. With only the nearer end of a face, the weight would rock it.
  const Manifold manifold = MoverSurface{bodies_, engine_.non_moving, pair.other, pair.own}.within(
      pose, own, loose ? std::max(reach, tolerances.slop()) : reach);
  if (manifold.count == 0 || manifold.least_separation() > reach) return {};

  const Vec point = nearest_point_of(manifold, own.position - pose.position);
  Obstacle found{.offset = offset,
                 .point = pose.position + point,
                 .normal = manifold.normal,
                 .slot = pair.other.slot,
                 .height = dot(pose.position + point - own.position + offset, up_),
                 .depth = std::max<int64_t>(-manifold.least_separation(), 0),
                 .rounding = hull.radius + pair.own.child->hull.radius,
                 .walkable = is_walkable(manifold.normal),
                 .loose = loose};
  const Vec on_core = unrotate(pose.rotation, point - along(manifold.normal, hull.radius));
  bool by_tread = hull.is_circle();
  for (size_t face = 0; !hull.is_circle() && face < hull.corners.size(); ++face) {
    const Corner& corner = hull.corners[face];
    const Unit normal = rotate(pose.rotation, corner.normal);
    found.on_face = found.on_face || dot(normal, manifold.normal) > unit_one - (unit_one >> 30);
    by_tread = by_tread || (is_walkable(normal) && dot(on_core - corner.point, corner.normal) >= -skin() - found.depth);
  }
  const int64_t uprightness = dot(manifold.normal, up_);
  const bool edge = !found.walkable && by_tread && uprightness > unit_one >> 10 && (takes_steps_ || loose);
  if (edge) found.height += hull.radius - portion(hull.radius, uprightness);
  found.footing = found.walkable || edge;
  return found;
}

std::optional<Obstacle> CharacterProbe::hit_of(const Pair& pair, Vec from, Vec displacement) const {
  const MoverSurface surface{bodies_, engine_.non_moving, pair.other, pair.own};
  const Sweep standing{&pair.other.child->hull, bodies_.pose(pair.other.slot)};
  int64_t time = 0;
  for (int search = 0; search < most_searches; ++search) {
    const Pose start{bodies_.pose(slot_).position + from + after(displacement, time), bodies_.rotation[slot_]};
    const int64_t wait =
        time_of_impact(standing, {&pair.own.child->hull, start, displacement}, whole_tick - time, 0, &surface);
    if (wait == never) break;
    time += wait;
    if (const std::optional<Obstacle> hit = obstacle(pair, from + after(displacement, time), 0)) return hit;
  }
  return {};
}

std::vector<Obstacle> CharacterProbe::cast_all(Vec from, Vec displacement) const {
  std::vector<Obstacle> hits;
  for (const Pair& pair : pairs_along(from, displacement, Meets::All)) {
    if (const std::optional<Obstacle> hit = hit_of(pair, from, displacement)) hits.push_back(*hit);
  }
  return hits;
}

std::optional<Obstacle> CharacterProbe::cast(Vec from, Vec displacement, Meets meets) const {
  const std::vector<Pair> pairs = pairs_along(from, displacement, meets);
  const auto counts = [&](const std::optional<Obstacle>& hit) {
    return hit && (meets != Meets::Footings || !hit->loose || hit->footing);
  };
  std::optional<Obstacle> best;
  for (const Pair& pair : pairs) {
    const std::optional<Obstacle> hit = hit_of(pair, from, displacement);
    if (counts(hit) && (!best || sum_norm(hit->offset - from) < sum_norm(best->offset - from))) best = hit;
  }
  if (!best || pairs.size() == 1) return best;
  // Of all that the body touches there, pick the surface most opposed to the move. In a tie prefer a footing, so that
  // at a chain's corner it is the tread and not the riser.
  const Unit heading = polar(displacement).direction;
  const auto rank = [&](const Obstacle& each) {
    return std::pair{shift_round(dot(each.normal, heading), unit_bits - 16), !each.footing};
  };
  for (const Pair& pair : pairs) {
    const std::optional<Obstacle> touched = obstacle(pair, best->offset, skin() / 4);
    if (counts(touched) && rank(*touched) < rank(*best)) best = touched;
  }
  return best;
}

}  // namespace fixstep::detail
