#include <type_traits>

#include "capi/definitions.hpp"
#include "capi/field_lists.hpp"

namespace fixstep::detail::capi {
namespace {

/// Writes each field that has a value, and sets its bit.
struct FieldWriter {
  uint64_t& fields;

  template <class C, class T>
  void operator()(const char* /*field*/, uint64_t bit, C& target, const T& value) const {
    fields |= bit;
    if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
      target = static_cast<C>(value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      target = value.c_str();
    } else {
      target = to_c(value);
    }
  }
  template <class C, class T>
  void operator()(const char* field, uint64_t bit, C& target, const Setting<T>& value) const {
    if (value) (*this)(field, bit, target, *value);
  }
};

struct GeometryWriter {
  std::vector<fxs_vec2>& points;

  fxs_shape operator()(const Circle& circle) const { return {.type = FXS_CIRCLE, .radius = to_c(circle.radius)}; }
  fxs_shape operator()(const Box& box) const {
    return {.type = FXS_BOX, .width = to_c(box.width), .height = to_c(box.height)};
  }
  fxs_shape operator()(const Capsule& capsule) const {
    return {.type = FXS_CAPSULE, .radius = to_c(capsule.radius), .length = to_c(capsule.length)};
  }
  fxs_shape operator()(const Polygon& polygon) const { return outline(FXS_POLYGON, polygon.points, false); }
  fxs_shape operator()(const Chain& chain) const { return outline(FXS_CHAIN, chain.points, chain.loop); }

  [[nodiscard]] fxs_shape outline(uint32_t type, const std::vector<Vec2>& corners, bool loop) const {
    points.resize(corners.size());
    std::transform(corners.begin(), corners.end(), points.begin(), as_c);
    return {.type = type, .points = points.data(), .point_count = static_cast<uint32_t>(points.size()), .loop = loop};
  }
};

}  // namespace

fxs_shape shape_to_c(const Shape& shape, std::vector<fxs_vec2>& points) {
  fxs_shape c = std::visit(GeometryWriter{points}, shape.geometry);
  c.offset = to_c(shape.offset);
  c.angle = to_c(shape.angle);
  c.tag = shape.tag;
  each_shape_field(c, shape, FieldWriter{c.fields});
  return c;
}

fxs_body_def body_to_c(const BodyDef& body) {
  fxs_body_def c{};
  each_body_field(c, body, FieldWriter{c.fields});
  return c;
}

fxs_joint_def joint_to_c(const JointDef& joint) {
  fxs_joint_def c{.type = static_cast<uint32_t>(joint.type),
                  .name = joint.name.c_str(),
                  .a = to_c(joint.a),
                  .b = to_c(joint.b),
                  .anchor_a = to_c(joint.anchor_a),
                  .anchor_b = to_c(joint.anchor_b),
                  .target = to_c(joint.target),
                  .frequency = to_c(joint.frequency),
                  .damping_ratio = to_c(joint.damping_ratio),
                  .motor_speed = to_c(joint.motor_speed),
                  .max_motor_force = to_c(joint.max_motor_force),
                  .collide_connected = joint.collide_connected};
  each_joint_field(c, joint, FieldWriter{c.fields});
  return c;
}

fxs_settings settings_to_c(const WorldSettings& settings) {
  fxs_settings c{.fields = FXS_WORLD_BOUNDS | FXS_WORLD_RESTITUTION_OVERRIDE | FXS_WORLD_CELL_SIZE,
                 .restitution_override = to_c(settings.restitution_override.value_or(0)),
                 .cell_size = to_c(settings.cell_size.value_or(0)),
                 .has_restitution_override = settings.restitution_override.has_value()};
  each_world_field(c, settings, FieldWriter{c.fields});
  if (settings.bounds) {
    c.bounds_min = to_c(settings.bounds->min);
    c.bounds_max = to_c(settings.bounds->max);
    c.bounds_mode = settings.bounds->mode == BoundsMode::Eject ? FXS_BOUNDS_EJECT : FXS_BOUNDS_CLAMP;
  }
  return c;
}

}  // namespace fixstep::detail::capi
