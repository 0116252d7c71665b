#include "fixstep/settings.hpp"

namespace fixstep::presets {

using namespace literals;

WorldSettings crowd() {
  WorldSettings settings{
      .tick_rate = 20, .substeps = 3, .response = Response::Push, .push_strength = 15, .max_speed = 15};
  settings.defaults.restitution = 0.5_fx;
  // Speed falls to 0.92 of itself in each of the sixty substeps of a second: -60 ln 0.92.
  settings.defaults.linear_damping = 5.0028965363_fx;
  return settings;
}

WorldSettings flick() {
  WorldSettings settings;
  settings.defaults.restitution = 0.85_fx;
  // A flick of 12 stops in 12^2 / (2 * 3.6) = 20 units.
  settings.defaults.ground_friction = 3.6_fx;
  return settings;
}

WorldSettings rigid() {
  WorldSettings settings{.gravity = {0, -10}};
  settings.defaults.friction = 0.6_fx;
  return settings;
}

}  // namespace fixstep::presets
