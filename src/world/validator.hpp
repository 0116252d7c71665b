#pragma once

#include <atomic>

#include "fixstep/world.hpp"

namespace fixstep::detail {

/// Checks the whole state of a world between steps, and every cache against what it is derived from.
/// Throws std::logic_error, naming the first rule that is broken. That is always the engine's fault, not its input's.
void validate_world(const World& world);

/// Whether every world is validated as it steps. It starts on in Dev and sanitizer builds, and tests may change it.
extern std::atomic<bool> validates_steps;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

/// Called after each step while that is on. Validating costs the whole size of a world, so a large one is validated
/// only now and then.
void validate_after_step(const World& world);

}  // namespace fixstep::detail
