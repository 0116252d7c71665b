#pragma once

#include "dynamics/step/motions.hpp"

namespace fixstep::detail {

/// Whether `pocket` is a pocket that can take `other`'s body.
inline bool can_pocket(const ConvexChild& pocket, const ConvexChild& other) {
  return pocket.pocket && !other.sensor && other.motion_type >= MotionType::Mover;
}

/// Finds when a body's center enters a pocket.
class PocketSearch {
 public:
  /// A time from `now` to the end of the tick, or `never`.
  int64_t time_of_entry(const Motions& motions, const Proxy& pocket, const Proxy& body, int64_t now);

 private:
  Hull point_ = make_circle({}, 0);  ///< Stands for the center. It is a member so that a search allocates nothing.
};

}  // namespace fixstep::detail
