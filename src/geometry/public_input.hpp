#pragma once

#include <string_view>
#include <vector>

#include "fixstep/geometry.hpp"
#include "geometry/cast.hpp"
#include "geometry/range_checks.hpp"

// What a user passes to a query, checked and put in the engine's terms.
namespace fixstep::detail {

inline Vec checked_point(std::string_view field, Vec2 point) {
  require_within(field, point, limits::coordinate);
  return raw(point);
}

inline CastPath checked_path(const Ray& ray) {
  const Vec from = checked_point("from", ray.from);
  return CastPath::between(from, checked_point("to", ray.to));
}

/// Throws Error if the box's `min` exceeds its `max`.
void require_ordered(std::string_view field, const Aabb& box);

/// A checked geometry, as hulls with their pose.
struct PlacedShape {
  PlacedShape(std::string_view shape_field, const Geometry& geometry, std::string_view place_field,
              const Transform& at);

  std::vector<Hull> hulls;
  Pose pose;
};

}  // namespace fixstep::detail
