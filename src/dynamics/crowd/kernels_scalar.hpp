#pragma once

#include "dynamics/crowd/kernels.hpp"

namespace fixstep::detail {

CrowdKernels scalar_crowd_kernels();

}  // namespace fixstep::detail
