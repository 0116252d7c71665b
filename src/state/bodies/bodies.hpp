#pragma once

#include <vector>

#include "base/reflect/sparse_column.hpp"
#include "state/bodies/archetype.hpp"
#include "state/bodies/names.hpp"

namespace fixstep::detail {

namespace body_flag {
inline constexpr uint8_t alive = 1;
inline constexpr uint8_t enabled = 2;
/// Implies enabled and not static.
inline constexpr uint8_t awake = 4;
/// A contact or a joint pressed on it in the last tick, so its contacts go to the contact solver in the next.
inline constexpr uint8_t loaded = 8;
/// It used up its budget of impacts, so its contacts have no restitution in the next tick.
inline constexpr uint8_t jammed = 16;
/// An impact, a push or an edit moved it outside the contact solver, so its manifolds must be computed again.
inline constexpr uint8_t disturbed = 32;
/// Below the settle speed but accelerating, so not settled.
inline constexpr uint8_t speeding_up = 64;
/// It is in a pile, or was and has not come to rest since. The contact solver takes its impacts.
inline constexpr uint8_t piled = 128;
}  // namespace body_flag

/// The bodies as columns, indexed by slot. A free slot holds zeros, except for its generation.
struct Bodies {
  std::vector<Vec2> center;
  std::vector<Fixed> angle;
  std::vector<Vec2> velocity;
  std::vector<Fixed> angular_velocity;
  std::vector<Fixed> elevation;
  std::vector<Fixed> vertical_velocity;
  std::vector<uint64_t> key;
  std::vector<uint64_t> serial;  ///< The order of creation, from 1. It breaks every tie.
  std::vector<uint32_t> generation;
  std::vector<uint16_t> calm_ticks;  ///< For how many ticks it has been slower than the settle speed.
  std::vector<uint8_t> flags;
  std::vector<uint8_t> refinement;  ///< How much shorter a substep its island last needed; see IslandPlanner.
  /// For how many more ticks its joints may do work on it, because a command has changed one or moved its other end.
  std::vector<uint8_t> tugged_ticks;
  SparseColumn<Vec2> roll;  ///< These two are only for balls.
  SparseColumn<Quaternion> orientation;
  SparseColumn<Quaternion> tilt;
  /// Reused last in, first out.
  std::vector<uint32_t> free_slots;
  /// Removed since the last step. They keep their key, serial and archetype for that step's events, then become free.
  std::vector<uint32_t> retired_slots;
  uint64_t next_serial = 1;

  /// These three are state too, but their numbering is arbitrary, so a snapshot holds their contents as `Tables`.
  /// A free slot's archetype is `none`.
  std::vector<uint32_t> archetype;
  ArchetypeTable archetypes;
  Names names;

  /// The rest are caches, which `rebuild_derived` computes from the above.
  std::vector<Unit> rotation;        ///< Of `angle`, or the identity if the archetype is not `oriented`.
  std::vector<uint64_t> identity;    ///< The digest of the slot's generation, serial, key and archetype.
  std::vector<uint32_t> awake;       ///< The awake slots, in no particular order.
  std::vector<uint32_t> awake_rank;  ///< Each awake slot's place in `awake`.
  std::vector<uint32_t> disturbed_statics;
  SlotIndex by_key;
  uint64_t dormant_digest = 0;  ///< The sum of the digests of the slots that are not awake.

  [[nodiscard]] uint32_t slots() const { return static_cast<uint32_t>(flags.size()); }
  [[nodiscard]] uint32_t count() const {
    return slots() - static_cast<uint32_t>(free_slots.size() + retired_slots.size());
  }
  [[nodiscard]] bool has(uint32_t slot, uint8_t flag) const { return (flags[slot] & flag) != 0; }
  void raise(uint32_t slot, uint8_t flag) { flags[slot] |= flag; }
  void lower(uint32_t slot, uint8_t flag) { flags[slot] &= static_cast<uint8_t>(~flag); }

  [[nodiscard]] const Archetype& archetype_of(uint32_t slot) const { return archetypes[archetype[slot]]; }
  /// Looks up a slot's HotData. It is two pointers, which a loop can keep in registers.
  struct HotDataBySlot {
    const HotData* entries;
    const uint32_t* numbers;
    const HotData& operator[](size_t slot) const { return entries[numbers[slot]]; }
  };
  [[nodiscard]] HotDataBySlot hot_data() const { return {archetypes.hot_data(), archetype.data()}; }
  [[nodiscard]] BodyId id(uint32_t slot) const { return {slot, generation[slot]}; }
  [[nodiscard]] bool contains(BodyId id) const {
    return id.index < slots() && generation[id.index] == id.generation && has(id.index, body_flag::alive);
  }
  [[nodiscard]] bool older(uint32_t a, uint32_t b) const { return serial[a] < serial[b]; }
  [[nodiscard]] Pose pose(uint32_t slot) const { return {raw(center[slot]), rotation[slot]}; }
  [[nodiscard]] Vec origin(uint32_t slot) const {
    return raw(center[slot]) - rotate(rotation[slot], archetype_of(slot).local_center);
  }
  /// Enabled but not awake: a static body or a sleeper.
  [[nodiscard]] bool is_static_or_sleeping(uint32_t slot) const {
    return (flags[slot] & (body_flag::enabled | body_flag::awake)) == body_flag::enabled;
  }
  [[nodiscard]] BodyState state(uint32_t slot) const;
  [[nodiscard]] FIXSTEP_HOT ShapeRef shape_ref(uint32_t slot, uint32_t shape) const {
    return {id(slot), key[slot], shape, hot_data()[slot].tagged ? tag_of(slot, shape) : 0};
  }
  [[nodiscard]] uint32_t tag_of(uint32_t slot, uint32_t shape) const;

