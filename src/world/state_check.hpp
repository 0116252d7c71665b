#pragma once

#include "broadphase/non_moving_index.hpp"
#include "state/state.hpp"

namespace fixstep::detail {

/// Throws Error if a loaded state's tick or serial numbers are so large that they might wrap. A running world may count
/// past this limit, so it is no rule of `check_state`.
void check_counters(const State& state);

/// Throws Error, naming the field, unless the state keeps the rules that a step relies on. It reads no derived field,
/// so it can check a state that was just loaded.
void check_state(const State& state);

/// The same for the pairs of sleeping bodies. It needs the derived fields.
void check_parked_pairs(const State& state);
/// With an index of the state's static and sleeping bodies that the caller already has.
void check_parked_pairs(const State& state, const NonMovingIndex& non_moving);

}  // namespace fixstep::detail
