#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// What the engines share in the benchmark of 3D queries. Numbers are floats, so that each gets the very same input.
namespace fixstep::bench {

/// z is up.
using Float3 = std::array<float, 3>;

struct Primitive {
  enum class Form : uint8_t { Sphere, Box, Capsule, Cylinder, Hull };

  Form form = Form::Sphere;
  Float3 half{};  ///< Half its size. The radius of a round one is `half[0]`.
  std::vector<Float3> points;
  Float3 position{};
  std::array<float, 4> rotation{0, 0, 0, 1};
};

/// Static volumes: some primitives, a terrain or a mesh.
struct Scenery {
  std::vector<Primitive> primitives;
  uint32_t terrain_side = 0;  ///< In samples, which are 1 apart.
  std::vector<float> heights;
  std::vector<Float3> mesh_points;
  std::vector<std::array<uint32_t, 3>> mesh_triangles;
};

struct Move {
  Float3 from;
  Float3 to;
};

struct Answer {
  float fraction;
  Float3 normal;
};

/// The capsule that is cast. It stands upright.
inline constexpr float capsule_radius = 0.4F;
inline constexpr float capsule_length = 1.8F;

/// A scenery in one engine. Each query is one call of that engine's closest-hit query on its whole world.
class Space {
 public:
  Space() = default;
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;
  virtual ~Space() = default;

  [[nodiscard]] virtual std::optional<Answer> cast_ray(const Move& move) const = 0;
  [[nodiscard]] virtual std::optional<Answer> cast_capsule(const Move& move) const = 0;
};

struct SpaceEngine {
  std::string name;
  std::string description;
  std::unique_ptr<Space> (*build)(const Scenery& scenery);
};

SpaceEngine fixstep_engine();
SpaceEngine jolt_engine();
SpaceEngine bullet_engine();

}  // namespace fixstep::bench
