#pragma once

#include <charconv>
#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "fixstep/fixed.hpp"
#include "fixstep/vec2.hpp"

// Exact decimal text, both ways. Nothing here depends on the locale.
namespace fixstep {

/// The most that `to_chars` writes: a sign, ten digits, a point and ten more.
inline constexpr std::size_t max_fixed_chars = 22;

/// The shortest plain decimal that reads back to the same bits, such as "0.85" or "-3".
std::string to_string(Fixed value);
/// The same text with no allocation and no terminator. Reports a short buffer as `std::to_chars` does.
std::to_chars_result to_chars(char* first, char* last, Fixed value);

/// The nearest value to text such as "-12", "0.85" or "8.5E-1", ties away from zero, for any number of digits.
/// Throws `Error`: `InvalidValue` if the whole text is not a number, `OutOfRange` if it does not fit.
Fixed parse_fixed(std::string_view text);
/// Empty where `parse_fixed` would throw.
std::optional<Fixed> try_parse_fixed(std::string_view text) noexcept;

std::ostream& operator<<(std::ostream& out, Fixed value);
/// Writes "(x, y)".
std::ostream& operator<<(std::ostream& out, Vec2 value);

}  // namespace fixstep
