#include "world/commands/validate.hpp"

#include "base/reflect/field_constants.hpp"
#include "geometry/hull.hpp"
#include "geometry/range_checks.hpp"
#include "state/fields.hpp"
#include "state/fields/tables.hpp"

// Each field is checked against the range in its field list. Only the rules that involve two fields, or a whole
// outline, are written here, as overloads of `check_before_ranges` and `check_after_ranges`.
namespace fixstep::detail {
namespace {

void refuse_if(bool wrong, const char* field, const char* cause) {
  if (wrong) throw Error(ErrorCode::InvalidValue, field, cause);
}

/// For rules that narrow a field's listed range, so that an error gives the range that applies.
template <class T>
void check_before_ranges(const T& /*value*/) {}

/// Making the hulls is the check. Circles are the bulk of most worlds, and need none.
void check_before_ranges(const Geometry& geometry) {
  if (!std::holds_alternative<Circle>(geometry)) make_hulls(geometry);
}

void check_before_ranges(const JointDef& joint) {
  if (joint.type != JointType::Prismatic) require_within("motor_speed", joint.motor_speed, limits::spin);
}

void check_before_ranges(const ParticleSettings& settings) {
  if (settings.neighbor_strength == 0) return;
  require_within("neighbor_strength", settings.neighbor_strength, limits::acceleration);
  require_range("neighbor_radius", settings.neighbor_radius, limits::min_size, limits::max_size);
}

void check_before_ranges(const ParticleCloth& cloth) {
  const uint32_t most_rows = cloth.columns < 2 ? 0 : limits::particles_per_system / cloth.columns;
  // Otherwise `columns` is out of its own range, and is the field to name.
  if (most_rows >= 2) require_count("rows", cloth.rows, 2, most_rows);
}

/// For rules between fields that are each in range.
template <class T>
void check_after_ranges(const T& /*value*/) {}

void check_after_ranges(const BodyDef& body) {
  refuse_if(body.shape && body.shapes, "shapes", "give shape or shapes, not both");
  refuse_if(body.mass && body.density, "density", "give mass or density, not both");
  refuse_if(body.inertia && body.gyration_radius, "gyration_radius", "give inertia or gyration_radius, not both");
}

void check_after_ranges(const ConvexHull& hull) {
  for_each_named("points", hull.points, [](const Vec3& point) { require_within("", point, limits::max_size); });
}

void check_after_ranges(const Bounds& bounds) {
  refuse_if(bounds.min.x > bounds.max.x || bounds.min.y > bounds.max.y, "max", "must not be less than min");
}

void check_after_ranges(const WorldSettings& settings) {
  refuse_if(settings.defaults.name.has_value(), "defaults.name", "is unique to a body, so it has no default");
  refuse_if(settings.defaults.key.has_value(), "defaults.key", "is unique to a body, so it has no default");
}

void check_after_ranges(const JointDef& joint) {
  refuse_if(joint.a && joint.a == joint.b, "b", "a joint cannot join a body to itself");
  refuse_if(joint.axis == Vec2{}, "axis", "must have a direction");
  refuse_if(joint.lower && joint.upper && *joint.lower > *joint.upper, "upper", "must not be less than lower");
}

void check_after_ranges(const ParticleDef& particle) {
  refuse_if(particle.body && !particle.pinned.value_or(true), "pinned", "cannot be false for a particle on a body");
  refuse_if(particle.anchor && !particle.body, "anchor", "needs a body");
}

void check_after_ranges(const Particle& particle) {
  refuse_if(particle.body && !particle.pinned, "body", "holds a particle that is not pinned");
}

void check_after_ranges(const Pin& pin) { refuse_if(pin.anchor && !pin.body, "anchor", "needs a body"); }

void check_after_ranges(const ParticleLink& link) {
  refuse_if(link.a == link.b, "b", "a link cannot join a particle to itself");
}

void check_after_ranges(const ParticleCloth& cloth) {
  const char* too_far = "takes the cloth past the largest coordinate";
  refuse_if(cloth.top_left.x + cloth.width > limits::coordinate, "width", too_far);
  refuse_if(cloth.top_left.y - cloth.height < -limits::coordinate, "height", too_far);
}

void require_each_within(const std::vector<ParticleVector>& values, Fixed limit) {
  for_each_named("values", values, [&](const ParticleVector& each) { require_within("value", each.value, limit); });
}
void check_after_ranges(const AccelerateParticles& command) {
  require_each_within(command.values, limits::acceleration);
}
void check_after_ranges(const MoveAlong& command) {
  for_each_named("points", command.points, [](Vec2 point) { require_within("", point, limits::speed); });
}
void check_after_ranges(const Stroke& stroke) {
  // The slack is for the rounding of two decimals that are together just 0.6.
  if (stroke.side * stroke.side + stroke.height * stroke.height <= Fixed::ratio(36, 100) + Fixed::from_raw(4)) return;
  throw Error(ErrorCode::OutOfRange, abs(stroke.side) > abs(stroke.height) ? "side" : "height",
              "a miscue: side and height together must keep the tip within 0.6 radii of the center");
}
void check_after_ranges(const PlaceParticles& command) { require_each_within(command.values, limits::coordinate); }

template <Record T>
void check_whole(const T& record);

/// Its constructor has checked its contents.
template <Shared T>
void check_whole(const T& shared) {
  if (shared == T{}) throw Error(ErrorCode::InvalidValue, "", "the " + std::string(Schema<T>::name) + " is empty");
}

template <class... T>
void check_whole(const std::variant<T...>& value) {
  check_before_ranges(value);
  std::visit([](const auto& held) { check_whole(held); }, value);
}

void require_count_in(std::string_view name, size_t count, FieldRange range) {
  const auto whole = [](Fixed limit) { return static_cast<size_t>(limit.raw() >> Fixed::fraction_bits); };
  require_count(name, count, whole(range.low), whole(range.high));
}

/// `Each::field` is the field that holds the value, alone or as a Setting.
template <class Each, class T>
void check_field([[maybe_unused]] const T& value) {
  [[maybe_unused]] constexpr std::string_view name = Each::field.name;
  [[maybe_unused]] constexpr FieldRange range = Each::field.rules.range;
  if constexpr (requires { value.has_value(); }) {
    if (value) check_field<Each>(*value);
  } else if constexpr (std::is_enum_v<T>) {
    if (static_cast<size_t>(value) >= Schema<T>::names.size())
      throw Error(ErrorCode::InvalidValue, std::string(name), "is none of the choices");
  } else if constexpr (std::same_as<T, std::string>) {
    static_assert(name == "name", "text other than a name needs a check of its own");
    require_name(value);
  } else if constexpr (requires { check_whole(value); }) {
    if constexpr (Each::field.rules.inlined) {
      check_whole(value);
    } else {
      within_field([] { return Each::field.name; }, [&] { check_whole(value); });
    }
  } else if constexpr (requires { value.front(); }) {
    static_assert(range.bounded(), "a list needs a range for its length");
    require_count_in(name, value.size(), range);
    if constexpr (requires { check_whole(value.front()); })
      for_each_named(name, value, [](const auto& item) { check_whole(item); });
  } else if constexpr (range.bounded() && std::same_as<T, Vec2>) {
    require_range(name, value.x, range.low, range.high);
    require_range(name, value.y, range.low, range.high);
  } else if constexpr (range.bounded() && std::same_as<T, Vec3>) {
    for (const Fixed part : {value.x, value.y, value.z}) require_range(name, part, range.low, range.high);
  } else if constexpr (std::same_as<T, Quaternion>) {
    require_rotation(name, value);
  } else if constexpr (range.bounded() && std::is_unsigned_v<T>) {
    require_count_in(name, value, range);
  } else if constexpr (range.bounded()) {
    require_range(name, value, range.low, range.high);
  }
}

template <Record T>
void check_whole(const T& record) {
  check_before_ranges(record);
  for_each_constant<T>([&]<class Each>(Each /*each*/) { check_field<Each>(record.*Each::field.member); });
  check_after_ranges(record);
}

}  // namespace

void validate(const WorldSettings& settings) { check_whole(settings); }
void validate(const BodyDef& body) { check_whole(body); }
void validate(const Geometry3D& geometry) { check_whole(geometry); }
void validate(const TableDef& table) { check_whole(table); }
void validate(const JointDef& joint) { check_whole(joint); }
void validate(const ParticleSystemDef& system) { check_whole(system); }
void validate(const ParticleSettings& settings) { check_whole(settings); }
void validate(const ParticleDef& particle) { check_whole(particle); }
void validate(const Particle& particle) { check_whole(particle); }
void validate(const ParticleLink& link) { check_whole(link); }
void validate(const Command& command) { check_whole(command); }

}  // namespace fixstep::detail
