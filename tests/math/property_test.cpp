// Laws that hold exactly, for every argument. Fair play in a mirrored game rests on the symmetries.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>
#include <string>

#include "fixstep/decimal.hpp"
#include "fixstep/math.hpp"
#include "fixstep/vec2.hpp"

template <>
struct rc::Arbitrary<fixstep::Fixed> {
  static Gen<fixstep::Fixed> arbitrary() { return gen::map(gen::arbitrary<std::int64_t>(), fixstep::Fixed::from_raw); }
};

namespace fixstep::test {
namespace {

using Law = bool (*)(Fixed, Fixed, Fixed);

// rc::check takes its seed from the environment or the clock, so this goes one level down to fix it.
void expect_always(const std::string& name, Law law) {
  rc::detail::TestParams params;
  params.seed = 2718;
  params.maxSuccess = 500;
  const auto result = rc::detail::checkTestable(law, rc::detail::TestMetadata{name, name}, params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << name << ": " << message.str();
}

TEST(Properties, Symmetry) {
  expect_always("arithmetic", [](Fixed a, Fixed b, Fixed) {
    return -a + -b == -(a + b) && -a * b == -(b * a) && -a / b == -(a / b);
  });
  expect_always("whole parts",
                [](Fixed a, Fixed, Fixed) { return round(-a) == -round(a) && floor(a) <= a && a <= ceil(a); });
  expect_always("trigonometry",
                [](Fixed a, Fixed, Fixed) { return sin(-a) == -sin(a) && cos(-a) == cos(a) && tan(-a) == -tan(a); });
  expect_always("inverses", [](Fixed a, Fixed b, Fixed) {
    return asin(-a) == -asin(a) && atan(-a) == -atan(a) && (a == 0 || atan2(-a, b) == -atan2(a, b));
  });
  expect_always("normalize", [](Fixed x, Fixed y, Fixed) {
    const Vec2 unit = normalize({x, y});
    return normalize({-y, x}) == perp(unit) && normalize({-x, y}) == Vec2{-unit.x, unit.y};
  });
  expect_always("mirrored turn", [](Fixed angle, Fixed x, Fixed y) {
    const Vec2 turned = Rotation::from_angle(angle).rotate({x, y});
    return Rotation::from_angle(-angle).rotate({x, -y}) == Vec2{turned.x, -turned.y};
  });
}

TEST(Properties, Agreement) {
  expect_always("text", [](Fixed a, Fixed, Fixed) { return parse_fixed(to_string(a)) == a; });
  expect_always(
      "lerp", [](Fixed a, Fixed b, Fixed t) { return lerp(a, b, 0) == a && lerp(a, b, 1) == b && lerp(a, a, t) == a; });
  expect_always("powers",
                [](Fixed a, Fixed, Fixed) { return pow(a, 1) == a && pow(a, 2) == a * a && pow(a, -1) == 1 / a; });
  expect_always("rotation", [](Fixed a, Fixed, Fixed) { return Rotation::from_angle(a) == Rotation{cos(a), sin(a)}; });
}

TEST(Properties, Order) {
  expect_always("never decreasing", [](Fixed a, Fixed, Fixed) {
    const Fixed next = a + Fixed::epsilon();
    return sqrt(a) <= sqrt(next) && exp(a) <= exp(next) && log(a) <= log(next) && asin(a) <= asin(next);
  });
  expect_always("bounded",
                [](Fixed a, Fixed b, Fixed) { return abs(sin(a)) <= 1 && abs(cos(a)) <= 1 && abs(atan2(a, b)) <= pi; });
}

}  // namespace
}  // namespace fixstep::test
