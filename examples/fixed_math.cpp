#include <fixstep/decimal.hpp>
#include <fixstep/vec2.hpp>
#include <iostream>

int main() {
  using namespace fixstep;
  using namespace fixstep::literals;
  const Vec2 aim = normalize({3, 4}) * 12.5_fx;
  std::cout << Rotation::from_angle(half_pi).rotate({2, 1}) << ' ' << round(length(aim) * 2) << '\n';  // (-1, 2) 25
}
