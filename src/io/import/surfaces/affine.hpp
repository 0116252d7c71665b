#pragma once

#include <array>

#include "io/import/surfaces/soft_float.hpp"

namespace fixstep::detail {

/// A transform in space: the images of the three axes, and of the origin.
struct Affine {
  using Vector = std::array<SoftFloat, 3>;

  std::array<Vector, 3> columns;
  Vector origin{};

  static Affine scaling(const Vector& scale) {
    Affine scaled{};
    for (size_t axis = 0; axis < 3; ++axis) scaled.columns[axis][axis] = scale[axis];
    return scaled;
  }

  /// Takes x, y, z and w, which may have any length but zero.
  static Affine rotation(const std::array<SoftFloat, 4>& quaternion) {
    const auto [x, y, z, w] = quaternion;
    const SoftFloat one{1};
    const SoftFloat twice = SoftFloat{2} / (x * x + y * y + z * z + w * w);
    return {{{{one - twice * (y * y + z * z), twice * (x * y + z * w), twice * (x * z - y * w)},
              {twice * (x * y - z * w), one - twice * (x * x + z * z), twice * (y * z + x * w)},
              {twice * (x * z + y * w), twice * (y * z - x * w), one - twice * (x * x + y * y)}}}};
  }

  [[nodiscard]] Vector apply(const Vector& point) const { return add_turned(origin, point); }

  /// `inner` comes first.
  [[nodiscard]] Affine operator*(const Affine& inner) const {
    const auto& [x, y, z] = inner.columns;
    return {{add_turned({}, x), add_turned({}, y), add_turned({}, z)}, apply(inner.origin)};
  }

  [[nodiscard]] bool mirrors() const {
    const auto& [x, y, z] = columns;
    const SoftFloat determinant =
        x[0] * (y[1] * z[2] - y[2] * z[1]) + x[1] * (y[2] * z[0] - y[0] * z[2]) + x[2] * (y[0] * z[1] - y[1] * z[0]);
    return determinant.sign() < 0;
  }

 private:
  [[nodiscard]] Vector add_turned(Vector sum, const Vector& vector) const {
    for (size_t row = 0; row < 3; ++row) {
      for (size_t column = 0; column < 3; ++column) sum[row] = sum[row] + columns[column][row] * vector[column];
    }
    return sum;
  }
};

}  // namespace fixstep::detail
