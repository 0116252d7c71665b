#pragma once

#include "dynamics/solver/kernels.hpp"

namespace fixstep::detail {

/// The lane passes one contact at a time: the reference for the vector ones.
LaneKernels scalar_lane_kernels();

}  // namespace fixstep::detail
