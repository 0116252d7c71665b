#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "fixstep/decimal.hpp"
#include "fixstep/world.hpp"

namespace fixstep::sample {

/// Sixty-four ticks a second, so that a whole speed gives exact positions.
inline WorldSettings exact_settings() { return {.tick_rate = 64}; }

/// A shapeless body that moves one unit along x each tick.
inline BodyId add_drifter(World& world, Vec2 position = {}) {
  return world.add({.position = position, .velocity = {64, 0}});
}

inline BodyId add_disc(World& world, Vec2 position, Fixed ground_friction = 4) {
  return world.add({.position = position,
                    .shape = Circle{Fixed::ratio(1, 2)},
                    .restitution = 1,
                    .ground_friction = ground_friction});
}

template <class Call>
std::optional<ErrorCode> error_of(Call call) {
  try {
    static_cast<void>(call());
  } catch (const Error& error) {
    return error.code();
  }
  return {};
}

}  // namespace fixstep::sample
