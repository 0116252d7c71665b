#pragma once

#include <span>

#include "broadphase/intake.hpp"
#include "broadphase/lattice.hpp"
#include "dynamics/flight.hpp"

namespace fixstep::detail {

/// Some bodies that have been launched.
struct LaunchedBodies {
  std::span<const uint32_t> slots;
  Bodies::Gists gists;
  const Vec2* centers;
  const Flight* flights;
};

/// Adds the swept boxes of the bodies that are one disc to an intake that has room for all. Lists the others, and
/// returns how many they are. Beyond the lattice it leaves every body to the caller.
using AddDiscBoxes = uint32_t (*)(const LaunchedBodies& bodies, Lattice lattice, Intake& intake, uint32_t* others);

/// Null where there are no vectors to gain by.
AddDiscBoxes choose_disc_boxes(bool simd);

}  // namespace fixstep::detail
