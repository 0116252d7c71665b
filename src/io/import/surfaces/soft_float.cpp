#include "io/import/surfaces/soft_float.hpp"

#include <algorithm>
#include <utility>

#include "fixstep/error.hpp"

namespace fixstep::detail {
namespace {

constexpr int soft_float_bits = 62;
constexpr int widest_exponent = 2048;

Int128 shifted_up(Int128 value, int bits) { return static_cast<Int128>(static_cast<UInt128>(value) << bits); }

}  // namespace

SoftFloat::SoftFloat(Int128 mantissa, int exponent) {
  const int excess = bit_width(magnitude(mantissa)) - soft_float_bits;
  if (mantissa == 0 || exponent + excess < -widest_exponent) return;
  if (exponent + excess > widest_exponent) throw Error(ErrorCode::OutOfRange, "", "a number is out of range");
  mantissa_ = static_cast<int64_t>(excess > 0 ? round_shift(mantissa, excess) : shifted_up(mantissa, -excess));
  exponent_ = exponent + excess;
}

SoftFloat SoftFloat::from_float_bits(uint32_t bits) {
  const auto biased = static_cast<int>(bits >> 23 & 0xFF);
  if (biased == 0xFF) throw Error(ErrorCode::InvalidValue, "", "a number is infinite or NaN");
  const int64_t mantissa = (bits & 0x7FFFFF) | (biased == 0 ? 0 : 0x800000);
  return {bits >> 31 != 0 ? -mantissa : mantissa, std::max(biased, 1) - 150};
}

SoftFloat SoftFloat::from_decimal(std::string_view text) {
  constexpr int64_t full = 100'000'000'000'000'000;
  constexpr int64_t widest_power = 400;
  const bool negative = take_sign(text);
  DecimalDigits digits;
  digits.whole = take_digits(text);
  if (take_char(text, '.')) digits.fraction = take_digits(text);
  auto power = static_cast<int64_t>(digits.whole.size());
  if (take_char(text, 'e') || take_char(text, 'E')) {
    const bool leftward = take_sign(text);
    power += (leftward ? -1 : 1) * exponent_value(text);
  }
  int64_t whole = 0;
  for (int64_t at = 0; at < digits.size() && whole < full; ++at, --power)
    whole = whole * 10 + static_cast<int64_t>(digits[at]);
  SoftFloat scale{1};
  for (int64_t step = std::min(std::max(power, -power), widest_power); step > 0; --step) scale = scale * SoftFloat{10};
  const SoftFloat number{negative ? -whole : whole};
  return power < 0 ? number / scale : number * scale;
}

Fixed SoftFloat::to_fixed() const {
  const int down = -(exponent_ + Fixed::fraction_bits);
  if (down <= 0) return Fixed::max() * sign();
  return Fixed::from_raw(static_cast<int64_t>(round_shift(mantissa_, std::min(down, 64))));
}

SoftFloat operator+(SoftFloat a, SoftFloat b) {
  if (a.mantissa_ == 0 || b.mantissa_ == 0) return a.mantissa_ == 0 ? b : a;
  if (a.exponent_ < b.exponent_) std::swap(a, b);
  const int gap = a.exponent_ - b.exponent_;
  return gap > 63 ? a : SoftFloat{shifted_up(a.mantissa_, gap) + b.mantissa_, b.exponent_};
}

SoftFloat operator*(SoftFloat a, SoftFloat b) {
  return {mul_wide(a.mantissa_, b.mantissa_), a.exponent_ + b.exponent_};
}

SoftFloat operator/(SoftFloat a, SoftFloat b) {
  return {round_divide(shifted_up(a.mantissa_, 63), b.mantissa_), a.exponent_ - b.exponent_ - 63};
}

}  // namespace fixstep::detail
