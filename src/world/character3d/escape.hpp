#pragma once

#include "world/character3d/surroundings.hpp"

namespace fixstep::detail::character3d {

struct Escape {
  std::optional<Vec3> to;  ///< None if static volumes leave it no room.
  BodyId crushed_by;
};

/// The nearest position that overlaps nothing. Bodies that would press it into something static are passed through.
Escape escape(Surroundings& around, BodyId ground);

}  // namespace fixstep::detail::character3d
