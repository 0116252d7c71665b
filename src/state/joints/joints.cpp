#include "state/joints/joints.hpp"

#include <algorithm>
#include <utility>

#include "base/containers/bits.hpp"
#include "base/reflect/assign.hpp"
#include "base/reflect/digest.hpp"
#include "state/fields/joints.hpp"

namespace fixstep::detail {

bool Joints::finds_exemption(uint32_t a, uint32_t b) const {
  if (std::max(a, b) >= first_end.size()) return false;
  // A joint between the two is in both lists. Walk them together and stop with the shorter, as one may be a hub's.
  for (uint32_t of_a = first_end[a], of_b = first_end[b]; of_a != none && of_b != none;
       of_a = next_end[of_a], of_b = next_end[of_b]) {
    for (const uint32_t end : {of_a, of_b}) {
      const JointLink& joint = links[end / 2];
      if (!joint.collide_connected && std::minmax(joint.a, joint.b) == std::minmax(a, b)) return true;
    }
  }
  return false;
}

/// Derives all that follows from a slot's definition.
void Joints::link(uint32_t slot) {
  const Joint& joint = slots[slot];
  const JointDef& def = joint.def;
  identities[slot] = Digest::of(def, digest_of(slot, joint.serial, joint.generation));
  const uint32_t a = def.a ? def.a.index : none;
  const uint32_t b = def.b ? def.b.index : none;
  links[slot] = {joint.serial, a, b, def.type, def.collide_connected, def.break_force || def.break_torque};
  for (const uint32_t end : {2 * slot, 2 * slot + 1}) {
    const auto [body, other] = end % 2 == 0 ? std::pair{a, b} : std::pair{b, a};
    if (body == none) continue;
    if (body >= first_end.size()) {
      first_end.resize(body + 1, none);
      exempt_bits.resize(body + 1);
    }
    if (other != none && !def.collide_connected) exempt_bits[body] |= 1U << other % 32;
    const uint32_t next = std::exchange(first_end[body], end);
    next_end[end] = next;
    previous_end[end] = none;
    if (next != none) previous_end[next] = end;
  }
}

void Joints::unlink(uint32_t slot) {
  for (const uint32_t end : {2 * slot, 2 * slot + 1}) {
    const uint32_t body = end % 2 == 0 ? links[slot].a : links[slot].b;
    if (body == none) continue;
    const uint32_t next = next_end[end];
    const uint32_t previous = previous_end[end];
    (previous == none ? first_end[body] : next_end[previous]) = next;
    if (next != none) previous_end[next] = previous;
    // Until then a stale bit costs only a search.
    if (first_end[body] == none) exempt_bits[body] = 0;
  }
}

void Joints::fit_columns() {
  // A joint that breaks must not make the step allocate.
  free_slots.reserve(slots.capacity());
  next_end.resize(2 * slots.size(), none);
  previous_end.resize(2 * slots.size(), none);
  links.resize(slots.size());
  identities.resize(slots.size());
  open_bits.resize((slots.size() + 63) / 64);
  changed_bits.resize(open_bits.size());
}

uint32_t Joints::add(const JointDef& def) {
  if (free_slots.empty()) {
    free_slots.push_back(static_cast<uint32_t>(slots.size()));
    slots.emplace_back();
    fit_columns();
    closed_digest += digest(free_slots.back());
  }
  const uint32_t slot = free_slots.back();
  free_slots.pop_back();
  open(slot);
  slots[slot].serial = next_serial++;
  if (++slots[slot].generation == 0) slots[slot].generation = 1;
  replace(slot, def);
  return slot;
}

void Joints::replace(uint32_t slot, const JointDef& def) {
  Joint& joint = slots[slot];
  open(slot);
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
}

void Joints::remove(uint32_t slot) {
  open(slot);
  unlink(slot);
  names.set(slot, {});
  slots[slot] = {{}, 0, slots[slot].generation};
  free_slots.push_back(slot);
  link(slot);
}

uint64_t Joints::digest(uint32_t slot) const {
  const Joint& joint = slots[slot];
  const auto& [first, second, third, motor, lower, upper] = joint.impulse;
  const uint64_t sum =
      digest_of(identities[slot], first.raw(), second.raw(), third.raw(), motor.raw(), lower.raw(), upper.raw(),
                joint.angle.raw(), joint.force.x.raw(), joint.force.y.raw(), joint.torque.raw());
  using Packed = MemberSet<&Joint::def, &Joint::serial, &Joint::generation, &Joint::impulse, &Joint::angle,
                           &Joint::force, &Joint::torque>;
  return Digest::with_other_fields<Packed>(sum, joint);
}

void Joints::close_unchanged() {
  for (uint32_t word = 0; word < open_bits.size(); ++word) {
    for_each_bit(word, open_bits[word] & ~changed_bits[word], [&](uint32_t slot) { closed_digest += digest(slot); });
    open_bits[word] = std::exchange(changed_bits[word], 0);
  }
}

uint64_t Joints::digest() const {
  uint64_t sum = slots.empty() ? 0 : closed_digest + digest_of(1, next_serial, Digest::of(free_slots));
  for (uint32_t word = 0; word < open_bits.size(); ++word)
    for_each_bit(word, open_bits[word], [&](uint32_t slot) { sum += digest(slot); });
  return Digest::with_other_fields<MemberSet<&Joints::slots, &Joints::free_slots, &Joints::next_serial>>(sum, *this);
}

void Joints::copy_from(const Joints& other) {
  const size_t comparable = std::min(slots.size(), identities.size());
  identities.resize(other.slots.size());
  slots.resize(other.slots.size());
  for (size_t slot = 0; slot < slots.size(); ++slot) {
    if (slot >= comparable || identities[slot] != other.identities[slot]) {
      slots[slot].def = other.slots[slot].def;
      // At once, so that the two agree even if memory runs out below.
      identities[slot] = other.identities[slot];
    }
    assign_all_but<&Joint::def>(slots[slot], other.slots[slot]);
  }
  assign_all_but<&Joints::slots>(*this, other);
}

void Joints::rebuild_derived() {
  first_end.clear();
  exempt_bits.clear();
  open_bits.clear();
  changed_bits.clear();
  fit_columns();
  closed_digest = 0;
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    link(slot);
    closed_digest += digest(slot);
  }
}

}  // namespace fixstep::detail
