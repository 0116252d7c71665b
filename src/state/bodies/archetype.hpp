#pragma once

#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "base/containers/slot_index.hpp"
#include "base/reflect/schema.hpp"
#include "fixstep/events.hpp"
#include "fixstep/settings.hpp"
#include "geometry/hull.hpp"
#include "state/fields/bodies.hpp"

namespace fixstep::detail {

/// The properties of a body that a step never changes. Bodies with equal traits share one copy. A field that has the
/// name of one in BodyDef is set from it and takes its range, and its initial value here is that key's default.
struct Traits {
  std::vector<Shape> shapes;
  std::vector<Volume> volumes;
  Fixed mass = 1;
  Setting<Fixed> density;  ///< If it is set, the shapes give the mass, and `mass` is unused.
  Setting<Fixed> inertia;
  Setting<Fixed> gyration_radius;
  Fixed restitution;
  Fixed friction;
  Fixed linear_damping;
  Fixed angular_damping;
  Fixed ground_friction;
  Fixed gravity_scale = 1;
  Fixed rolling_resistance;
  Fixed surface_speed;
  Setting<Fixed> hit_threshold;
  /// The velocities that a frozen body gets back when it is unfrozen. Its columns hold zeros meanwhile.
  Vec2 held_velocity;
  Fixed held_angular_velocity;
  Fixed held_vertical_velocity;
  Vec2 held_roll;
  Setting<Fixed> max_speed;
  Setting<Fixed> pocket_speed;
  Fixed nose_height = 1;
  Setting<Zone> zone;
  Setting<Ball> ball;
  uint32_t category = 1;
  uint32_t mask = UINT32_MAX;
  uint32_t group = 0;
  uint32_t scope = 0;
  int32_t push_priority = 0;
  BodyType type = BodyType::Dynamic;
  Response response = Response::Impulse;
  GroundContact ground_contact = GroundContact::Point;
  bool frozen = false;
  bool sensor = false;
  bool senses_sensors = false;
  bool pocket = false;
  bool one_way = false;
  bool lock_x = false;
  bool lock_y = false;
  bool scenery = false;
  bool operator==(const Traits&) const = default;
};

// clang-format off
FIXSTEP_RECORD(Traits, "traits",
  FIXSTEP_FIELD(type),
  FIXSTEP_FIELD(shapes),
  FIXSTEP_FIELD(mass),
  FIXSTEP_FIELD(inertia),
  FIXSTEP_FIELD(gyration_radius),
  FIXSTEP_FIELD(restitution),
  FIXSTEP_FIELD(friction),
  FIXSTEP_FIELD(linear_damping),
  FIXSTEP_FIELD(angular_damping),
  FIXSTEP_FIELD(ground_friction),
  FIXSTEP_FIELD(gravity_scale),
  FIXSTEP_FIELD(response),
  FIXSTEP_FIELD(frozen),
  FIXSTEP_FIELD(held_velocity).within(2 * limits::speed),
  FIXSTEP_FIELD(held_angular_velocity).within(2 * limits::spin),
  FIXSTEP_FIELD(held_vertical_velocity).within(limits::speed),
  FIXSTEP_FIELD(sensor),
  FIXSTEP_FIELD(senses_sensors),
  FIXSTEP_FIELD(pocket),
  FIXSTEP_FIELD(one_way),
  FIXSTEP_FIELD(category),
  FIXSTEP_FIELD(mask),
  FIXSTEP_FIELD(group),
  FIXSTEP_FIELD(scope),
  FIXSTEP_FIELD(density),
  FIXSTEP_FIELD(rolling_resistance),
  FIXSTEP_FIELD(surface_speed),
  FIXSTEP_FIELD(hit_threshold),
  FIXSTEP_FIELD(lock_x),
  FIXSTEP_FIELD(lock_y),
  FIXSTEP_FIELD(push_priority),
  FIXSTEP_FIELD(max_speed),
  FIXSTEP_FIELD(scenery),
  FIXSTEP_FIELD(pocket_speed),
  FIXSTEP_FIELD(zone),
  FIXSTEP_FIELD(ground_contact),
  FIXSTEP_FIELD(ball),
  FIXSTEP_FIELD(held_roll).within(limits::roll),
  FIXSTEP_FIELD(nose_height),
  FIXSTEP_FIELD(volumes));
// clang-format on

/// How the step moves a body: its `type`, `response` and `frozen` combined. A Mover has the response slide or bounce.
enum class MotionType : uint8_t { Static, Kinematic, Mover, Push, Impulse };

/// Whether contacts can change the velocity of such a body.
constexpr bool yields(MotionType motion_type) { return motion_type >= MotionType::Push; }

/// The lengths of a tick and of a substep.
struct Timing {
  uint32_t rate = 60;
  uint32_t substeps = 4;
  int64_t tick_seconds = 0;  ///< The length of a tick in Q2.62. It is odd, as `odd_portion` requires.

