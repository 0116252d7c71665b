// Decimal text, libfixmath's type, and the errors that both raise.

#include <gtest/gtest.h>
#include <libfixmath/fix16.h>

#include <array>
#include <functional>
#include <iomanip>
#include <locale>
#include <sstream>
#include <string>

#include "fixstep/decimal.hpp"
#include "fixstep/error.hpp"
#include "fixstep/fix16.hpp"
#include "fixstep/math.hpp"
#include "math/samples.hpp"

namespace fixstep::test {
namespace {

using namespace literals;

Error error_from(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return {ErrorCode::InvalidState, "", "nothing was thrown"};
}

void expect_refused(const std::string& text, ErrorCode code) {
  EXPECT_EQ(try_parse_fixed(text), std::nullopt) << text;
  EXPECT_EQ(error_from([&] { parse_fixed(text); }).code(), code) << text;
}

TEST(Error, NamesFieldAndCause) {
  const Error error(ErrorCode::OutOfRange, "shapes[1].radius", "must be positive");
  EXPECT_STREQ(error.what(), "shapes[1].radius: must be positive");
  EXPECT_EQ(error.field(), "shapes[1].radius");
  EXPECT_EQ(error.cause(), "must be positive");
  EXPECT_STREQ(Error(ErrorCode::Io, "", "disk full").what(), "disk full");
}

TEST(Decimal, ReadsEverySpelling) {
  for (const char* text : {"0.85", "+.85", "8.5E-1", "85e-2", "85.e-2", "0.0085e+2", "000.8500", "0.85e-0"}) {
    EXPECT_EQ(try_parse_fixed(text), steps(3'650'722'202)) << text;
  }
  for (const char* text : {"-0", "0e999999999", "1e-999999999", "1e-99999999999999999999999999"}) {
    EXPECT_EQ(parse_fixed(text), 0) << text;
  }
}

TEST(Decimal, TheLastOfManyDigitsDecidesATie) {
  const std::string stem = "0.00000000011641532182693481445312";  // With a 5 after it, 2^-33.
  EXPECT_EQ(parse_fixed(stem + "5"), steps(1));
  EXPECT_EQ(parse_fixed("-" + stem + "5"), steps(-1));
  EXPECT_EQ(parse_fixed(stem + "4" + std::string(100'000, '9')), 0);
  EXPECT_EQ(parse_fixed("0." + std::string(100'000, '0') + "25e100001"), 2.5_fx);
  EXPECT_EQ(parse_fixed("25" + std::string(100'000, '0') + "e-100001"), 2.5_fx);
}

TEST(Decimal, RefusesWhatIsNotANumber) {
  for (const char* text :
       {"", "-", ".", "e5", "1e", "1e+", "+-1", "1.2.3", "1,5", " 1", "1 ", "0x10", "nan", "inf", "1e1.5", "1'000"}) {
    expect_refused(text, ErrorCode::InvalidValue);
  }
  EXPECT_STREQ(error_from([] { parse_fixed("1,5\n\xFF"); }).what(), R"("1,5??" is not a decimal number)");
}

TEST(Decimal, RefusesWhatDoesNotFit) {
  EXPECT_EQ(parse_fixed("2147483647.99999999988"), Fixed::max());
  for (const char* text : {"2147483647.99999999989", "-2147483648", "4294967296", "18446744073709551617", "1e999999999",
                           "1e99999999999999999999999999"}) {
    expect_refused(text, ErrorCode::OutOfRange);
  }
  EXPECT_LT(error_from([] { parse_fixed(std::string(100'000, '9')); }).cause().size(), 120U);
}

TEST(Decimal, Prints) {
  EXPECT_EQ(to_string(0), "0");
  EXPECT_EQ(to_string(-300), "-300");
  EXPECT_EQ(to_string(-0.85_fx), "-0.85");
  EXPECT_EQ(to_string(steps(1)), "0.0000000002");
  EXPECT_EQ(to_string(Fixed::min()), "-2147483647.9999999998");
}

TEST(Decimal, ToCharsStaysInItsBuffer) {
  std::array<char, max_fixed_chars> buffer{};
  char* const end = buffer.data() + buffer.size();
  EXPECT_EQ(to_chars(buffer.data(), end - 1, Fixed::min()).ec, std::errc::value_too_large);
  EXPECT_EQ(buffer.back(), 0);
  EXPECT_EQ(to_chars(buffer.data(), end, Fixed::min()).ptr, end);
  EXPECT_EQ(std::string(buffer.data(), end), "-2147483647.9999999998");
}

TEST(Decimal, StreamsKeepTheWidthAndIgnoreTheLocale) {
  struct Continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    std::string do_grouping() const override { return "\3"; }
  };
  std::ostringstream out;
  out.imbue(std::locale(std::locale::classic(), new Continental));
  out << std::setw(8) << 1234.5_fx << std::setw(10) << Vec2{0.5_fx, -2};
  EXPECT_EQ(out.str(), "  1234.5 (0.5, -2)");
}

TEST(Fix16, RoundsToNearestAndChecksTheRange) {
  EXPECT_EQ(from_fix16(fix16_one), 1);
  EXPECT_EQ(to_fix16(pi), fix16_pi);
  EXPECT_EQ(to_fix16(steps(0x7FFF)), 0);
  EXPECT_EQ(to_fix16(steps(0x8000)), 1);
  EXPECT_EQ(to_fix16(steps(-0x8000)), -1);
  EXPECT_EQ(to_fix16(32768 - steps(0x8001)), fix16_maximum);
  for (const Fixed value : {32768 - steps(0x8000), Fixed{-32768}, Fixed::max()}) {
    EXPECT_EQ(try_to_fix16(value), std::nullopt) << value;
    EXPECT_EQ(error_from([&] { to_fix16(value); }).code(), ErrorCode::OutOfRange) << value;
  }
  EXPECT_EQ(error_from([] { from_fix16(fix16_mul(fix16_maximum, fix16_maximum)); }).code(), ErrorCode::OutOfRange);
}

TEST(Fix16, AgreesWithLibfixmath) {
  Samples samples;
  for (int i = sample_count(); i > 0; --i) {
    const auto a = static_cast<fix16_t>(samples.any(23).raw());
    const fix16_t b = to_fix16(samples.between(1, 100));
    ASSERT_EQ(from_fix16(a).to_double(), fix16_to_dbl(a));
    ASSERT_EQ(to_fix16(from_fix16(a) + from_fix16(b)), fix16_add(a, b));
    ASSERT_EQ(to_fix16(from_fix16(a) * from_fix16(b)), fix16_mul(a, b));
    ASSERT_NEAR(to_fix16(from_fix16(a) / from_fix16(b)), fix16_div(a, b), 1);
    ASSERT_NEAR(to_fix16(sqrt(from_fix16(b))), fix16_sqrt(b), 1);
  }
}

}  // namespace
}  // namespace fixstep::test
