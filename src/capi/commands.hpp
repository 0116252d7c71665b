#pragma once

#include "capi/boundary.hpp"
#include "fixstep/world.hpp"

namespace fixstep::detail::capi {

/// A command that acts on `world` as it is now.
Command read_command(const fxs_command* input, const World& world);
/// A command that acts in a later tick.
Command read_later_command(const fxs_command* input);

}  // namespace fixstep::detail::capi
