#pragma once

#include <concepts>
#include <optional>

#include "fixstep/vec2.hpp"

namespace fixstep {

/// A value that may be left out. It is a std::optional that also takes `{x, y}` for a vector.
template <class T>
struct Setting : std::optional<T> {
  using std::optional<T>::optional;
  constexpr Setting() = default;
  template <std::same_as<std::optional<T>> Optional>
  constexpr Setting(const Optional& value) : std::optional<T>(value) {}
  template <std::same_as<Vec2> V = T>
  constexpr Setting(Fixed x, Fixed y) : std::optional<T>(V{x, y}) {}

  friend constexpr bool operator==(const Setting& a, const Setting& b) {
    return a.has_value() == b.has_value() && (!a.has_value() || *a == *b);
  }
  template <std::convertible_to<T> Value>
  requires(!std::derived_from<Value, std::optional<T>>) friend constexpr bool operator==(const Setting& a,
                                                                                         const Value& b) {
    return a.has_value() && *a == static_cast<T>(b);
  }
};

}  // namespace fixstep
