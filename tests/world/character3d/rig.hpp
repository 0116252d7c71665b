#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <string>

#include "fixstep/character3d.hpp"
#include "fixstep/queries3d.hpp"

namespace fixstep::walking3d {

enum class Build { Capsule, Cylinder, Box, Sphere };

struct Conditions {
  Build build;
  int rate;
  double unit;    ///< In a metre.
  double origin;  ///< Added to every coordinate.
};

inline std::vector<Conditions> all_conditions() {
  std::vector<Conditions> all;
  for (const Build build : {Build::Capsule, Build::Cylinder, Build::Box, Build::Sphere}) {
    all.insert(all.end(), {{build, 20, 1, 0}, {build, 60, 64, 0}, {build, 240, 1, -9e6}});
  }
  return all;
}

inline std::string name_of(const testing::TestParamInfo<Conditions>& info) {
  constexpr std::array builds{"Capsule", "Cylinder", "Box", "Sphere"};
  return builds.at(static_cast<size_t>(info.param.build)) + std::to_string(info.param.rate);
}

struct Place {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// A character 0.8 wide, with its origin at its feet, under a gravity of 10. Lengths are given and read in metres.
class Rig : public testing::TestWithParam<Conditions> {
 protected:
  static constexpr double radius = 0.4;
  /// A few widths of the skin.
  static constexpr double close = 0.002;

  static Fixed length(double metres) { return Fixed::from_double(metres * GetParam().unit); }
  static double metres(Fixed value) { return value.to_double() / GetParam().unit; }
  static Vec3 vector(Place way) { return {length(way.x), length(way.y), length(way.z)}; }
  static Vec3 origin() { return Vec3{1, 1, 1} * Fixed::from_double(GetParam().origin); }
  static bool is_round() { return GetParam().build == Build::Capsule || GetParam().build == Build::Sphere; }
  static double height() { return GetParam().build == Build::Sphere ? 0.8 : 1.6; }
  static double tick() { return 1.0 / GetParam().rate; }
  /// How far the feet are above a plane that rises along x, when the shape rests on it.
  static double hover(double gradient) {
    return is_round() ? radius * (std::hypot(1, gradient) - 1) : radius * std::abs(gradient);
  }

  BodyId add(Place place, const Volume& volume, BodyDef def = {.type = BodyType::Static}) {
    const Vec3 position = origin() + vector(place);
    def.position = position.xy();
    def.elevation = position.z;
    def.volumes = std::vector{volume};
    return world.add(def);
  }
  BodyId block(Place low, Place high, const BodyDef& def = {.type = BodyType::Static}) {
    return add({(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2},
               {Box3D{vector({high.x - low.x, high.y - low.y, high.z - low.z})}}, def);
  }
  BodyId floor() { return block({-30, -30, -1}, {30, 30, 0}); }
  /// A heightmap or a mesh, with a sample at each metre within 12 of the origin.
  BodyId terrain(const std::function<double(double, double)>& height_at, bool as_mesh = false) {
    constexpr uint32_t side = 25;
    std::vector<Fixed> heights;
    std::vector<Vec3> points;
    std::vector<MeshTriangle> triangles;
    for (uint32_t y = 0; y < side; ++y) {
      for (uint32_t x = 0; x < side; ++x) {
        heights.push_back(length(height_at(x - 12.0, y - 12.0)));
        points.emplace_back(length(x), length(y), heights.back());
        const uint32_t here = y * side + x;
        if (x + 1 == side || y + 1 == side) continue;
        triangles.push_back({here, here + 1, here + side + 1});
        triangles.push_back({here, here + side + 1, here + side});
      }
    }
    return add({-12, -12, 0}, {as_mesh ? Geometry3D{Mesh{points, triangles}} : Heightmap{length(1), side, heights}});
  }

  Character3D character(Place feet, double step_height = 0, const BodyDef& def = {.type = BodyType::Kinematic}) {
    const std::array<Geometry3D, 4> shapes{Capsule3D{length(1.6), length(radius)},
                                           Cylinder{length(1.6), length(radius)}, Box3D{vector({0.8, 0.8, 1.6})},
                                           Sphere{length(radius)}};
    const Volume volume{shapes.at(static_cast<size_t>(GetParam().build)), vector({0, 0, height() / 2})};
    return {.body = add(feet, volume, def), .step_height = length(step_height), .gravity = length(10)};
  }
  /// Replaces the hero.
  void spawn(Place feet, double step_height = 0) {
    if (hero.body) world.remove(hero.body);
    hero = character(feet, step_height);
  }

  [[nodiscard]] Place place_of(BodyId body) const {
    const Vec3 position = transform_3d(world.state(body)).position - origin();
    return {metres(position.x), metres(position.y), metres(position.z)};
  }
  [[nodiscard]] Place feet() const { return place_of(hero.body); }

  /// `pace.z` is the speed of a jump.
  static CharacterInput3D input(Place pace) { return {vector(pace).xy(), length(pace.z)}; }

  /// Returns the seconds that it spent in the air.
  double play(double seconds, Place pace = {}, const std::function<void()>& after_tick = {}) {
    double airborne = 0;
    for (long left = std::lround(seconds / tick()); left > 0; --left) {
      drive_character_3d(world, hero, input(pace));
      world.step();
      find_ground_3d(world, hero);
      airborne += hero.grounded() ? 0 : tick();
      if (after_tick) after_tick();
    }
    return airborne;
  }

  /// The greatest height that its feet reach.
  double peak(double seconds, Place pace = {}) {
    double highest = feet().z;
    play(seconds, pace, [&] { highest = std::max(highest, feet().z); });
    return highest;
  }

  /// The length of its path.
  double travel(double seconds, Place pace = {}) {
    double sum = 0;
    Place last = feet();
    play(seconds, pace, [&] {
      const Place now = feet();
      sum += std::hypot(now.x - last.x, now.y - last.y, now.z - last.z);
      last = now;
    });
    return sum;
  }

  [[nodiscard]] bool overlaps(const Character3D& who) const {
    const Volume volume = world.definition(who.body).volumes->front();
    const Vec3 center = transform_3d(world.state(who.body)).position + volume.offset;
    return overlap_3d(world, volume.geometry, {center}, {}, {.ignore = who.body}).total != 0;
  }

  [[nodiscard]] testing::AssertionResult is_at(Place expected, double tolerance = close) const {
    const Place now = feet();
    if (std::hypot(now.x - expected.x, now.y - expected.y, now.z - expected.z) <= tolerance)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is at " << now.x << ", " << now.y << ", " << now.z << " and not at "
                                       << expected.x << ", " << expected.y << ", " << expected.z;
  }

  World world{{.tick_rate = static_cast<uint32_t>(GetParam().rate)}};
  Character3D hero;
};

}  // namespace fixstep::walking3d