  Timing(uint32_t tick_rate, uint32_t substep_count)
      : rate(tick_rate), substeps(substep_count), tick_seconds((unit_one / tick_rate) | 1) {}
  explicit Timing(const WorldSettings& settings) : Timing(settings.tick_rate, settings.substeps) {}
  bool operator==(const Timing&) const = default;

  template <class T>
  [[nodiscard]] FIXSTEP_SHORT T per_tick(T per_second) const {
    return odd_portion(per_second, tick_seconds);
  }
};

inline constexpr Fixed default_settle_speed = Fixed::ratio(1, 100);

struct Archetype;
struct BodyVolumes;

/// One convex piece of an enabled shape, such as a segment of a chain. Its hull is relative to the center of mass.
struct ConvexChild {
  MotionType motion_type = MotionType::Static;
  bool disc = false;          ///< A circle about the center of mass, and not one-way.
  bool alone = false;         ///< Whether its body has no other child.
  bool pushing_disc = false;  ///< `disc`, `alone`, freely movable by contacts, shape 0: the crowd's fast path.
  bool sensor = false;
  bool senses_sensors = false;
  bool pocket = false;
  bool one_way = false;
  const Archetype* body = nullptr;
  int64_t pad = 0;  ///< Added around its bounding box, so that the broadphase finds pairs within contact margin.
  Hull hull;
  int64_t restitution = 0;
  int64_t friction = 0;
  uint32_t index = 0;  ///< Its place in the archetype's `children`.
  uint32_t shape = 0;  ///< The place of its shape in the traits' `shapes`.
  uint32_t category = 0;
  uint32_t mask = 0;
  uint32_t group = 0;
  uint32_t scope = 0;
  int64_t rolling_resistance = 0;
  int64_t surface_speed = 0;
  int64_t nose_height = Fixed::raw_one;
  bool zone = false;
  bool silent = false;  ///< A zone's child is a sensor, so that it blocks nothing, but reports only if asked to.
  Unit up;              ///< If one-way, it blocks only what comes from this direction.

  /// The values that decide which other children it meets, and with which response.
  [[nodiscard]] auto rules() const {
    return std::tuple{category, mask, group, scope, motion_type, sensor, senses_sensors, silent};
  }
};

/// A body's traits, and the values computed from them. It never changes, so clones and checkpoints share it.
struct Archetype {
  /// Throws Error, naming the field, for traits that are impossible or out of range.
  Archetype(Traits traits, const Timing& timing);
  Archetype(const Archetype&) = delete;
  Archetype& operator=(const Archetype&) = delete;
  ~Archetype() = default;

  /// A velocity or a displacement, without its parts along the locked axes.
  [[nodiscard]] Vec unlocked_part(Vec linear) const { return {lock_x ? 0 : linear.x, lock_y ? 0 : linear.y}; }

  /// The angular velocity at which the edge of its `ground_radius` has this speed.
  [[nodiscard]] FIXSTEP_SHORT int64_t per_ground_radius(int64_t speed) const {
    return scale<52>(speed, inverse_ground_radius);
  }

