#pragma once

#include <array>

#include "state/contacts/pair_table.hpp"

namespace fixstep::detail {

/// A touching pair: two shapes between their ContactBegin and ContactEnd, or SensorEnter and SensorExit.
/// The items are shapes.
struct Touch {
  static constexpr bool changes = false;

  PairKey key;

  [[nodiscard]] uint64_t digest(bool parked) const;
};

FIXSTEP_RECORD(Touch, "touch", FIXSTEP_FIELD(key));

/// The fraction bits of the contact solver's coefficients.
inline constexpr int lane_bits = 30;
inline constexpr int arm_bits = 24;
/// An arm is held to this many radii of gyration, so that it fits its lane.
inline constexpr int64_t longest_arm = int64_t{100} << arm_bits;

/// The graph has this many colors; a contact that fits none is solved alone.
inline constexpr uint8_t color_count = 32;
inline constexpr uint8_t uncolored = 255;

/// Two convex children in the contact solver, ready for its lanes. The items are children, and `a` is the older body.
/// Arrays of three hold the two points' normal rows and then the friction row, which the points share.
struct alignas(64) Contact {
  static constexpr bool changes = true;

  PairKey key;
  /// The speed along the row that a substep's impulse gives the centers relative to each other.
  std::array<int64_t, 3> impulse{};
  std::array<int64_t, 2> separation{};
  int64_t slack = 0;                ///< How much farther the pair may move before its manifold is worked out again.
  std::array<int32_t, 2> normal{};  ///< From a to b.
  std::array<int32_t, 3> arm_a{};   ///< The lever over the body's spin radius, with `arm_bits`.
  std::array<int32_t, 3> arm_b{};
  std::array<int32_t, 3> mass{};  ///< The row's effective mass over the pair's reduced mass.
  int32_t share_a = 0;            ///< The fraction of a change of relative speed that falls to a.
  int32_t friction = 0;           ///< With `arm_bits`.
  uint32_t touch_hint = 0;        ///< Where its Touch row last was. A cache.
  std::array<uint16_t, 2> feature{};
  uint8_t points = 0;
  uint8_t color = uncolored;
  bool embedded = false;  ///< They were made deep inside each other, so continuous collision leaves them alone.
  /// For warm starting: the rolling resistance in use, in 127ths of its limit. A wider one would make a contact
  /// span three cache lines.
  int8_t rolling = 0;

  [[nodiscard]] uint64_t digest(bool parked) const;
};

FIXSTEP_RECORD(Contact, "contact", FIXSTEP_FIELD(key), FIXSTEP_FIELD(impulse), FIXSTEP_FIELD(separation),
               FIXSTEP_FIELD(slack), FIXSTEP_FIELD(normal), FIXSTEP_FIELD(arm_a), FIXSTEP_FIELD(arm_b),
               FIXSTEP_FIELD(mass), FIXSTEP_FIELD(share_a), FIXSTEP_FIELD(friction), FIXSTEP_FIELD(feature),
               FIXSTEP_FIELD(points), FIXSTEP_FIELD(color), FIXSTEP_FIELD(embedded), FIXSTEP_FIELD(rolling));
FIXSTEP_DERIVED(Contact, FIXSTEP_FIELD(touch_hint));

/// What is remembered about pairs from one tick to the next.
struct Pairs {
  PairTable<Contact> contacts;
  PairTable<Touch> touches;  ///< `a` is the older body.
  PairTable<Touch> sensed;   ///< `a` is the sensor.
};

FIXSTEP_RECORD(Pairs, "pairs", FIXSTEP_FIELD(contacts), FIXSTEP_FIELD(touches), FIXSTEP_FIELD(sensed));

}  // namespace fixstep::detail
