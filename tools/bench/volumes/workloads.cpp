#include "bench/volumes/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace fixstep::bench {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

/// From a fixed seed, so that each run has the same work.
float between(float low, float high) {
  static std::mt19937 dice;
  return low + (high - low) * static_cast<float>(dice() >> 8) / (1 << 24);
}

template <size_t Count>
std::array<float, Count> any_direction() {
  for (;;) {
    std::array<float, Count> parts{};
    float squared = 0;
    for (float& part : parts) {
      part = between(-1, 1);
      squared += part * part;
    }
    if (squared > 1 || squared < 0.01F) continue;
    for (float& part : parts) part /= std::sqrt(squared);
    return parts;
  }
}

Float3 moved(const Float3& point, const Float3& direction, float distance) {
  return {point[0] + distance * direction[0], point[1] + distance * direction[1], point[2] + distance * direction[2]};
}

/// Toward any point of the compass, and falling by `dip` for each unit.
Float3 heading(float dip) {
  const auto [x, y] = any_direction<2>();
  return {x, y, -dip};
}

Primitive any_primitive(uint32_t number, const Float3& position) {
  Primitive primitive{static_cast<Primitive::Form>(number % 5),
                      {between(0.3F, 0.8F), between(0.3F, 1), between(0.9F, 1.5F)},
                      {},
                      position,
                      any_direction<4>()};
  if (primitive.form != Primitive::Form::Hull) return primitive;
  for (int count = 0; count < 16; ++count) {
    const auto [x, y, z] = any_direction<3>();
    primitive.points.push_back({x * primitive.half[0], y * primitive.half[1], z * primitive.half[2]});
  }
  return primitive;
}

/// Hills, and finer bumps on them.
float terrain_height(float x, float y) {
  float height = 0;
  for (int octave = 0; octave < 6; ++octave) {
    const auto number = static_cast<float>(octave);
    const float wavelength = 300 * std::pow(0.45F, number);
    const float along = (x * std::cos(number) + y * std::sin(number)) * full_turn / wavelength;
    const float across = (y * std::cos(number) - x * std::sin(number)) * full_turn / wavelength;
    height += wavelength / 20 * std::sin(along + number) * std::sin(across);
  }
  return height;
}

Float3 ring_point(float round, float tube, float lift) {
  const float radius = 10 + lift + 2 * std::sin(9 * round) * std::sin(4 * tube) + std::sin(23 * round + 7 * tube) / 2;
  const float out = 30 + radius * std::cos(tube);
  return {out * std::cos(round), out * std::sin(round), radius * std::sin(tube) + 6 * std::sin(3 * round)};
}

}  // namespace

SpaceWorkload primitives_workload(uint32_t count) {
  const float side = 3 * std::sqrt(static_cast<float>(count));
  const auto anywhere = [side] { return Float3{between(0, side), between(0, side), between(0, 12)}; };
  SpaceWorkload workload{std::to_string(count) + " primitives"};
  for (uint32_t number = 0; number < count; ++number)
    workload.scenery.primitives.push_back(any_primitive(number, anywhere()));
  const auto level = [anywhere](float distance) {
    return [anywhere, distance] {
      const Float3 from = anywhere();
      return Move{from, moved(from, heading(between(-0.1F, 0.1F)), distance)};
    };
  };
  const auto pick = [anywhere] {
    const Float3 target = anywhere();
    const Float3 direction = heading(1);
    return Move{moved(target, direction, -40), moved(target, direction, 20)};
  };
  workload.kinds = {{"sight, 100 long", false, level(100)},
                    {"pick from above", false, pick},
                    {"capsule, 2 long", true, level(2)},
                    {"capsule, 30 long", true, level(30)}};
  return workload;
}

SpaceWorkload terrain_workload(uint32_t side) {
  SpaceWorkload workload{std::to_string(side) + " x " + std::to_string(side) + " heightmap", {.terrain_side = side}};
  for (uint32_t y = 0; y < side; ++y) {
    for (uint32_t x = 0; x < side; ++x)
      workload.scenery.heights.push_back(terrain_height(static_cast<float>(x), static_cast<float>(y)));
  }
  const auto last = static_cast<float>(side - 1);
  const auto over = [last](const Float3& point, float height) {
    const float x = std::clamp(point[0], 1.0F, last - 1);
    const float y = std::clamp(point[1], 1.0F, last - 1);
    return Float3{x, y, terrain_height(x, y) + height};
  };
  const auto anywhere = [=](float height) { return over({between(0, last), between(0, last), 0}, height); };
  const auto through_ground = [=](float before, float after, bool upright) {
    return [=] {
      const Float3 target = anywhere(0);
      const Float3 direction = upright ? Float3{0, 0, -1} : heading(1.5F);
      return Move{moved(target, direction, -before), moved(target, direction, after)};
    };
  };
  const auto sight = [=] {
    const Float3 from = anywhere(2);
    return Move{from, over(moved(from, heading(0), between(10, 200)), 2)};
  };
  const auto walk = [=] {
    const Float3 from = anywhere(capsule_length / 2 + 0.3F);
    return Move{from, moved(from, heading(0.1F), 2)};
  };
  workload.kinds = {{"sight, up to 200 long", false, sight},
                    {"pick from above", false, through_ground(60, 20, false)},
                    {"straight down", false, through_ground(50, 50, true)},
                    {"capsule, 2 long", true, walk},
                    {"capsule from above", true, through_ground(20, 5, false)}};
  return workload;
}

SpaceWorkload mesh_workload(uint32_t triangles) {
  const auto rings = static_cast<uint32_t>(std::lround(std::sqrt(triangles / 2.0 * 3)));
  const uint32_t segments = (triangles + 2 * rings - 1) / (2 * rings);
  SpaceWorkload workload{"mesh of " + std::to_string(2 * rings * segments) + " triangles"};
  const auto angle = [](uint32_t part, uint32_t whole) {
    return full_turn * static_cast<float>(part) / static_cast<float>(whole);
  };
  for (uint32_t ring = 0; ring < rings; ++ring) {
    for (uint32_t segment = 0; segment < segments; ++segment) {
      workload.scenery.mesh_points.push_back(ring_point(angle(ring, rings), angle(segment, segments), 0));
      const auto at = [&](uint32_t right, uint32_t up) {
        return (ring + right) % rings * segments + (segment + up) % segments;
      };
      workload.scenery.mesh_triangles.push_back({at(0, 0), at(1, 0), at(1, 1)});
      workload.scenery.mesh_triangles.push_back({at(0, 0), at(1, 1), at(0, 1)});
    }
  }
  const auto over = [](float lift) { return ring_point(between(0, full_turn), between(0, full_turn), lift); };
  const auto pick = [over] {
    const Float3 target = over(0);
    const Float3 direction = any_direction<3>();
    return Move{moved(target, direction, -100), moved(target, direction, 20)};
  };
  const auto from_near = [over](float distance) {
    return [over, distance] {
      const Float3 from = over(2);
      return Move{from, moved(from, any_direction<3>(), distance)};
    };
  };
  workload.kinds = {{"pick from outside", false, pick},
                    {"sight, 50 long", false, from_near(50)},
                    {"capsule, 2 long", true, from_near(2)},
                    {"capsule from outside", true, pick}};
  return workload;
}

}  // namespace fixstep::bench
