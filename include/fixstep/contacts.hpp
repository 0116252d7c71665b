#pragma once

#include <span>

#include "fixstep/queries.hpp"

namespace fixstep {

/// A place where a body touches another.
struct BodyContact {
  uint32_t shape = 0;  ///< Which of the body's own shapes touches.
  ShapeRef other{};    ///< The shape that it touches.
  Vec2 point{};        ///< Where they touch, in the world.
  Vec2 normal{};       ///< Out of `other`, toward the body.
  /// The normal impulse that it bears in a tick, at its present load. 0 unless one of the two is an `impulse` body.
  Fixed impulse{};
  bool operator==(const BodyContact&) const = default;
};

/// What a body touches now: the pairs between their ContactBegin and ContactEnd events that are still close, in the
/// order of creation. A chain that wedges the body is listed once for each side. It is a query like those of
/// queries.hpp.
Found contacts_of(const World& world, BodyId body, std::span<BodyContact> out);

}  // namespace fixstep
