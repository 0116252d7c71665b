#pragma once

#include "state/bodies/archetype.hpp"
#include "state/contacts/pairs.hpp"

// A strain is how far a constraint gives under its load, over the size of its bodies. It is kept as a logarithm, with
// four steps to a doubling.
namespace fixstep::detail {

inline constexpr int strain_doubling = 4;

/// Four times the binary logarithm, roughly. It is 0 for 0.
FIXSTEP_HOT int quarter_bits(int64_t magnitude) {
  const int zeros = std::countl_zero(static_cast<uint64_t>(magnitude) | 1);
  return strain_doubling * (62 - zeros) + static_cast<int>(static_cast<uint64_t>(magnitude) << zeros >> 61);
}

/// What `strain_of` takes from the world's substep.
inline int substep_bits(const Timing& timing) { return quarter_bits(int64_t{timing.rate} * timing.substeps); }

/// The strain that a stored impulse would cause at the world's substep h. A spring of angular frequency w gives way by
/// impulse h / (hw)^2, and hw is about 0.8 between bodies. A `stiff` one, against the ground or in a joint, has twice
/// that. `mass` is the row's, as in a Contact. The result fits a byte.
FIXSTEP_HOT int strain_of(int64_t impulse, int32_t mass, int64_t size, bool stiff, int substep) {
  const int strain = quarter_bits(impulse) - quarter_bits((size >> 15) * (mass >> 15)) - substep +
                     (stiff ? 3 - 2 * strain_doubling : 3);
  return std::clamp(strain, INT8_MIN, INT8_MAX);
}

}  // namespace fixstep::detail