  void set_angle(uint32_t slot, int64_t radians) {
    angle[slot] = fixed(wrap_angle(radians));
    rotation[slot] = hot_data()[slot].oriented ? rotation_of(angle[slot].raw()) : Unit{};
  }
  void stop(uint32_t slot);
  /// A joint closes most of a gap in each tick.
  void tug(uint32_t slot) {
    if (has(slot, body_flag::awake) && yields(archetype_of(slot).motion_type)) tugged_ticks[slot] = 3;
  }
  void set_key(uint32_t slot, uint64_t new_key);
  [[nodiscard]] uint32_t find_key(uint64_t wanted) const;

  /// `dormant_digest` caches the hash of the slots that are not awake. So change such a slot only between `open`, which
  /// takes it out of that sum, and `close`, which puts it back or makes it awake. An awake slot is always open.
  void open(uint32_t slot);
  void close(uint32_t slot, bool stay_awake);
  /// Opens a slot, and takes it off the awake list if it is there.
  void open_dormant(uint32_t slot);
  /// Call it on an open slot after changing its key, serial, generation or archetype.
  void refresh_identity(uint32_t slot);

  /// Returns an open slot with a new generation and serial, and zeros in its other columns.
  uint32_t allocate();
  /// Removes the body in a slot that is open and not awake, and closes it.
  void retire(uint32_t slot);
  void free_retired();
  /// Clears the `disturbed` flag of static bodies. The step clears it only for awake ones.
  void clear_disturbed_statics();

  [[nodiscard]] uint64_t digest(uint32_t slot) const;
  [[nodiscard]] uint64_t digest() const;
  /// Recomputes every cache from the state.
  void rebuild_derived();
};

/// A center of mass may lie an offset and a size from its body's origin. For a body that is ejected at the edge of the
/// world and then given other shapes, that distance counts twice.
inline constexpr Fixed center_limit = limits::coordinate + 6 * limits::max_size;

// A FIXSTEP_COLUMN is allocated, cleared, hashed, saved, range-checked and compared with no further code. A new one is
// not `required`: while its cells are zero it adds nothing to the hash or to a snapshot.
// clang-format off
FIXSTEP_RECORD(Bodies, "bodies",
  FIXSTEP_COLUMN(center).within(center_limit).required(),
  FIXSTEP_COLUMN(angle).within(Fixed::ratio(31416, 10000)).required(),
  FIXSTEP_COLUMN(velocity).within(2 * limits::speed).required(),
  FIXSTEP_COLUMN(angular_velocity).within(2 * limits::spin).required(),
  FIXSTEP_COLUMN(elevation).within(center_limit).required(),
  FIXSTEP_COLUMN(vertical_velocity).within(limits::speed).required(),
  FIXSTEP_COLUMN(key).required(),
  FIXSTEP_COLUMN(serial).required(),
  FIXSTEP_COLUMN(generation).required(),
  FIXSTEP_COLUMN(calm_ticks).required(),
  FIXSTEP_COLUMN(flags).required(),
  FIXSTEP_FIELD(free_slots),
  FIXSTEP_FIELD(retired_slots),
  FIXSTEP_FIELD(next_serial),
  FIXSTEP_COLUMN(refinement),
  FIXSTEP_COLUMN(tugged_ticks),
  FIXSTEP_COLUMN(roll).within(limits::roll),
  FIXSTEP_COLUMN(orientation).within(Fixed::ratio(1001, 1000)),
  FIXSTEP_COLUMN(tilt).within(Fixed::ratio(1001, 1000)));

FIXSTEP_DERIVED(Bodies,
  FIXSTEP_COLUMN(archetype),
  FIXSTEP_FIELD(archetypes),
  FIXSTEP_FIELD(names),
  FIXSTEP_COLUMN(rotation),
  FIXSTEP_COLUMN(identity),
  FIXSTEP_FIELD(awake),
  FIXSTEP_COLUMN(awake_rank),
  FIXSTEP_FIELD(disturbed_statics),
  FIXSTEP_FIELD(by_key),
  FIXSTEP_FIELD(dormant_digest));
// clang-format on

}  // namespace fixstep::detail
