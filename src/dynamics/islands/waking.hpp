#pragma once

#include <vector>

#include "dynamics/step/tick.hpp"

// Islands are not stored. A sleeper has not moved, so the resting index finds its neighbors, and its parked contacts
// and its joints say which of them it holds up.
namespace fixstep::detail {

/// Wakes a sleeper, and all that rests on it or is joined to it; `woken` gets each, still in the resting index.
/// For a static body it wakes the rest alone.
void wake_island(Tick& tick, uint32_t slot, std::vector<uint32_t>& woken);

/// Wakes, between steps, the island of a sleeper. Does nothing to any other body.
void wake(Tick& tick, uint32_t slot, std::vector<uint32_t>& woken);

/// Wakes, between steps, the sleepers whose boxes overlap a body's, as when it comes, goes or changes.
void wake_surroundings(Tick& tick, uint32_t slot, std::vector<uint32_t>& woken);

/// Wakes one sleeper in mid-tick, with no motion of its own. Its island follows in `wake_stirred`.
void stir(Tick& tick, uint32_t slot);
void wake_stirred(Tick& tick, std::vector<uint32_t>& woken);

}  // namespace fixstep::detail
