#pragma once

#include "geometry/range_checks.hpp"
#include "state/particles/particles.hpp"

namespace fixstep::detail {

/// Throws Error if the world could not hold so many more particles and links.
void require_room(const Particles& particles, size_t more_particles, size_t more_links);

}  // namespace fixstep::detail
