#pragma once

#include <cstdint>  // Before <mpfr.h>, which then declares its intmax_t functions.
#include <string>

#include <mpfr.h>

#include "fixstep/fixed.hpp"

namespace fixstep::test {

/// An MPFR number. It holds its own digits, since the heap would cost more than the arithmetic.
template <int Bits>
class RealOf {
 public:
  using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  RealOf() { mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, Bits, limbs_); }
  RealOf(Fixed value) : RealOf() { mpfr_set_sj_2exp(value_, value.raw(), -Fixed::fraction_bits, MPFR_RNDN); }
  RealOf(int value) : RealOf(Fixed{value}) {}
  RealOf(const RealOf& other) : RealOf() { mpfr_set(value_, other.value_, MPFR_RNDN); }
  RealOf& operator=(const RealOf& other) {
    if (this != &other) mpfr_set(value_, other.value_, MPFR_RNDN);
    return *this;
  }
  ~RealOf() = default;

  static RealOf parse(const std::string& text) {
    RealOf result;
    mpfr_set_str(result.value_, text.c_str(), 10, MPFR_RNDN);
    return result;
  }
  static RealOf from_bits(std::uint64_t bits, int exponent) {
    RealOf result;
    mpfr_set_uj_2exp(result.value_, bits, exponent, MPFR_RNDN);
    return result;
  }

  RealOf apply(Unary function) const {
    RealOf result;
    function(result.value_, value_, MPFR_RNDN);
    return result;
  }
  RealOf apply(Binary function, const RealOf& other) const {
    RealOf result;
    function(result.value_, value_, other.value_, MPFR_RNDN);
    return result;
  }

  friend RealOf operator+(const RealOf& a, const RealOf& b) { return a.apply(mpfr_add, b); }
  friend RealOf operator-(const RealOf& a, const RealOf& b) { return a.apply(mpfr_sub, b); }
  friend RealOf operator*(const RealOf& a, const RealOf& b) { return a.apply(mpfr_mul, b); }
  friend RealOf operator/(const RealOf& a, const RealOf& b) { return a.apply(mpfr_div, b); }
  RealOf operator-() const { return apply(mpfr_neg); }
  friend bool operator<(const RealOf& a, const RealOf& b) { return mpfr_less_p(a.value_, b.value_) != 0; }

  int sign() const { return mpfr_sgn(value_); }
  double size() const { return mpfr_get_d(apply(mpfr_abs).value_, MPFR_RNDN); }
  /// In steps of a `Fixed`.
  double steps() const { return mpfr_get_d(value_, MPFR_RNDN) * 0x1p32; }

  /// To nearest, ties away from zero, saturating.
  Fixed rounded() const {
    const RealOf count = (saturated() / Fixed::epsilon()).apply(mpfr_rint_round);
    return Fixed::from_raw(mpfr_get_sj(count.value_, MPFR_RNDN));
  }

  /// How far `result` is from this, or from the end of the range if this lies beyond it.
  double steps_to(Fixed result) const { return ((saturated() - result) / Fixed::epsilon()).size(); }

 private:
  RealOf saturated() const { return apply(mpfr_min, Fixed::max()).apply(mpfr_max, Fixed::min()); }

  mpfr_t value_;
  mp_limb_t limbs_[(Bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS];
};

/// The oracle: enough bits to hold any product of two `Fixed` values exactly.
using Real = RealOf<384>;

}  // namespace fixstep::test
