#pragma once

#include "capi/values.hpp"
#include "fixstep/snapshot.hpp"

namespace fixstep::detail::capi {

/// Points into `difference`.
inline fxs_difference difference_to_c(const Difference& difference, uint64_t tick) {
  return {.found = 1,
          .tick = tick,
          .body = to_c(difference.body),
          .key = difference.key,
          .name = difference.name.c_str(),
          .field = difference.field.c_str(),
          .value_a = difference.value_a.c_str(),
          .value_b = difference.value_b.c_str(),
          .reason = "",
          .command_a = "",
          .command_b = ""};
}

}  // namespace fixstep::detail::capi
