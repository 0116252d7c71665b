#pragma once

#include "fixstep/limits.hpp"
#include "fixstep/volumes.hpp"
#include "properties/dice.hpp"

namespace fixstep::test {

/// Seeded forms and poses, in integers. On a lattice, lengths are a few whole units and turns are a few special ones,
/// so that faces are parallel, axes coincide and points repeat.
class VolumeDice {
 public:
  static constexpr uint32_t convex_forms = 6;
  static constexpr uint32_t forms = 8;

  /// Lengths lie from `least` to `most`. On a lattice they are up to 4 times `least`.
  VolumeDice(Dice& dice, Fixed least, Fixed most, bool lattice = false)
      : dice_(dice), least_(least), most_(most), lattice_(lattice) {}

  Fixed length() { return lattice_ ? least_ * whole(1, 4) : dice_.log_uniform(least_, most_); }
  Vec3 lengths() { return {length(), length(), length()}; }
  Fixed within(Fixed reach) { return lattice_ ? least_ * whole(-2, 2) : dice_.between(-reach, reach); }
  Vec3 within(const Vec3& reach) { return {within(reach.x), within(reach.y), within(reach.z)}; }
  Vec3 point() { return within(lengths()); }

  /// Never zero, and of any length up to 2.
  Vec3 direction() {
    const auto part = [&] { return lattice_ ? Fixed{whole(-1, 1)} : dice_.between(-1, 1); };
    const Vec3 way{part(), part(), part()};
    return way == Vec3{} ? Vec3{0, 0, -1} : way;
  }

  Quaternion rotation() {
    if (lattice_ && dice_.one_in(2)) return {};
    const Vec3 axis = direction();
    return {axis.x, axis.y, axis.z, lattice_ ? Fixed{whole(0, 1)} : dice_.between(-1, 1)};
  }

  Geometry3D convex() { return form(dice_.from(0, convex_forms - 1)); }
  Geometry3D any() { return form(dice_.from(0, forms - 1)); }

  /// By its place in Geometry3D.
  Geometry3D form(uint64_t kind) {
    switch (kind) {
      case 0:
        return Point3D{};
      case 1:
        return Sphere{length()};
      case 2:
        return Box3D{lengths()};
      case 3:
        return Capsule3D{length(), max(length() / 2, limits::min_size)};
      case 4:
        return Cylinder{length(), length()};
      case 5:
        return ConvexHull{cloud(dice_.from(1, 7))};
      case 6:
        return soup();
      default: {
        const uint32_t columns = dice_.from(2, 3);
        return terrain(columns, dice_.from(2, 3));
      }
    }
  }

  /// Some clouds lie in a plane or on a line, exactly or but for the rounding of a turn.
  std::vector<Vec3> cloud(uint32_t count) {
    Vec3 reach = lengths() / 2;
    const uint32_t flatness = dice_.from(0, 7);
    if (flatness <= 2) reach.z = flatness == 2 ? Fixed::from_raw(int64_t{1} << dice_.from(0, 24)) : 0;
    if (flatness == 0 && dice_.one_in(2)) reach.y = 0;
    const Quaternion turn = dice_.one_in(2) ? rotation() : Quaternion{};
    std::vector<Vec3> points;
    while (points.size() < count) {
      Vec3 point = within(reach);
      if (lattice_ && flatness <= 2) point.z = 0;
      points.push_back(dice_.one_in(8) && !points.empty() ? points[0] : turn.rotate(point));
    }
    return points;
  }

  /// A few triangles on shared points. Some have no area.
  Mesh soup() {
    std::vector<MeshTriangle> triangles(dice_.from(1, 4));
    for (MeshTriangle& triangle : triangles) triangle = {dice_.from(0, 1), dice_.from(1, 3), dice_.from(3, 5)};
    return {cloud(6), triangles};
  }

  Heightmap terrain(uint32_t columns, uint32_t rows) {
    const Fixed cell = length();
    const Fixed relief = length();
    std::vector<Fixed> heights(size_t{columns} * rows);
    for (Fixed& height : heights) height = dice_.one_in(3) ? Fixed{} : within(relief);
    return {cell, columns, heights};
  }

  int32_t whole(int32_t low, int32_t high) {
    return low + static_cast<int32_t>(dice_.from(0, static_cast<uint32_t>(high - low)));
  }

 private:
  Dice& dice_;
  Fixed least_;
  Fixed most_;
  bool lattice_;
};

}  // namespace fixstep::test
