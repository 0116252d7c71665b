#pragma once

#include <optional>
#include <vector>

#include "fixstep/character3d.hpp"
#include "fixstep/queries3d.hpp"
#include "state/bodies/bodies.hpp"

// Every position here is that of the center of the character's shape, in the world.
namespace fixstep::detail::character3d {

inline constexpr Vec3 up{0, 0, 1};

constexpr Vec3 level(Vec2 v) { return {v.x, v.y, 0}; }

/// Where the character meets a volume.
struct Touch {
  Vec3 at;  ///< The character's position.
  Vec3 point;
  Vec3 normal;
  BodyId body;
};

/// What a body's velocities will do to it in the coming step.
struct Shift {
  Vec3 pivot;
  Vec3 travel;
  Fixed angle;

  bool operator==(const Shift&) const = default;
  [[nodiscard]] bool moves() const { return travel != Vec3{} || angle != 0; }
  [[nodiscard]] Shift inverse() const { return {pivot + travel, -travel, -angle}; }
  [[nodiscard]] Quaternion rotation() const { return Quaternion::from_axis_angle(up, angle); }
  [[nodiscard]] Vec3 turn(const Vec3& v) const { return angle == 0 ? v : rotation().rotate(v); }
  [[nodiscard]] Vec3 apply(const Vec3& point) const { return pivot + travel + turn(point - pivot); }
};

/// The character's shape, and the volumes that block it.
class Surroundings {
 public:
  /// Throws Error if the body has no volume that can walk.
  Surroundings(const World& world, const Character3D& character);

  /// Later queries do not see this body where it is now.
  void pass_through(BodyId body) { passed_.push_back(body); }
  /// The bodies within `reach` of the shape that will move in the coming step.
  [[nodiscard]] std::vector<BodyId> movers_near(const Vec3& at, Fixed reach) const;
  /// Later casts meet this body where the shift takes it.
  void foresee(BodyId body, const Shift& shift) { foreseen_.push_back({body, shift}); }

  [[nodiscard]] std::optional<Touch> cast(const Vec3& from, const Vec3& way) const;
  /// For each volume that it overlaps, the nearest position at which it only touches.
  [[nodiscard]] std::vector<Touch> overlaps(const Vec3& at) const;
  /// Whether the coming step takes this body clear of where the character starts.
  [[nodiscard]] bool is_leaving(BodyId body) const;
  [[nodiscard]] bool crosses_surface(const Vec3& from, const Vec3& way) const;
  [[nodiscard]] bool is_in_solid(const Vec3& point) const;
  /// The first surface at most `depth` under a point.
  [[nodiscard]] std::optional<GroundHit> surface_under(const Vec3& point, Fixed depth) const;

  [[nodiscard]] Shift shift_of(BodyId body) const;
  [[nodiscard]] bool is_static(BodyId body) const { return traits_of(body).type == BodyType::Static; }
  [[nodiscard]] bool is_walkable(const Vec3& normal) const { return normal.z >= least_cosine_; }
  /// How far the steepest ground rises over a level distance.
  [[nodiscard]] Fixed rise_over(Fixed run) const { return run * steepest_; }

  [[nodiscard]] const Vec3& start() const { return pose_.position; }
  /// From the center to the lowest point, and to the highest.
  [[nodiscard]] Fixed half_height() const { return half_height_; }
  /// The shape's inner radius, which scales every tolerance.
  [[nodiscard]] Fixed size() const { return size_; }
  /// The gap that it keeps to everything: too small to see, and far more than rounding.
  [[nodiscard]] Fixed skin() const { return size_ / 1024; }
  /// The character's own, with enough added that a step of just that height is taken.
  [[nodiscard]] Fixed step_height() const { return step_height_ + 4 * skin(); }

 private:
  struct Foreseen {
    BodyId body;
    Shift shift;
  };

  [[nodiscard]] const Traits& traits_of(BodyId body) const { return bodies_.archetype_of(body.index).traits; }
  [[nodiscard]] QueryFilter filter(std::function<bool(const ShapeRef&)> accept) const;
  [[nodiscard]] QueryFilter present() const;
  [[nodiscard]] QueryFilter only(BodyId body) const;
  /// The pose that is to a body now what `at` will be to it after the shift.
  [[nodiscard]] Transform3D pose_before(const Shift& shift, const Vec3& at) const;
  [[nodiscard]] bool blocks(BodyId body) const;
  [[nodiscard]] std::optional<Hit3D> cast_at(const Foreseen& other, const Vec3& from, const Vec3& way) const;

  const World& world_;
  const Bodies& bodies_;
  BodyId body_;
  Geometry3D shape_;
  uint32_t category_ = 0;
  Transform3D pose_;
  Fixed size_;
  Fixed half_height_;
  Fixed bound_;
  Fixed step_height_;
  Fixed least_cosine_;
  Fixed steepest_;
  std::vector<BodyId> passed_;
  std::vector<Foreseen> foreseen_;
};

}  // namespace fixstep::detail::character3d
