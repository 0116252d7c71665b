#pragma once

#include <bit>
#include <cstdint>

namespace fixstep::detail {

/// Calls `visit(number)` for each set bit in one word of a bit set, from the lowest up.
template <class Visit>
void for_each_bit(uint32_t word, uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(64 * word + static_cast<uint32_t>(std::countr_zero(bits)));
}

}  // namespace fixstep::detail
