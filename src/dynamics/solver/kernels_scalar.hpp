#pragma once

#include "dynamics/solver/kernels.hpp"

namespace fixstep::detail {

/// The lane passes one contact at a time: the reference for the vector ones.
SolverKernels scalar_solver_kernels();

}  // namespace fixstep::detail
