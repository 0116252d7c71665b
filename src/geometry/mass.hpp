#pragma once

#include <span>

#include "geometry/hull.hpp"

namespace fixstep::detail {

/// The mass properties of a shape of uniform density. Area and inertia can overflow Q32.32, so it holds two lengths
/// instead: the square root of the area, and the radius of gyration.
struct MassData {
  Vec center;
  int64_t root_area = 0;
  int64_t gyration = 0;  ///< About the center.
};

MassData mass_data_of(const Hull& hull);

/// The mass properties of several shapes of equal density. All zero if they have no area.
MassData combine(std::span<const MassData> shapes);

struct MassPart {
  MassData shape;
  Fixed density;
};

/// The center and the radius of gyration of parts whose densities may differ. Only their ratios count.
MassData combine(std::span<const MassPart> parts);

/// The sum of area times density. It saturates.
Fixed total_mass(std::span<const MassPart> parts);

}  // namespace fixstep::detail
