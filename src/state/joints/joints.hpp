#pragma once

#include <array>
#include <vector>

#include "base/reflect/schema.hpp"
#include "fixstep/joint.hpp"
#include "state/bodies/names.hpp"

namespace fixstep::detail {

struct Joint {
  JointDef def;         ///< With `length` and `reference_angle` filled in. The name is kept in Joints::names.
  uint64_t serial = 0;  ///< The order of creation, from 1; 0 in a free slot.
  uint32_t generation = 0;
  std::array<Fixed, 6> impulse{};  ///< For warm starting.
  Fixed angle;                     ///< Of b less that of a and the reference, with whole turns counted.
  Vec2 force;                      ///< On b, in the last tick.
  Fixed torque;
  bool operator==(const Joint&) const = default;
};

FIXSTEP_RECORD(Joint, "joint", FIXSTEP_FIELD(def).inlined(), FIXSTEP_FIELD(serial), FIXSTEP_FIELD(generation),
               FIXSTEP_FIELD(impulse), FIXSTEP_FIELD(angle), FIXSTEP_FIELD(force), FIXSTEP_FIELD(torque));

/// What the passes over all joints read. A whole Joint fills six cache lines.
struct JointLink {
  uint64_t serial = 0;
  uint32_t a = none;  ///< A body's slot. A target joint has no `a`.
  uint32_t b = none;
  JointType type = JointType::Distance;
  bool collide_connected = false;
  bool breakable = false;
  bool operator==(const JointLink&) const = default;
};

struct Joints {
  std::vector<Joint> slots;
  std::vector<uint32_t> free_slots;  ///< Reused last in, first out.
  uint64_t next_serial = 1;
  Names names;  ///< State as well, but not hashed.

  /// The rest is derived from the above. Each body has a doubly linked list of its joints' ends, so that a joint is
  /// removed in constant time. An end is numbered 2 * slot for body a, and 2 * slot + 1 for body b.
  std::vector<uint32_t> first_end;  ///< By body slot, up to the last one that ever had a joint.
  std::vector<uint32_t> next_end;
  std::vector<uint32_t> previous_end;
  /// By body slot: bit n is set if a joint has exempted a body whose slot is n modulo 32. Most pairs need look no
  /// further.
  std::vector<uint32_t> exempt_bits;
  std::vector<JointLink> links;      ///< By slot.
  std::vector<uint64_t> identities;  ///< By slot: the digest of the fields that a step does not change.
  /// A joint that has changed lately is open, and `digest` reads it anew. So a step hashes nothing, and a hash skips
  /// the joints that sleep. These two have a bit for each slot.
  std::vector<uint64_t> open_bits;
  std::vector<uint64_t> changed_bits;  ///< Since `close_unchanged`.
  uint64_t closed_digest = 0;          ///< The sum over the other slots.

  [[nodiscard]] bool empty() const { return slots.size() == free_slots.size(); }
  [[nodiscard]] JointId id(uint32_t slot) const { return {slot, slots[slot].generation}; }
  [[nodiscard]] bool contains(JointId id) const {
    return id.index < slots.size() && slots[id.index].generation == id.generation && slots[id.index].serial != 0;
  }

  [[nodiscard]] bool any_on(uint32_t body) const { return body < first_end.size() && first_end[body] != none; }
  /// Calls `visit(joint slot, other body)` for each joint of a body, in no particular order.
  template <class Visit>
  void for_each_of(uint32_t body, Visit visit) const {
    if (body >= first_end.size()) return;
    for (uint32_t end = first_end[body]; end != none; end = next_end[end]) {
      const JointDef& def = slots[end / 2].def;
      visit(end / 2, end % 2 == 0 ? def.b : def.a);
    }
  }
  /// The same, but calls `visit(joint slot)`, and so reads no Joint.
  template <class Visit>
  void for_each_slot_of(uint32_t body, Visit visit) const {
    if (body >= first_end.size()) return;
    for (uint32_t end = first_end[body]; end != none; end = next_end[end]) visit(end / 2);
  }
  /// Whether a joint between two bodies turns their collisions off.
  [[nodiscard]] bool exempts(uint32_t a, uint32_t b) const {
    return a < exempt_bits.size() && (exempt_bits[a] >> b % 32 & 1) != 0 && finds_exemption(a, b);
  }

  /// These three take a definition that is checked already.
  uint32_t add(const JointDef& def);
  void replace(uint32_t slot, const JointDef& def);
  void remove(uint32_t slot);
  /// Call it before changing a slot's impulses, angle or reaction.
  void open(uint32_t slot) {
    const uint64_t bit = uint64_t{1} << slot % 64;
    if ((open_bits[slot / 64] & bit) == 0) closed_digest -= digest(slot);
    open_bits[slot / 64] |= bit;
    changed_bits[slot / 64] |= bit;
  }
  /// For the end of a tick.
  void close_unchanged();
  /// Assigns, but skips the definitions that are equal already, which are most of the bytes.
  void copy_from(const Joints& other);

  [[nodiscard]] uint64_t digest() const;
  void rebuild_derived();

 private:
  [[nodiscard]] bool finds_exemption(uint32_t a, uint32_t b) const;
  [[nodiscard]] uint64_t digest(uint32_t slot) const;
  void fit_columns();
  void link(uint32_t slot);
  void unlink(uint32_t slot);
};

FIXSTEP_RECORD(Joints, "joints", FIXSTEP_FIELD(slots), FIXSTEP_FIELD(free_slots), FIXSTEP_FIELD(next_serial));
FIXSTEP_DERIVED(Joints, FIXSTEP_FIELD(names), FIXSTEP_FIELD(first_end), FIXSTEP_FIELD(next_end),
                FIXSTEP_FIELD(previous_end), FIXSTEP_FIELD(exempt_bits), FIXSTEP_FIELD(links),
                FIXSTEP_FIELD(identities), FIXSTEP_FIELD(open_bits), FIXSTEP_FIELD(changed_bits),
                FIXSTEP_FIELD(closed_digest));

}  // namespace fixstep::detail