  std::vector<ConvexChild> children;
  MotionType motion_type = MotionType::Static;
  bool oriented = false;  ///< Whether its angle matters to its geometry.
  bool dragged = false;   ///< Whether damping or ground friction slows it.
  bool has_sensor = false;
  bool has_surface_effect = false;  ///< Whether any child is a belt or has rolling resistance.
  bool lock_x = false;              ///< Only a dynamic body has locks.
  bool lock_y = false;
  bool locked = false;  ///< On either axis.
  bool ball = false;    ///< A ball that contacts can move.
  /// Its path is always a curve: it is a ball, or a disc that rubs all over.
  bool curves = false;
  int64_t mass = 0;
  int64_t gyration = 0;             ///< The radius of gyration; 0 if nothing can turn it.
  int64_t spin_radius = 0;          ///< `gyration`, but never 0. Spin times this is compared with speeds.
  int64_t inverse_spin_radius = 0;  ///< 1 / `spin_radius`, in Q16.48.
  int64_t size = 0;                 ///< The `Hull::size` of its smallest solid child.
  int64_t extent = 0;               ///< From the center of mass to the farthest solid point.
  int64_t reach = 0;                ///< The same, but counting sensors, and never 0.
  int64_t max_spin = 0;             ///< The spin limit, or less for a body so large that its rim would overflow.
  Vec local_center;                 ///< The center of mass, relative to the body's origin.
  /// A decay is the fraction of a velocity that damping leaves after a tick or a substep, in Q2.62. A mean decay is its
  /// average over the tick. A loss is what ground friction subtracts in a tick.
  int64_t linear_decay = unit_one;
  int64_t mean_linear_decay = unit_one;
  int64_t substep_decay = unit_one;
  int64_t angular_decay = unit_one;
  int64_t mean_angular_decay = unit_one;
  int64_t speed_loss = 0;
  int64_t spin_loss = 0;
  int64_t scaled_settle_speed = default_settle_speed.raw();  ///< Its threshold under the default `settle_speed`.
  int64_t max_speed = 0;                                     ///< Its own, or 0 if it goes by the world's.
  /// Of a ball; or, for any other body, that of the even disc which has its shapes' radius of gyration.
  int64_t ground_radius = 0;
  int64_t inverse_ground_radius = 0;  ///< In Q12.52.
  int64_t max_roll = 0;
  std::shared_ptr<const BodyVolumes> volumes;  ///< Null if it has none.
  uint64_t digest = 0;
  Traits traits;
};

FIXSTEP_HOT int64_t max_speed_of(const WorldSettings& settings, const Archetype& archetype) {
  return archetype.max_speed != 0 ? archetype.max_speed : settings.max_speed.raw();
}

/// The few values of an archetype that every tick reads for each awake body. They are kept in one array, which saves a
/// cache miss for each body in a world of many different archetypes.
struct HotData {
  const ConvexChild* children = nullptr;
  int64_t disc_reach = 0;  ///< The radius plus `pad` if the body is one disc, or else 0.
  int64_t speed_loss = 0;  ///< The archetype's, or -1 if it needs more. SIMD kernels load it with `disc_reach`.
  uint32_t free_spin = 0;  ///< A spin below this many radians per second needs no damping and no limit.
  bool oriented = false;
  bool tagged = false;       ///< Whether any shape has a tag.
  uint8_t settle_shift = 0;  ///< `scaled_settle_speed` is at most 2 to this power times the default.

  static HotData of(const Archetype& archetype);
};

/// Whether the filters of two children of different bodies let them meet.
FIXSTEP_HOT bool filters_pass(const ConvexChild& a, const ConvexChild& b) {
  if ((a.category & b.mask) == 0 || (b.category & a.mask) == 0) return false;
  if (a.group != 0 && a.group == b.group) return false;
  return a.scope == b.scope || a.scope == 0 || b.scope == 0;
}

/// The archetypes in use, without duplicates and with reference counts. Their numbers never affect a result.
class ArchetypeTable {
 public:
  const Archetype& operator[](uint32_t number) const { return *entries_[number]; }

  [[nodiscard]] const HotData* hot_data() const { return hot_data_.data(); }

  /// Finds or makes the archetype and counts one more user. On Error nothing changes.
  uint32_t acquire(const Traits& traits, const Timing& timing);
  void release(uint32_t number);
  /// Remakes every archetype for another tick length.
  void retime(const Timing& timing);
  [[nodiscard]] bool any_sensor() const { return with_sensors_ != 0; }
  [[nodiscard]] bool any_surface_effect() const { return with_surface_effects_ != 0; }
  [[nodiscard]] bool any_hit_threshold() const { return with_hit_thresholds_ != 0; }
  [[nodiscard]] bool any_zone() const { return zones_ != 0; }
  [[nodiscard]] bool any_that_curves() const { return curving_ != 0; }
  /// Whether the table has friction for any body.
  [[nodiscard]] bool any_that_rubs() const { return (with_ground_friction_ | curving_ | zones_) != 0; }
  /// Whether a body that can move is so wide that the default `settle_speed` is scaled for it.
  [[nodiscard]] bool any_wide() const { return wide_ != 0; }
  /// True only if every body that is not static has one child, and all those children have equal `rules()`.
  [[nodiscard]] bool has_one_set_of_rules() const { return one_set_of_rules_; }

 private:
  uint32_t insert(std::shared_ptr<const Archetype> archetype);
  void count_features(uint32_t number, int change);

  std::vector<std::shared_ptr<const Archetype>> entries_;
  std::vector<HotData> hot_data_;
  std::vector<uint32_t> users_;
  std::vector<uint32_t> free_;
  SlotIndex by_digest_;
  uint32_t latest_ = none;
  int with_sensors_ = 0;
  int with_surface_effects_ = 0;
  int with_hit_thresholds_ = 0;
  int with_ground_friction_ = 0;
  int zones_ = 0;
  int curving_ = 0;
  int wide_ = 0;
  std::optional<decltype(ConvexChild{}.rules())> first_rules_;
  bool one_set_of_rules_ = true;
};

}  // namespace fixstep::detail
