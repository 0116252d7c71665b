#include "geometry3d/approach.hpp"

namespace fixstep::detail::space {

Approach::Approach(const Minkowski3& difference, const Raw3& start, const Unit3& direction)
    : difference_(difference),
      start_(start),
      direction_(direction),
      point_(start),
      simplex_(difference.support(as_unit(start))) {
  simplex_.reduce(point_);
}

bool Approach::advance(int64_t radius, int64_t reach) {
  // Polytopes end within a few. Two rims, curved in both directions, take the most.
  constexpr int most_iterations = 200;
  for (int iteration = 0; iteration < most_iterations && apart(); ++iteration) {
    const Vertex vertex = difference_.support(normal());
    const int64_t gap = dot(point_ - vertex.point, normal());
    const bool nearer = distance() - gap > Minkowski3::tolerance;
    if (gap > radius + Minkowski3::tolerance) {
      const int64_t closing = -dot(direction_, normal());
      if (gap - radius > portion(reach - travelled_, closing) || closing <= 0) return false;
      travelled_ += quotient(gap - radius, closing, unit_bits);
      point_ = start_ + along(direction_, travelled_);
    } else if (!nearer) {
      break;
    }
    if (nearer) simplex_.add(vertex);
    simplex_.reduce(point_);
  }
  return true;
}

}  // namespace fixstep::detail::space
