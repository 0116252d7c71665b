#pragma once

#include "bench/outline.hpp"

namespace fixstep::bench {

inline Outline disc(Point center, double radius) { return {{center}, radius}; }

inline Outline unit_square(Point center) {
  return {{center + Point{-0.5, -0.5}, center + Point{0.5, -0.5}, center + Point{0.5, 0.5}, center + Point{-0.5, 0.5}}};
}

}  // namespace fixstep::bench
