#pragma once

#include <optional>
#include <vector>

#include "broadphase/proxy.hpp"
#include "fixstep/character.hpp"
#include "geometry/sweep.hpp"
#include "state/bodies/bodies.hpp"

namespace fixstep::detail {

struct Engine;

/// What stopped a trial move.
struct Obstacle {
  Vec offset;  ///< The body's position at the hit, relative to its present one.
  Vec point;
  Unit normal;  ///< Toward the body.
  uint32_t slot = 0;
  int64_t height = 0;     ///< Of the point, or of the top of a rounded edge, above the body's present position.
  int64_t depth = 0;      ///< Of the overlap, which only a body that the step does not sweep against can have.
  int64_t rounding = 0;   ///< The sum of both shapes' radii.
  bool walkable = false;  ///< The normal is within the slope limit.
  bool footing = false;   ///< Walkable, or the edge of a step.
  bool on_face = false;   ///< The normal is that of one of the obstacle's faces, and not of a corner or a curve.
  bool loose = false;     ///< It is an `impulse` or `push` body. Those do not stop a mover, so the controller must.
};

/// Casts a body through the world without moving it, under the same rules as the mover stage.
class CharacterProbe {
 public:
  /// What a cast is stopped by.
  enum class Meets : uint8_t {
    All,
    NoLoose,
    Footings,  ///< Of loose bodies, only what can be stood on.
    NoOneWay,
  };

  CharacterProbe(const World& world, const Character& character);

  /// A probe for a body that the character pushes or rides.
  [[nodiscard]] CharacterProbe of(uint32_t slot) const;
  /// Later casts go through this body.
  void pass_through(uint32_t slot) { passed_.push_back(slot); }
  [[nodiscard]] bool passes_through(uint32_t slot) const;

  /// The first hit of the body when it starts at the offset `from` and moves by `displacement`.
  [[nodiscard]] std::optional<Obstacle> cast(Vec from, Vec displacement, Meets meets = Meets::All) const;
  /// The hit on each convex child in the way, in the order of creation.
  [[nodiscard]] std::vector<Obstacle> cast_all(Vec from, Vec displacement) const;

  [[nodiscard]] const Engine& engine() const { return engine_; }
  [[nodiscard]] Unit up() const { return up_; }
  [[nodiscard]] Unit right() const { return -perp(up_); }
  /// The inner radius of the character's smallest shape, which scales every tolerance.
  [[nodiscard]] int64_t size() const { return size_; }
  /// The skin width: too small to see, and small enough that the mover stage counts the body as standing on a platform
  /// across such a gap.
  [[nodiscard]] int64_t skin() const { return size_ >> 10; }
  /// How far a loose body may be from where it would rest: it sinks into its neighbors, and moves after the plan is
  /// made.
  [[nodiscard]] int64_t play() const { return size_ >> 3; }

 private:
  struct Pair {
    Proxy own;
    Proxy other;
  };

  [[nodiscard]] std::vector<Pair> pairs_along(Vec from, Vec displacement, Meets meets) const;
  [[nodiscard]] bool blocks(const Pair& pair) const;
  [[nodiscard]] std::optional<Obstacle> hit_of(const Pair& pair, Vec from, Vec displacement) const;
  [[nodiscard]] std::optional<Obstacle> obstacle(const Pair& pair, Vec offset, int64_t reach) const;
  [[nodiscard]] bool is_walkable(Unit normal) const { return dot(normal, up_) >= least_cosine_; }

  const Engine& engine_;
  const Bodies& bodies_;
  uint32_t slot_;
  Unit up_{0, unit_one};
  int64_t least_cosine_;
  int64_t size_ = 0;
  bool takes_steps_;
  std::vector<uint32_t> passed_;
};

}  // namespace fixstep::detail
