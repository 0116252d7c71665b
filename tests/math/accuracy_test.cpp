// Everything here is judged by MPFR. Each sweep prints its worst error, for the table in docs/math.md.

#include <gtest/gtest.h>

#include <functional>
#include <iostream>
#include <string>

#include "fixstep/math.hpp"
#include "fixstep/vec2.hpp"
#include "math/real.hpp"
#include "math/samples.hpp"
#include "math/tables.hpp"

namespace fixstep::test {
namespace {

using namespace literals;

/// Results worked out with some 25 spare bits miss the nearest value only next to a tie.
constexpr double nearly_exact = 0.501;

class WorstError {
 public:
  void add(const Real& exact, Fixed result, Fixed a, Fixed b = 0) { add(exact.steps_to(result), a, b); }
  void add(double error, Fixed a, Fixed b) {
    if (error <= error_) return;
    error_ = error;
    arguments_ = {a, b};
  }
  void expect_within(double limit, const std::string& name) const {
    std::cout << "worst error of " << name << ": " << error_ << " steps\n";
    EXPECT_GT(error_, 0) << name << " was never measured";
    EXPECT_LE(error_, limit) << name << " at " << arguments_;
  }

 private:
  double error_ = 0;
  Vec2 arguments_;
};

/// Every pair of edge values, then pairs of every size.
void for_pairs(const std::function<void(Fixed, Fixed)>& check) {
  for (const Fixed a : edge_values) {
    for (const Fixed b : edge_values) check(a, b);
  }
  Samples samples;
  for (int i = sample_count(); i > 0 && !testing::Test::HasFailure(); --i) {
    const Fixed a = samples.any();
    check(a, samples.any());
  }
}

/// Those of the edge values and samples of every size that lie in the domain, and an even spread over [low, high).
WorstError sweep(
    Fixed (*function)(Fixed), Real::Unary oracle, Fixed low, Fixed high,
    const std::function<bool(Fixed)>& in_domain = [](Fixed) { return true; }) {
  WorstError worst;
  const auto measure = [&](Fixed x) {
    if (in_domain(x)) worst.add(Real{x}.apply(oracle), function(x), x);
  };
  for (const Fixed x : edge_values) measure(x);
  Samples samples;
  for (int i = sample_count(); i > 0; --i) {
    measure(samples.any());
    measure(samples.between(low, high));
    measure(high - samples.positive(32));
  }
  return worst;
}

Real real_pi() { return Real{-1}.apply(mpfr_acos); }

TEST(Accuracy, ArithmeticIsCorrectlyRounded) {
  for_pairs([](Fixed a, Fixed b) {
    const Real exact = a;
    EXPECT_EQ(a + b, (exact + b).rounded()) << Vec2{a, b};
    EXPECT_EQ(a - b, (exact - b).rounded()) << Vec2{a, b};
    EXPECT_EQ(a * b, (exact * b).rounded()) << Vec2{a, b};
    if (b == 0) return;
    EXPECT_EQ(a / b, (exact / b).rounded()) << Vec2{a, b};
  });
}

TEST(Accuracy, RootsAndLengthsAreCorrectlyRounded) {
  for_pairs([](Fixed a, Fixed b) {
    EXPECT_EQ(sqrt(abs(a)), Real{abs(a)}.apply(mpfr_sqrt).rounded()) << a;
    EXPECT_EQ(length({a, b}), Real{a}.apply(mpfr_hypot, b).rounded()) << Vec2{a, b};
  });
}

TEST(Accuracy, SumsOfProductsAreRoundedOnce) {
  Samples samples;
  for_pairs([&](Fixed a, Fixed b) {
    const Fixed c = samples.any();
    EXPECT_EQ(dot({a, b}, {c, a}), (Real{a} * c + Real{b} * a).rounded());
    EXPECT_EQ(cross({a, b}, {c, a}), (Real{a} * a - Real{b} * c).rounded());
    EXPECT_EQ(lerp(a, b, c), (a + (Real{b} - a) * c).rounded());
    EXPECT_EQ(lerp(a, -a, b), (a - Real{a} * 2 * b).rounded());
  });
}

TEST(Accuracy, Normalize) {
  WorstError worst;
  for_pairs([&](Fixed x, Fixed y) {
    if (x == 0 && y == 0) return;
    const Real size = Real{x}.apply(mpfr_hypot, y);
    worst.add(x / size, normalize({x, y}).x, x, y);
    worst.add(y / size, normalize({x, y}).y, x, y);
  });
  worst.expect_within(nearly_exact, "normalize");
}

TEST(Accuracy, SineAndCosine) {
  sweep(sin, mpfr_sin, -7, 7).expect_within(nearly_exact, "sin");
  sweep(cos, mpfr_cos, -7, 7).expect_within(nearly_exact, "cos");
}

TEST(Accuracy, Tangent) {
  const auto moderate = [](Fixed x) { return Real{x}.apply(mpfr_tan).size() <= 10'000; };
  sweep(tan, mpfr_tan, -half_pi, half_pi, moderate).expect_within(1, "tan up to 10,000");
}

TEST(Accuracy, TangentNearItsPolesErrsFarLessThanOneStepOfTheAngleMakes) {
  Samples samples;
  for (int i = sample_count(); i > 0; --i) {
    const Fixed x = half_pi * (2 * (i % 100) + 1) + samples.any(24);
    const Real exact = Real{x}.apply(mpfr_tan);
    ASSERT_LE(exact.steps_to(tan(x)), 0.5 + exact.size() * exact.size() * 1e-8) << x;
  }
}

TEST(Accuracy, InverseTrigonometry) {
  const auto within_one = [](Fixed x) { return abs(x) <= 1; };
  sweep(asin, mpfr_asin, -1, 1, within_one).expect_within(nearly_exact, "asin");
  sweep(acos, mpfr_acos, -1, 1, within_one).expect_within(nearly_exact, "acos");
  sweep(atan, mpfr_atan, -4, 4).expect_within(nearly_exact, "atan");
  WorstError worst;
  for_pairs([&](Fixed y, Fixed x) { worst.add(Real{y}.apply(mpfr_atan2, x), atan2(y, x), y, x); });
  worst.expect_within(nearly_exact, "atan2");
}

TEST(Accuracy, Exponential) {
  sweep(exp, mpfr_exp, -24, 14, [](Fixed x) { return x <= 14; }).expect_within(0.502, "exp up to 14");
  sweep(exp, mpfr_exp, 14, 21.5_fx).expect_within(2, "exp");
}

TEST(Accuracy, Logarithm) {
  sweep(log, mpfr_log, 0, 2, [](Fixed x) { return x > 0; }).expect_within(nearly_exact, "log");
}

TEST(Accuracy, Power) {
  WorstError moderate;
  const auto measure = [&](Fixed base, Fixed exponent) {
    if (base == 0) return;
    const Real exact = Real{base}.apply(mpfr_pow, exponent);
    const double error = exact.steps_to(pow(base, exponent));
    const double strain = std::min(exact.size(), 0x1p31) * (1 + abs(exponent).to_double());
    EXPECT_LE(error, 0.5 + strain * 1e-9) << Vec2{base, exponent};
    if (strain <= 1e9) moderate.add(error, base, exponent);
  };
  Samples samples;
  for_pairs([&](Fixed a, Fixed b) {
    measure(abs(a), b);
    measure(a, floor(samples.any(38)));
    // Exponents that keep the result in range, however close the base is to 1.
    const Fixed base = abs(1 + b);
    const Fixed exponent = samples.between(-23, 22) / log(base);
    measure(base, exponent);
    measure(base, floor(exponent));
  });
  moderate.expect_within(1.5, "pow");
}

TEST(Accuracy, ConstantsAreTheNearestValues) {
  EXPECT_EQ(pi, real_pi().rounded());
  EXPECT_EQ(half_pi, (real_pi() / 2).rounded());
  EXPECT_EQ(two_pi, (real_pi() * 2).rounded());
}

void expect_nearest(detail::UInt128 stored, int fraction_bits, const Real& exact) {
  const Real value = Real::from_bits(detail::high_half(stored), 64) + Real::from_bits(detail::low_half(stored), 0);
  EXPECT_LE((value - exact * Real::from_bits(1, fraction_bits)).size(), 0.5) << exact.size();
}

TEST(Accuracy, TablesHoldTheirFormulas) {
  expect_nearest(detail::turns_per_radian_q128, 128, 1 / (real_pi() * 2));
  expect_nearest(detail::pi_q62, 62, real_pi());
  expect_nearest(detail::ln2_q96, 96, Real{2}.apply(mpfr_log));
  for (int i = 0; i < std::ssize(detail::sine_table); ++i) {
    expect_nearest(detail::sine_table[i], 62, (real_pi() * i / 64).apply(mpfr_sin));
    expect_nearest(detail::arctangent_table[i], 62, (Real{i} / 32).apply(mpfr_atan));
  }
  for (int i = 0; i < std::ssize(detail::exp_table); ++i) {
    expect_nearest(detail::exp_table[i], 64, (Real{i} / 32).apply(mpfr_expm1));
  }
  for (int i = 0; i < std::ssize(detail::log_table); ++i) {
    expect_nearest(detail::log_table[i], 64, (Real{65536} / Fixed{detail::log_reciprocals[i]}).apply(mpfr_log));
  }
}

TEST(Accuracy, ParsingGivesTheNearestValue) {
  Samples samples;
  for (int i = sample_count(); i > 0; --i) {
    std::string digits(1 + samples.bits() % 50, '0');
    for (char& digit : digits) digit = static_cast<char>('0' + samples.bits() % 10);
    const std::size_t point = samples.bits() % (digits.size() + 1);
    const int exponent = static_cast<int>(samples.bits() % 22) - 12 - static_cast<int>(point);
    const std::string text = (i % 2 == 0 ? "-" : "") + digits.insert(point, ".") + "e" + std::to_string(exponent);
    ASSERT_EQ(parse_fixed(text), Real::parse(text).rounded()) << text;
  }
}

TEST(Accuracy, PrintingGivesTheShortestTextThatReadsBack) {
  for_pairs([](Fixed raw, Fixed decimal) {
    for (const Fixed value : {raw, floor(decimal) / 100'000}) {
      const std::string text = to_string(value);
      EXPECT_EQ(Real::parse(text).rounded(), value) << text;
      if (text.find('.') == std::string::npos) continue;
      const Real scale = Real::parse("1e" + std::to_string(text.size() - text.find('.') - 2));
      const Real one_digit_fewer = (value * scale).apply(mpfr_rint_round) / scale;
      EXPECT_GT(((one_digit_fewer - value) / Fixed::epsilon()).size(), 0.5) << text;
    }
  });
}

}  // namespace
}  // namespace fixstep::test
