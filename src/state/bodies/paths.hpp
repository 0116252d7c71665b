#pragma once

#include <vector>

#include "base/reflect/schema.hpp"
#include "fixstep/body.hpp"

namespace fixstep::detail {

/// What a MoveAlong command asks of a slider.
struct SliderPath {
  BodyId body;
  std::vector<Vec2> points;
  BodyId ground;
  bool operator==(const SliderPath&) const = default;
};

/// The paths for the next step, at most one for each slot, in the order of the slots.
struct SliderPaths {
  std::vector<SliderPath> rows;

  /// Adds a path, or replaces the one in its body's slot.
  void put(SliderPath path);
  /// Does nothing if the slot has none.
  void erase(uint32_t slot);

  void check_loaded() const;
};

FIXSTEP_RECORD(SliderPath, "path", FIXSTEP_FIELD(body), FIXSTEP_FIELD(points), FIXSTEP_FIELD(ground));
FIXSTEP_RECORD(SliderPaths, "paths", FIXSTEP_FIELD(rows));

}  // namespace fixstep::detail
