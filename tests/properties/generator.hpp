#pragma once

#include "properties/script.hpp"

namespace fixstep::test {

/// What a property needs of its worlds.
enum class Plot : uint8_t {
  Anything,
  Inland,      ///< All starts within 2e6 of the origin, so the game can be moved.
  Unbounded,   ///< The same, and without `bounds`.
  Sealed,      ///< In a closed room. No command puts a body in a wall, or lets it through one.
  Passive,     ///< Sealed, and nothing does work: `impulse` bodies that start apart, no joints and no commands.
  Weightless,  ///< Passive, and without gravity.
  Mechanism,   ///< Passive too, but of jointed chains and missiles at the scale of a game; see mechanisms.hpp.
};

struct Order {
  Plot plot = Plot::Anything;
  uint32_t bodies = 0;  ///< 0 leaves it to the seed. Thousands are packed closely and kept alike.
  uint32_t ticks = 30;
};

/// Each seed takes its own scale, its own share of values from the ends of the range, and its own half of the features.
/// The game ends early once `impatient` says so, and is then the start of the whole one.
Script generate(uint64_t seed, const Order& order, const std::function<bool()>& impatient);

}  // namespace fixstep::test
