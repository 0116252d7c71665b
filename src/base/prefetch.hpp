#pragma once

#include "base/inlining.hpp"

namespace fixstep::detail {

/// Starts to load memory that is soon to be read.
FIXSTEP_HOT void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

}  // namespace fixstep::detail
