#pragma once

#include "dynamics/crowd/kernels.hpp"

namespace fixstep::detail {

PushKernels scalar_push_kernels();

}  // namespace fixstep::detail
