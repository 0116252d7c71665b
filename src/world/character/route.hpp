#pragma once

#include <optional>
#include <vector>

#include "math/unit.hpp"

namespace fixstep::detail {

/// What the controller has planned for one tick.
struct Route {
  std::vector<Vec> points;      ///< The bends and the end, from where the body is. None if it follows its velocity.
  std::vector<uint32_t> unmet;  ///< The slots of loose bodies that it treads on, which the step must not let it shove.
  std::optional<uint32_t> ground;  ///< The one of those that it ends on.
  Vec velocity;

  [[nodiscard]] Vec end() const { return points.empty() ? Vec{} : points.back(); }

  /// Lengthens the last leg if it has this direction, or else adds one.
  void go_to(Vec point) {
    const Vec way = point - end();
    if (is_zero(way)) return;
    const Vec last = end() - (points.size() > 1 ? points[points.size() - 2] : Vec{});
    if (!points.empty() && dot(polar(last).direction, polar(way).direction) > unit_one - (unit_one >> 32))
      points.pop_back();
    points.push_back(point);
  }

  /// Moves the end by a distance that is too small to need a leg.
  void shift_end(Vec shift) {
    if (points.empty()) points.emplace_back();
    points.back() += shift;
  }

  void spare(uint32_t slot) {
    if (std::find(unmet.begin(), unmet.end(), slot) == unmet.end()) unmet.push_back(slot);
  }
};

}  // namespace fixstep::detail
