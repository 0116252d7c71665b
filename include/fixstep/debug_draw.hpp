#pragma once

#include <cstdint>
#include <span>

#include "fixstep/world.hpp"

namespace fixstep {

/// What a shape is, to choose its color by.
struct DrawnShape {
  ShapeRef shape{};
  BodyType type = BodyType::Dynamic;
  bool enabled = true;  ///< False if the shape or its body is off.
  bool asleep = false;
  bool sensor = false;  ///< Pockets and zones too.
};

/// Receives a picture of a world, in the world's coordinates. Override what you want to see.
/// A span lasts only for its call, and no call may change the world.
class DebugDraw {
 public:
  virtual ~DebugDraw() = default;

  virtual void bounds(const Bounds& /*bounds*/) {}
  /// `angle` is for a spoke that shows the rotation.
  virtual void circle(Vec2 /*center*/, Fixed /*radius*/, Fixed /*angle*/, const DrawnShape& /*shape*/) {}
  /// `a` and `b` are the centers of the caps.
  virtual void capsule(Vec2 /*a*/, Vec2 /*b*/, Fixed /*radius*/, const DrawnShape& /*shape*/) {}
  /// Boxes too. A rounded corner comes as a run of short edges.
  virtual void polygon(std::span<const Vec2> /*points*/, const DrawnShape& /*shape*/) {}
  virtual void chain(std::span<const Vec2> /*points*/, bool /*loop*/, const DrawnShape& /*shape*/) {}
  /// For a target joint, `anchor_a` is the target.
  virtual void joint(JointId /*joint*/, JointType /*type*/, Vec2 /*anchor_a*/, Vec2 /*anchor_b*/) {}
  virtual void link(ParticleSystemId /*system*/, Vec2 /*a*/, Vec2 /*b*/) {}
  virtual void particle(ParticleSystemId /*system*/, Vec2 /*center*/, Fixed /*radius*/, bool /*pinned*/) {}
  /// A point where two shapes touch, or where they bounced in the last tick. The normal points from `a` to `b`.
  virtual void contact(Vec2 /*point*/, Vec2 /*normal*/, const ShapeRef& /*a*/, const ShapeRef& /*b*/) {}
  /// A cell of the broadphase's grid in the last step. An awake shape counts in the cell of its bounding box's lower
  /// corner. The grid is a cache, not state.
  virtual void cell(Vec2 /*min*/, Vec2 /*max*/, uint32_t /*parts*/) {}
};

struct DrawOptions {
  bool shapes = true;
  bool disabled = false;  ///< Also the shapes and bodies that are off.
  bool joints = true;
  bool contacts = true;
  bool particles = true;
  bool grid = false;
};

/// Draws the bounds and the grid, then shapes and joints in the order of creation, then links and particles, then
/// contacts.
void draw_world(const World& world, DebugDraw& out, const DrawOptions& options = {});

/// Tells a renderer when to read a body's `definition` again. It is 0 for a body without volumes. Otherwise it is equal
/// for bodies that differ only in name, key and state, and it changes with anything else, such as the volumes.
uint64_t volume_stamp(const World& world, BodyId body);

}  // namespace fixstep
