#pragma once

#include <bit>
#include <initializer_list>
#include <vector>

#include "fixstep/random.hpp"

namespace fixstep::test {

/// Seeded choices, in integers so that a seed gives the same world everywhere. For the same reason, never draw twice
/// among the arguments of one call or the operands of one sum: only braces fix the order.
class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  uint32_t from(uint32_t low, uint32_t high) { return static_cast<uint32_t>(random_.next_int(low, high)); }
  bool one_in(uint32_t chances) { return from(1, chances) == 1; }
  Fixed between(Fixed low, Fixed high) { return random_.next_fixed(low, high); }
  Vec2 within(Fixed reach) { return {between(-reach, reach), between(-reach, reach)}; }
  Fixed signed_at_random(Fixed value) { return one_in(2) ? value : -value; }

  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[from(0, static_cast<uint32_t>(choices.size()) - 1)];
  }
  /// The default value if there are none.
  template <class T>
  T among(const std::vector<T>& choices) {
    return choices.empty() ? T{} : choices[from(0, static_cast<uint32_t>(choices.size()) - 1)];
  }
  template <class Enum>
  Enum up_to(Enum last) {
    return static_cast<Enum>(from(0, static_cast<uint32_t>(last)));
  }

  /// Each power of two from `low` to `high` with the same chance.
  Fixed log_uniform(Fixed low, Fixed high) {
    const auto bits = [](Fixed value) {
      return static_cast<uint32_t>(std::bit_width(static_cast<uint64_t>(value.raw()) | 1));
    };
    const int64_t least = int64_t{1} << (from(bits(low), bits(max(low, high))) - 1);
    return clamp(Fixed::from_raw(least + random_.next_int(0, least - 1)), low, max(low, high));
  }
  /// The same, but half of the time one of the two ends.
  Fixed anywhere(Fixed low, Fixed high) { return one_in(2) ? among({low, high}) : log_uniform(low, high); }

 private:
  Random random_;
};

}  // namespace fixstep::test
