#pragma once

#include "capi/boundary.hpp"
#include "fixstep/lockstep_host.hpp"

namespace fixstep::detail::capi {

/// Reads all but `skip` and `ask`. The host checks the ranges.
LockstepOptions read_host_options(fxs_host_options c);

}  // namespace fixstep::detail::capi
