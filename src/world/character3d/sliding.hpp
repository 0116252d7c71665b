#pragma once

#include "world/character3d/surroundings.hpp"

// The two moves that all others are made of. Each is a straight line. What a cast hits becomes a plane that the goal
// must stay a skin's width behind, and the cast is made again from the start. So a corner gives the same goal each
// tick.
namespace fixstep::detail::character3d {

struct Glide {
  Vec3 end;
  std::optional<Vec3> wall;  ///< The normal of the last thing that turned it aside.
};

/// Goes as near to the place `way` from here as walls allow, on a floor with this normal or up any walkable one that it
/// meets. A floor changes only its elevation, and a wall only its place, so nothing steep lifts it.
Glide glide(const Surroundings& around, const Vec3& from, const Vec3& floor, Vec2 way);

struct Plunge {
  Vec3 end;
  std::optional<Touch> stop;  ///< The floor or ceiling that ended it, at `end`.
};

/// Is given a touch that is too steep to stand on. If it is to stop the character all the same, gives the floor's
/// normal.
using Footing = std::function<std::optional<Vec3>(const Touch&)>;

/// Goes up or down, and slides along what is steep. Steep faces stop it too if the groove between them is not steep.
Plunge plunge(const Surroundings& around, const Vec3& from, Fixed rise, const Footing& footing = {});

}  // namespace fixstep::detail::character3d
