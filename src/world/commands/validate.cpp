#include "world/commands/validate.hpp"

#include "dynamics/particles/particle_checks.hpp"
#include "geometry/hull.hpp"
#include "geometry/range_checks.hpp"
#include "state/fields.hpp"

namespace fixstep::detail {
namespace {

template <class T>
void within(std::string_view field, const Setting<T>& value, Fixed limit) {
  if (value) require_within(field, *value, limit);
}

void between(std::string_view field, const Setting<Fixed>& value, Fixed low, Fixed high) {
  if (value) require_range(field, *value, low, high);
}

template <class Enum>
void known(std::string_view field, Enum value) {
  if (static_cast<size_t>(value) >= Schema<Enum>::names.size())
    throw Error(ErrorCode::InvalidValue, std::string(field), "is none of the choices");
}

/// Making the hulls is the check. Circles are the bulk of most worlds, so they are spared it.
void check_geometry(const Geometry& geometry) {
  if (const auto* circle = std::get_if<Circle>(&geometry))
    return require_range("radius", circle->radius, limits::min_size, limits::max_size);
  make_hulls(geometry);
}

void check_shapes(const BodyDef& body) {
  if (body.shape && body.shapes) throw Error(ErrorCode::InvalidValue, "shapes", "give shape or shapes, not both");
  if (body.shape) within_field([] { return "shape"; }, [&] { check_geometry(*body.shape); });
  if (!body.shapes) return;
  require_count("shapes", body.shapes->size(), 0, limits::shapes_per_body);
  for (size_t number = 0; number < body.shapes->size(); ++number) {
    const Shape& shape = (*body.shapes)[number];
    within_field([&] { return "shapes[" + std::to_string(number) + "]"; },
                 [&] {
                   check_geometry(shape.geometry);
                   require_within("offset", shape.offset, limits::max_size);
                   between("restitution", shape.restitution, 0, 1);
                   between("friction", shape.friction, 0, limits::friction);
                 });
  }
}

void check(const AddBody& command) {
  within_field([] { return "body"; }, [&] { validate(command.body); });
}
void check(const SetBody& command) {
  within_field([] { return "value"; }, [&] { validate(command.value); });
}
void check(const SetVelocity& command) { require_within("value", command.value, limits::speed); }
void check(const ApplyAngularImpulse& command) { require_within("value", command.value, limits::force); }
void check(const ApplyTorque& command) { require_within("value", command.value, limits::force); }
void check(const Teleport& command) { require_within("position", command.position, limits::coordinate); }
void check(const SetGravity& command) { require_within("value", command.value, limits::acceleration); }
void check(const SetWorld& command) {
  within_field([] { return "value"; }, [&] { validate(command.value); });
}
void check(const AddJoint& command) {
  within_field([] { return "joint"; }, [&] { validate(command.joint); });
}
void check(const SetJoint& command) {
  within_field([] { return "value"; }, [&] { validate(command.value); });
}
void check(const AddParticleSystem& command) {
  within_field([] { return "system"; }, [&] { validate(command.system); });
}
void check(const SetParticleSystem& command) {
  within_field([] { return "value"; }, [&] { validate(command.value); });
}
void check(const AddParticle& command) {
  within_field([] { return "particle"; }, [&] { validate(command.particle); });
}
void check(const SetParticle& command) {
  within_field([] { return "value"; }, [&] { validate(command.value); });
}
void check(const AddLink& command) {
  within_field([] { return "link"; }, [&] { validate(command.link); });
}
void check(const AccelerateParticles& command) { validate("values", command.values, limits::acceleration); }
void check(const PlaceParticles& command) { validate("values", command.values, limits::coordinate); }

/// Forces and impulses share a check, and the other commands hold only handles and flags.
template <class Other>
void check(const Other& command) {
  if constexpr (requires { command.point; }) {
    require_within("value", command.value, limits::force);
    within("point", command.point, 2 * limits::coordinate);
  }
}

}  // namespace

void validate(const BodyDef& body) {
  if (body.name) require_name(*body.name);
  if (body.type) known("type", *body.type);
  if (body.response) known("response", *body.response);
  within("position", body.position, limits::coordinate);
  within("velocity", body.velocity, limits::speed);
  within("angular_velocity", body.angular_velocity, limits::spin);
  within("elevation", body.elevation, limits::coordinate);
  within("vertical_velocity", body.vertical_velocity, limits::speed);
  check_shapes(body);
  between("mass", body.mass, limits::min_mass, limits::max_mass);
  between("inertia", body.inertia, 0, Fixed::max());
  between("gyration_radius", body.gyration_radius, 0, limits::max_size);
  if (body.inertia && body.gyration_radius)
    throw Error(ErrorCode::InvalidValue, "gyration_radius", "give inertia or gyration_radius, not both");
  between("restitution", body.restitution, 0, 1);
  between("friction", body.friction, 0, limits::friction);
  between("linear_damping", body.linear_damping, 0, limits::damping);
  between("angular_damping", body.angular_damping, 0, limits::damping);
  between("ground_friction", body.ground_friction, 0, limits::acceleration);
  within("gravity_scale", body.gravity_scale, limits::gravity_scale);
}

void validate(const WorldSettings& settings) {
  require_count("tick_rate", settings.tick_rate, 1, limits::tick_rate);
  require_count("substeps", settings.substeps, 1, limits::substeps);
  require_within("gravity", settings.gravity, limits::acceleration);
  known("response", settings.response);
  known("restitution_mixing", settings.restitution_mixing);
  known("friction_mixing", settings.friction_mixing);
  require_range("push_strength", settings.push_strength, 0, limits::push_strength);
  require_range("max_speed", settings.max_speed, limits::min_size, limits::speed);
  require_range("settle_speed", settings.settle_speed, 0, limits::speed);
  between("restitution_override", settings.restitution_override, 0, 1);
  between("cell_size", settings.cell_size, limits::min_size, limits::coordinate);
  if (const auto& bounds = settings.bounds) {
    known("bounds.mode", bounds->mode);
    require_within("bounds.min", bounds->min, limits::coordinate);
    require_within("bounds.max", bounds->max, limits::coordinate);
    if (bounds->min.x > bounds->max.x || bounds->min.y > bounds->max.y)
      throw Error(ErrorCode::InvalidValue, "bounds.max", "must not be less than min");
  }
  within_field([] { return "defaults"; },
               [&] {
                 validate(settings.defaults);
                 if (settings.defaults.name)
                   throw Error(ErrorCode::InvalidValue, "name", "is unique to a body, so it has no default");
                 if (settings.defaults.key)
                   throw Error(ErrorCode::InvalidValue, "key", "is unique to a body, so it has no default");
               });
}

void validate(const JointDef& joint) {
  require_name(joint.name);
  known("type", joint.type);
  if (joint.a && joint.a == joint.b) throw Error(ErrorCode::InvalidValue, "b", "a joint cannot join a body to itself");
  require_within("anchor_a", joint.anchor_a, limits::max_size);
  require_within("anchor_b", joint.anchor_b, limits::max_size);
  between("length", joint.length, 0, 4 * limits::coordinate);
  within("reference_angle", joint.reference_angle, limits::max_size);
  require_within("axis", joint.axis, limits::max_size);
  if (joint.axis == Vec2{}) throw Error(ErrorCode::InvalidValue, "axis", "must have a direction");
  require_within("target", joint.target, limits::coordinate);
  require_range("frequency", joint.frequency, 0, limits::tick_rate);
  require_range("damping_ratio", joint.damping_ratio, 0, limits::damping);
  within("lower", joint.lower, limits::max_size);
  within("upper", joint.upper, limits::max_size);
  if (joint.lower && joint.upper && *joint.lower > *joint.upper)
    throw Error(ErrorCode::InvalidValue, "upper", "must not be less than lower");
  require_within("motor_speed", joint.motor_speed, joint.type == JointType::Prismatic ? limits::speed : limits::spin);
  require_range("max_motor_force", joint.max_motor_force, 0, limits::force);
  between("max_force", joint.max_force, 0, limits::force);
  between("break_force", joint.break_force, 0, limits::force);
  between("break_torque", joint.break_torque, 0, limits::force);
}

void validate(const Command& command) {
  std::visit([](const auto& held) { check(held); }, command);
}

}  // namespace fixstep::detail
