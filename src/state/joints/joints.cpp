#include "state/joints/joints.hpp"

#include <algorithm>
#include <utility>

#include "base/reflect/digest.hpp"
#include "state/fields/joints.hpp"

namespace fixstep::detail {

bool Joints::exempts(uint32_t a, uint32_t b) const {
  if (std::max(a, b) >= first_end.size()) return false;
  // A joint between the two is in both lists. Walk them together and stop with the shorter, as one may be a hub's.
  for (uint32_t of_a = first_end[a], of_b = first_end[b]; of_a != none && of_b != none;
       of_a = next_end[of_a], of_b = next_end[of_b]) {
    for (const uint32_t end : {of_a, of_b}) {
      const JointDef& def = slots[end / 2].def;
      if (!def.collide_connected && def.a && std::minmax(def.a.index, def.b.index) == std::minmax(a, b)) return true;
    }
  }
  return false;
}

void Joints::link(uint32_t slot) {
  for (const uint32_t end : {2 * slot, 2 * slot + 1}) {
    const BodyId body = end % 2 == 0 ? slots[slot].def.a : slots[slot].def.b;
    if (!body) continue;
    if (body.index >= first_end.size()) first_end.resize(body.index + 1, none);
    const uint32_t next = std::exchange(first_end[body.index], end);
    next_end[end] = next;
    previous_end[end] = none;
    if (next != none) previous_end[next] = end;
  }
}

void Joints::unlink(uint32_t slot) {
  for (const uint32_t end : {2 * slot, 2 * slot + 1}) {
    const BodyId body = end % 2 == 0 ? slots[slot].def.a : slots[slot].def.b;
    if (!body) continue;
    const uint32_t next = next_end[end];
    const uint32_t previous = previous_end[end];
    (previous == none ? first_end[body.index] : next_end[previous]) = next;
    if (next != none) previous_end[next] = previous;
  }
}

uint32_t Joints::add(const JointDef& def) {
  if (free_slots.empty()) {
    free_slots.push_back(static_cast<uint32_t>(slots.size()));
    slots.emplace_back();
    identities.push_back(0);
    digests.push_back(0);
    // A joint that breaks must not make the step allocate.
    free_slots.reserve(slots.capacity());
    next_end.resize(2 * slots.size());
    previous_end.resize(2 * slots.size());
  }
  const uint32_t slot = free_slots.back();
  free_slots.pop_back();
  slots[slot].serial = next_serial++;
  if (++slots[slot].generation == 0) slots[slot].generation = 1;
  replace(slot, def);
  return slot;
}

void Joints::replace(uint32_t slot, const JointDef& def) {
  Joint& joint = slots[slot];
  unlink(slot);
  if (def.type != joint.def.type || def.a != joint.def.a || def.b != joint.def.b) {
    joint = {{}, joint.serial, joint.generation};
    // The bodies' angle is known only up to whole turns. The solver picks the turn nearest to this, inside the limits.
    if (def.type == JointType::Revolute)
      joint.angle = clamp(0, def.lower.value_or(Fixed::min()), def.upper.value_or(Fixed::max()));
  } else {
    joint.angle += joint.def.reference_angle.value_or(0) - def.reference_angle.value_or(0);
  }
  names.set(slot, def.name);
  joint.def = def;
  joint.def.name.clear();
  link(slot);
  refresh_identity(slot);
}

void Joints::remove(uint32_t slot) {
  unlink(slot);
  names.set(slot, {});
  slots[slot] = {{}, 0, slots[slot].generation};
  free_slots.push_back(slot);
  refresh_identity(slot);
}

void Joints::refresh_identity(uint32_t slot) {
  const Joint& joint = slots[slot];
  identities[slot] = Digest::of(joint.def, digest_of(slot, joint.serial, joint.generation));
  refresh_digest(slot);
}

void Joints::refresh_digest(uint32_t slot) {
  digest_sum -= digests[slot];
  const Joint& joint = slots[slot];
  const auto& [first, second, third, motor, lower, upper] = joint.impulse;
  digests[slot] =
      digest_of(identities[slot], first.raw(), second.raw(), third.raw(), motor.raw(), lower.raw(), upper.raw(),
                joint.angle.raw(), joint.force.x.raw(), joint.force.y.raw(), joint.torque.raw());
  using Packed = MemberSet<&Joint::def, &Joint::serial, &Joint::generation, &Joint::impulse, &Joint::angle,
                           &Joint::force, &Joint::torque>;
  digests[slot] = Digest::with_other_fields<Packed>(digests[slot], joint);
  digest_sum += digests[slot];
}

uint64_t Joints::digest() const {
  const uint64_t sum = slots.empty() ? 0 : digest_sum + digest_of(1, next_serial, Digest::of(free_slots));
  return Digest::with_other_fields<MemberSet<&Joints::slots, &Joints::free_slots, &Joints::next_serial>>(sum, *this);
}

void Joints::rebuild_derived() {
  first_end.clear();
  next_end.assign(2 * slots.size(), none);
  previous_end.assign(2 * slots.size(), none);
  free_slots.reserve(slots.size());
  identities.assign(slots.size(), 0);
  digests.assign(slots.size(), 0);
  digest_sum = 0;
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    link(slot);
    refresh_identity(slot);
  }
}

}  // namespace fixstep::detail
