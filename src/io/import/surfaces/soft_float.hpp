#pragma once

#include <string_view>

#include "fixstep/fixed.hpp"

namespace fixstep::detail {

/// A floating-point number of 62 bits, made of integers so that every platform gives the same. A model's transforms
/// need it: a scale of a millionth has few bits left as a Fixed. Arithmetic throws Error where it would overflow.
class SoftFloat {
 public:
  SoftFloat() = default;
  explicit SoftFloat(int64_t whole) : SoftFloat(whole, 0) {}
  explicit SoftFloat(Fixed number) : SoftFloat(number.raw(), -Fixed::fraction_bits) {}

  /// Exact. Throws Error for an infinity and for NaN.
  static SoftFloat from_float_bits(uint32_t bits);
  /// From the first 18 digits of a JSON number.
  static SoftFloat from_decimal(std::string_view text);

  /// The nearest. It saturates.
  [[nodiscard]] Fixed to_fixed() const;
  [[nodiscard]] int sign() const { return mantissa_ < 0 ? -1 : mantissa_ > 0 ? 1 : 0; }

  SoftFloat operator-() const { return {-mantissa_, exponent_}; }
  friend SoftFloat operator+(SoftFloat a, SoftFloat b);
  friend SoftFloat operator-(SoftFloat a, SoftFloat b) { return a + -b; }
  friend SoftFloat operator*(SoftFloat a, SoftFloat b);
  /// `b` must not be zero.
  friend SoftFloat operator/(SoftFloat a, SoftFloat b);

 private:
  /// mantissa * 2^exponent, rounded.
  SoftFloat(Int128 mantissa, int exponent);

  int64_t mantissa_ = 0;  ///< Zero, or from 2^61 to 2^62 in size.
  int exponent_ = 0;
};

}  // namespace fixstep::detail
