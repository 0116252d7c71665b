#pragma once

#include "dynamics/tick.hpp"

namespace fixstep::detail {

/// Ends every awake body's flight: moves it to the end of the tick, keeps it within the bounds, and notes whether it is
/// calm. `taken` gets the bodies that were pocketed or ejected; `drowsy`, those that could sleep.
void land_all(Tick& tick, std::vector<uint32_t>& taken, std::vector<uint32_t>& drowsy);

/// Disables the bodies that were pocketed or ejected, and ends their contacts.
void disable_taken(Tick& tick, std::span<const uint32_t> taken);

}  // namespace fixstep::detail
