#pragma once

#include <optional>

#include "broadphase/proxy.hpp"
#include "fixstep/character.hpp"
#include "geometry/sweep.hpp"
#include "state/bodies/bodies.hpp"

namespace fixstep::detail {

struct Engine;

/// What stopped a trial move.
struct Obstacle {
  Vec offset;  ///< The character's position at the hit, relative to its present one.
  Vec point;
  Unit normal;  ///< Toward the character.
  uint32_t slot = 0;
  bool walkable = false;  ///< The normal is within the slope limit.
  bool footing = false;   ///< Walkable, or the edge of something that is.
};

/// Casts a character's body through the world without moving it, under the same rules as the mover stage.
class CharacterProbe {
 public:
  enum class OneWay : uint8_t { Blocks, Ignored };

  CharacterProbe(const World& world, const Character& character);

  /// The first hit of the body when it starts at the offset `from` and moves by `displacement`.
  [[nodiscard]] std::optional<Obstacle> cast(Vec from, Vec displacement, OneWay one_way = OneWay::Blocks) const;

  [[nodiscard]] Unit up() const { return up_; }
  [[nodiscard]] Unit right() const { return -perp(up_); }
  /// The skin width: too small to see, and small enough that the mover stage counts the body as standing on a platform
  /// across such a gap.
  [[nodiscard]] int64_t skin() const { return skin_; }

 private:
  template <class Visit>
  void for_each_pair(Vec from, Vec displacement, OneWay one_way, Visit visit) const;
  [[nodiscard]] bool blocks(const Proxy& own, const Proxy& other) const;
  [[nodiscard]] int64_t time_of_hit(const Proxy& own, const Proxy& other, Vec from, Vec displacement) const;
  [[nodiscard]] std::optional<Obstacle> obstacle(const Proxy& own, const Proxy& other, Vec offset) const;
  [[nodiscard]] bool is_walkable(Unit normal) const { return dot(normal, up_) >= least_cosine_; }

  const World& world_;
  const Engine& engine_;
  const Bodies& bodies_;
  uint32_t slot_;
  Unit up_{0, unit_one};
  int64_t least_cosine_;
  int64_t skin_ = 0;
};

}  // namespace fixstep::detail
