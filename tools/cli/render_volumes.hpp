#pragma once

#include "fixstep/world.hpp"

namespace fixstep::cli {

/// A volume as it is seen from above. A mesh or a heightmap has the outline of the box around it.
struct VolumeOutline {
  BodyId body;
  std::string_view type;
  std::vector<Vec2> points;
};

std::vector<VolumeOutline> volume_outlines(const World& world);

}  // namespace fixstep::cli
