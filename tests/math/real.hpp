#pragma once

#include <cstdint>  // Before <mpfr.h>, which then declares its intmax_t functions.
#include <string>

#include <mpfr.h>

#include "fixstep/fixed.hpp"

namespace fixstep::test {

/// The oracle: an MPFR number with enough bits to hold any product of two `Fixed` values exactly.
class Real {
 public:
  using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  Real() { mpfr_init2(value_, 384); }
  Real(Fixed value) : Real() { mpfr_set_sj_2exp(value_, value.raw(), -Fixed::fraction_bits, MPFR_RNDN); }
  Real(int value) : Real(Fixed{value}) {}
  Real(const Real& other) : Real() { mpfr_set(value_, other.value_, MPFR_RNDN); }
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  static Real parse(const std::string& text) {
    Real result;
    mpfr_set_str(result.value_, text.c_str(), 10, MPFR_RNDN);
    return result;
  }
  static Real from_bits(std::uint64_t bits, int exponent) {
    Real result;
    mpfr_set_uj_2exp(result.value_, bits, exponent, MPFR_RNDN);
    return result;
  }

  Real apply(Unary function) const {
    Real result;
    function(result.value_, value_, MPFR_RNDN);
    return result;
  }
  Real apply(Binary function, const Real& other) const {
    Real result;
    function(result.value_, value_, other.value_, MPFR_RNDN);
    return result;
  }

  friend Real operator+(const Real& a, const Real& b) { return a.apply(mpfr_add, b); }
  friend Real operator-(const Real& a, const Real& b) { return a.apply(mpfr_sub, b); }
  friend Real operator*(const Real& a, const Real& b) { return a.apply(mpfr_mul, b); }
  friend Real operator/(const Real& a, const Real& b) { return a.apply(mpfr_div, b); }

  double size() const { return mpfr_get_d(apply(mpfr_abs).value_, MPFR_RNDN); }

  /// To nearest, ties away from zero, saturating.
  Fixed rounded() const {
    const Real count = (saturated() / Fixed::epsilon()).apply(mpfr_rint_round);
    return Fixed::from_raw(mpfr_get_sj(count.value_, MPFR_RNDN));
  }

  /// How far `result` is from this, or from the end of the range if this lies beyond it.
  double steps_to(Fixed result) const { return ((saturated() - result) / Fixed::epsilon()).size(); }

 private:
  Real saturated() const { return apply(mpfr_min, Fixed::max()).apply(mpfr_max, Fixed::min()); }

  mpfr_t value_;
};

}  // namespace fixstep::test
