#pragma once

#include "fixstep/scene.hpp"

namespace fixstep::net {

/// A `max_speed` that ordinary play never reaches, in whatever units the scene uses. It is the largest of: 2,000 times
/// the median diameter of the bodies, twice the highest velocity that the scene gives a body, and 100.
Fixed default_max_speed(const Scene& scene);

}  // namespace fixstep::net
