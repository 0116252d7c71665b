#pragma once

#include "world/character/character_probe.hpp"
#include "world/character/route.hpp"

namespace fixstep::detail {

/// The route of a character in the air, to which gravity adds the velocity `fall` in this tick. It has points only if a
/// loose body is in the way. Its velocity is the one to start the tick with.
Route plan_flight(CharacterProbe probe, Vec velocity, Vec fall, int64_t walk);

}  // namespace fixstep::detail
