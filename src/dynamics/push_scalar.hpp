#pragma once

#include "dynamics/push_lanes.hpp"

namespace fixstep::detail {

PushKernels scalar_push_kernels();

}  // namespace fixstep::detail
