#include "capi/definitions.hpp"
#include "capi/field_lists.hpp"
#include "capi/field_reader.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep::detail::capi {
namespace {

std::vector<Vec2> take_points(fxs_shape& shape) {
  require_count("points", shape.point_count, 0, limits::chain_points);
  std::vector<Vec2> points;
  points.reserve(shape.point_count);
  for (const fxs_vec2& point : items(take(shape.points), take(shape.point_count), "points"))
    points.push_back(from_c(point));
  return points;
}

Geometry take_geometry(fxs_shape& shape) {
  switch (shape.type) {
    case FXS_CIRCLE:
      return Circle{from_c(take(shape.radius))};
    case FXS_BOX:
      return Box{from_c(take(shape.width)), from_c(take(shape.height))};
    case FXS_CAPSULE:
      return Capsule{from_c(take(shape.length)), from_c(take(shape.radius))};
    case FXS_POLYGON:
      return Polygon{take_points(shape)};
    case FXS_CHAIN:
      return Chain{take_points(shape), take(shape.loop) != 0};
    default:
      refuse_choice("type");
  }
}

std::vector<Shape> read_shapes(const fxs_body_def& body) {
  require_count("shapes", body.shape_count, 0, limits::shapes_per_body);
  items(body.shapes, body.shape_count, "shapes");
  std::vector<Shape> shapes;
  shapes.reserve(body.shape_count);
  for (uint32_t i = 0; i < body.shape_count; ++i) {
    within_field([&] { return item_name("shapes", i); },
                 [&] { shapes.push_back(read_shape(input_at(body.shapes, i, "shapes"))); });
  }
  return shapes;
}

WorldSettings preset_or(uint32_t preset, WorldSettings base) {
  switch (preset) {
    case FXS_PRESET_NONE:
      return base;
    case FXS_PRESET_CROWD:
      return presets::crowd();
    case FXS_PRESET_FLICK:
      return presets::flick();
    case FXS_PRESET_RIGID:
      return presets::rigid();
    default:
      refuse_choice("preset");
  }
}

void read_bounds(const fxs_settings& c, FieldReader& fields, Setting<Bounds>& bounds) {
  fields.has("bounds_min", FXS_WORLD_BOUNDS, c.bounds_min);
  fields.has("bounds_max", FXS_WORLD_BOUNDS, c.bounds_max);
  if (!fields.has("bounds_mode", FXS_WORLD_BOUNDS, c.bounds_mode)) return;
  if (c.bounds_mode > FXS_BOUNDS_EJECT) refuse_choice("bounds_mode");
  bounds.reset();
  if (c.bounds_mode == FXS_BOUNDS_NONE) {
    if ((c.bounds_min.x | c.bounds_min.y | c.bounds_max.x | c.bounds_max.y) == 0) return;
    refuse(ErrorCode::InvalidValue, "bounds_mode", "is none, but bounds are given: choose clamp or eject");
  }
  const BoundsMode mode = c.bounds_mode == FXS_BOUNDS_EJECT ? BoundsMode::Eject : BoundsMode::Clamp;
  bounds = Bounds{from_c(c.bounds_min), from_c(c.bounds_max), mode};
}

Setting<Fixed> value_if(bool given, fxs_fixed value) { return given ? Setting<Fixed>{from_c(value)} : std::nullopt; }

}  // namespace

Shape read_shape(const fxs_shape* shape) {
  fxs_shape c = read_input(shape, "shape");
  Shape cpp{.geometry = take_geometry(c), .offset = from_c(c.offset), .angle = from_c(c.angle), .tag = c.tag};
  require_spent("radius", c.radius == 0);
  require_spent("width", c.width == 0);
  require_spent("height", c.height == 0);
  require_spent("length", c.length == 0);
  require_spent("points", c.point_count == 0);
  require_spent("loop", c.loop == 0);
  FieldReader fields{c.fields};
  each_shape_field(c, cpp, fields);
  fields.finish(c.reserved);
  return cpp;
}

BodyDef read_body(const fxs_body_def* body, const char* field, BodyDef base) {
  const fxs_body_def c = read_input(body, field);
  FieldReader fields{c.fields};
  each_body_field(c, base, fields);
  if (fields.has("shapes", FXS_BODY_SHAPES, c.shape_count != 0 || c.shapes != nullptr)) {
    base.shape.reset();
    base.shapes = read_shapes(c);
  }
  fields.finish(c.reserved);
  return base;
}

JointDef read_joint(const fxs_joint_def* joint, const char* field) {
  const fxs_joint_def c = read_input(joint, field);
  JointDef cpp{.name = c.name != nullptr ? c.name : "",
               .type = field_value<JointType>("type", c.type),
               .a = body_id(c.a),
               .b = body_id(c.b),
               .anchor_a = from_c(c.anchor_a),
               .anchor_b = from_c(c.anchor_b),
               .target = from_c(c.target),
               .frequency = from_c(c.frequency),
               .damping_ratio = from_c(c.damping_ratio),
               .motor_speed = from_c(c.motor_speed),
               .max_motor_force = from_c(c.max_motor_force),
               .collide_connected = c.collide_connected != 0};
  FieldReader fields{c.fields};
  each_joint_field(c, cpp, fields);
  fields.finish(c.reserved);
  return cpp;
}

WorldSettings read_settings(const fxs_settings* settings, WorldSettings base) {
  const fxs_settings c = read_input(settings, "settings");
  WorldSettings cpp = preset_or(c.preset, std::move(base));
  FieldReader fields{c.fields};
  each_world_field(c, cpp, fields);
  read_bounds(c, fields, cpp.bounds);
  if (fields.has("restitution_override", FXS_WORLD_RESTITUTION_OVERRIDE,
                 c.has_restitution_override != 0 || c.restitution_override != 0)) {
    if (c.has_restitution_override == 0 && c.restitution_override != 0)
      refuse(ErrorCode::InvalidValue, "restitution_override", "is not zero, but `has_restitution_override` is");
    cpp.restitution_override = value_if(c.has_restitution_override != 0, c.restitution_override);
  }
  if (fields.has("cell_size", FXS_WORLD_CELL_SIZE, c.cell_size))
    cpp.cell_size = value_if(c.cell_size != 0, c.cell_size);
  fields.finish(c.reserved);
  if (c.defaults != nullptr)
    cpp.defaults = within_field([] { return "defaults"; }, [&] { return read_body(c.defaults, "", cpp.defaults); });
  return cpp;
}

}  // namespace fixstep::detail::capi
