#pragma once

#include "fixstep/world.hpp"
#include "state/state.hpp"

namespace fixstep::detail {

const State& state_of(const World& world);

/// Replaces a world's state, brings its caches up to date and tells its observers. Once warm it does not allocate.
void restore_state(World& world, const State& state);

/// Calls Observer::on_tick_failed.
void announce_failed_tick(World& world);

}  // namespace fixstep::detail
