#pragma once

#include <cstdint>
#include <optional>

#include "fixstep/fixed.hpp"

// Conversions for games built on libfixmath. Its Q16.16 `fix16_t` is an `int32_t`, so this needs none of its files.
//
// libfixmath reports an overflow by returning INT32_MIN (`fix16_overflow`), so that value is refused both ways.
// Beware that `Fixed x = some_fix16;` compiles, and reads the bits as a whole number.
namespace fixstep {

/// Exact. Empty for `fix16_overflow`.
constexpr std::optional<Fixed> try_from_fix16(std::int32_t value) {
  if (value == INT32_MIN) return std::nullopt;
  return Fixed::from_raw(std::int64_t{value} << 16);
}

/// To nearest, ties away from zero. Empty if that has a magnitude of 32768 or more.
constexpr std::optional<std::int32_t> try_to_fix16(Fixed value) {
  const detail::Int128 rounded = detail::round_shift(value.raw(), 16);
  if (detail::magnitude(rounded) > INT32_MAX) return std::nullopt;
  return static_cast<std::int32_t>(rounded);
}

/// The same, but throwing `Error` with `OutOfRange`.
Fixed from_fix16(std::int32_t value);
std::int32_t to_fix16(Fixed value);

}  // namespace fixstep
