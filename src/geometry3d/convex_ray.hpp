#pragma once

#include "geometry3d/convex.hpp"

namespace fixstep::detail::space {

/// Where a ray, given in the shape's frame, enters it.
std::optional<Contact3> cast_ray(const Convex3& shape, const Path& ray, Grazes grazes);

}  // namespace fixstep::detail::space
