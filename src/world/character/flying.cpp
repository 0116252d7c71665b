#include "world/character/flying.hpp"

#include "world/character/loose_bodies.hpp"
#include "world/engine.hpp"

namespace fixstep::detail {
namespace {

constexpr int most_deflections = 6;

/// A character cannot walk up a slope that is too steep, nor hold its place while sliding down one.
Vec steered(const CharacterProbe& probe, Vec velocity, int64_t walk) {
  const Timing& timing = probe.engine().timing;
  const auto steep_toward = [&](Vec way) {
    const std::optional<Obstacle> hit = probe.cast({}, way, CharacterProbe::Meets::NoLoose);
    return hit && !hit->walkable && dot(hit->normal, probe.up()) > unit_one / 64 ? hit : std::nullopt;
  };
  if (const auto ahead = steep_toward(along(probe.right(), timing.per_tick(walk))))
    walk = dot(ahead->offset, probe.right()) * timing.rate;
  if (const auto below = steep_toward(along(probe.up(), -probe.skin()))) {
    const int64_t drift = dot(velocity, probe.right());
    walk = dot(below->normal, probe.right()) > 0 ? std::max(walk, drift) : std::min(walk, drift);
  }
  return along(probe.right(), walk) + along(probe.up(), dot(velocity, probe.up()));
}

}  // namespace

// Collide and slide, as the mover stage would do it if loose bodies blocked movers.
Route plan_flight(CharacterProbe probe, Vec velocity, Vec fall, int64_t walk) {
  Route route{.velocity = steered(probe, velocity, walk)};
  Vec rest = probe.engine().timing.per_tick(route.velocity + fall / 2);
  bool held_back = false;
  for (int count = 0; count < most_deflections; ++count) {
    const std::optional<Obstacle> hit = probe.cast(route.end(), rest);
    if (!hit) {
      route.go_to(route.end() + rest);
      break;
    }
    rest -= hit->offset - route.end();
    route.go_to(hit->offset);
    const int64_t inward = std::max<int64_t>(-dot(rest, hit->normal), 0);
    if (hit->loose) {
      const bool lands = hit->footing && dot(rest, probe.up()) < 0;
      const int64_t room = lands ? std::clamp<int64_t>(-dot(carry_of(probe, *hit), hit->normal), 0, inward)
                                 : std::max<int64_t>(room_to_push(probe, *hit, -hit->normal, inward), 0);
      if (lands) {
        route.spare(hit->slot);
        route.ground = hit->slot;
      }
      held_back = held_back || lands || room < inward;
      if (room == inward) {
        probe.pass_through(hit->slot);
        continue;
      }
      route.go_to(hit->offset - along(hit->normal, room));
      // A landing keeps its speed, which the ground takes as an impulse in the next tick.
      if (!hit->walkable) route.velocity -= along(hit->normal, std::min<int64_t>(dot(route.velocity, hit->normal), 0));
    }
    rest += along(hit->normal, inward);
  }
  if (held_back) {
    route.shift_end({});
  } else {
    route.points.clear();
  }
  return route;
}

}  // namespace fixstep::detail
