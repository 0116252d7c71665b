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
  std::vector<uint64_t> identities;  ///< By slot: the digest of the fields that a step does not change.
  std::vector<uint64_t> digests;
  uint64_t digest_sum = 0;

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
  /// Whether a joint between two bodies turns their collisions off.
  [[nodiscard]] bool exempts(uint32_t a, uint32_t b) const;

  /// These three take a definition that is checked already.
  uint32_t add(const JointDef& def);
  void replace(uint32_t slot, const JointDef& def);
  void remove(uint32_t slot);
  /// Call it after changing a slot's impulses, angle or reaction.
  void refresh_digest(uint32_t slot);

  [[nodiscard]] uint64_t digest() const;
  void rebuild_derived();

 private:
  void refresh_identity(uint32_t slot);
  void link(uint32_t slot);
  void unlink(uint32_t slot);
};

FIXSTEP_RECORD(Joints, "joints", FIXSTEP_FIELD(slots), FIXSTEP_FIELD(free_slots), FIXSTEP_FIELD(next_serial));
FIXSTEP_DERIVED(Joints, FIXSTEP_FIELD(names), FIXSTEP_FIELD(first_end), FIXSTEP_FIELD(next_end),
                FIXSTEP_FIELD(previous_end), FIXSTEP_FIELD(identities), FIXSTEP_FIELD(digests),
                FIXSTEP_FIELD(digest_sum));

}  // namespace fixstep::detail
