#pragma once

#include "world/character3d/sliding.hpp"

namespace fixstep::detail::character3d {

/// Puts a character that was on the ground down on what is at most a step and `slack` under it. If nothing is there, it
/// stays where it is.
Plunge keep_footing(const Surroundings& around, const Vec3& from, Fixed slack);

/// Walks from the ground over slopes and one step. `way` should be shorter than a stair's tread.
Plunge stride(const Surroundings& around, const Touch& ground, Vec2 way);

}  // namespace fixstep::detail::character3d
