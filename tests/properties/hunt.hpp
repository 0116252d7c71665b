#pragma once

#include "properties/generator.hpp"

namespace fixstep::test {

/// Fails the running test for each seed whose script fails the check. It tries `seeds` of them, unless the environment
/// asks otherwise; see docs/properties.md.
void hunt(uint64_t seeds, const Order& order, const Check& check);

/// A message for a check, about the tick that the world has just finished.
std::string at_tick(const World& world, const std::string& what);

}  // namespace fixstep::test
