// What backs the bodies of an impact: their joints, their locks, and the contacts that bear on them.

#include "dynamics/ccd/continuous_collision.hpp"
#include "dynamics/ccd/rigid_rows.hpp"
#include "dynamics/collide/contact_rows.hpp"
#include "dynamics/collide/material.hpp"
#include "dynamics/collide/surface_filter.hpp"

namespace fixstep::detail {
namespace {

/// The search goes out from the body that is hit, a whole layer of contacts and joints at a time, so that its end does
/// not depend on their order. It stops before a layer that would take it past this many. A small island always fits.
constexpr uint32_t most_backing = 8 * largest_small_island;
constexpr uint32_t most_backing_in_a_pile = 24;

/// Past this many radii of gyration a lever would overflow the impact solver.
constexpr int64_t longest_impact_lever = 256;

bool fits(const Archetype& body, int64_t lever) {
  return body.gyration == 0 || abs64(lever) / longest_impact_lever <= body.gyration;
}

/// Bodies that bounce pass a blow on in waves, as in a Newton's cradle, unless a load holds them together.
bool passes_blows_at_once(const CcdData& data, const SolverContact& pair) {
  return restitution_of(data.settings, *pair.child_a, *pair.child_b) == 0 ||
         bears_weight(data.timing, data.forces, pair.a(), pair.b(), data.contacts[pair.row]);
}

}  // namespace

void ContinuousCollision::back_by_contact(const CcdData& data, uint32_t place) {
  const SolverContact pair = data.solver_set.contacts[place];
  const Motions& motions = data.motions;
  if (!passes_blows_at_once(data, pair) || data.contacts[pair.row].embedded ||
      motions[pair.slot_a].has(motion_flag::out_of_play) || motions[pair.slot_b].has(motion_flag::out_of_play))
    return;
  const Proxy a = pair.a();
  const Proxy b = pair.b();
  const auto listed = std::find_if(contacts_.begin(), contacts_.end(), [&](const WaveContact& contact) {
    return children_of(contact.a, contact.b) == children_of(a, b);
  });
  if (listed == contacts_.end()) {
    const int64_t slop = Tolerances{a.child->hull, b.child->hull}.slop();
    Manifold manifold = surface_manifold(data.bodies, data.non_moving, a, motions.pose_at(a, now_.time), b,
                                         motions.pose_at(b, now_.time), slop);
    drop_points_beyond(manifold, slop);
    if (manifold.count == 0) return;
    const std::array members{member_of(data, queue_.body_of(a.slot)), member_of(data, queue_.body_of(b.slot))};
    groups_.join(members[0], members[1]);
    append(contacts_, {a, b, none, 0, members, manifold});
  }
  for (const Proxy& end : {a, b}) reach(data, end.slot);
}

void ContinuousCollision::back_by_joint(const CcdData& data, uint32_t slot) {
  const Joint& joint = data.joints.slots[slot];
  const JointDef& def = joint.def;
  if (!def.a) return;
  for (const BodyId end : {def.a, def.b}) {
    // The crowd stage alone keeps a `push` body out of walls, so it must not be redirected now.
    if (!data.bodies.has(end.index, body_flag::enabled) || data.motions[end.index].has(motion_flag::out_of_play) ||
        data.bodies.archetype_of(end.index).motion_type == MotionType::Push)
      return;
  }
  if (std::none_of(held_.begin(), held_.end(), [&](const HeldRow& held) { return held.joint == slot; })) {
    const RigidRows rigid = rigid_rows_of(joint, data.motions, now_.time);
    const std::span rows{rigid.rows.data(), rigid.count};
    const Archetype& a = data.bodies.archetype_of(def.a.index);
    const Archetype& b = data.bodies.archetype_of(def.b.index);
    const auto too_long = [&](const RigidRow& row) {
      return row.direction != Unit{0, 0} && !(fits(a, row.lever_a) && fits(b, row.lever_b));
    };
    if (rows.empty() || std::any_of(rows.begin(), rows.end(), too_long)) return;
    const uint32_t first = member_of(data, queue_.body_of(def.a.index));
    const uint32_t second = member_of(data, queue_.body_of(def.b.index));
    groups_.join(first, second);
    for (const RigidRow& row : rows) {
      HeldRow& held = append(
          held_, {row.direction == Unit{0, 0} ? make_turning_row(first, a, second, b, row.lever_a > 0)
                                              : make_row(first, a, row.lever_a, second, b, row.lever_b, row.direction),
                  slot});
      held.row.two_way = row.two_way;
    }
  }
  for (const BodyId end : {def.a, def.b}) reach(data, end.index);
}

uint32_t ContinuousCollision::add_ground() {
  groups_.add();
  append(members_, {none, none, nullptr, {}, true});
  return static_cast<uint32_t>(members_.size() - 1);
}

/// Where the search stops, a floor stands in for the rest of the pile that holds a body up.
void ContinuousCollision::back_by_support(const CcdData& data, uint32_t slot) {
  const uint32_t member = queue_.body(queue_.body_of(slot)).member;
  if (member == none || !data.motions[slot].has(motion_flag::loaded)) return;
  const Archetype& archetype = *members_[member].archetype;
  const Polar fall = polar(data.forces.velocity_change(slot, archetype));
  if (max_norm(members_[member].before.linear) >= fall.length / 2 || std::exchange(members_[member].supported, true))
    return;
  const uint32_t ground = add_ground();
  append(held_, {make_lock_row(member, archetype, ground, fall.direction), none}).row.two_way = false;
}

void ContinuousCollision::back_by_locks(uint32_t member) {
  const Archetype& archetype = *members_[member].archetype;
  const uint32_t ground = add_ground();
  if (archetype.lock_x) append(held_, {make_lock_row(member, archetype, ground, {unit_one, 0}), none});
  if (archetype.lock_y) append(held_, {make_lock_row(member, archetype, ground, {0, unit_one}), none});
}

void ContinuousCollision::reach(const CcdData& data, uint32_t slot) {
  if (yields(data.bodies.archetype_of(slot).motion_type) && !reached_.contains(slot)) reached_.add(slot);
}

/// Returns whether a search from any body that it reached would find the same.
bool ContinuousCollision::search_backing(const CcdData& data, uint32_t slot, bool guard) {
  const SolverSet& set = data.solver_set;
  const bool in_pile = data.motions[slot].has(motion_flag::in_pile);
  uint32_t room = in_pile ? most_backing_in_a_pile : most_backing;
  reached_.reset(data.bodies.slots());
  reached_.add(slot);
  for (uint32_t begin = 0, end = 1; begin < end; begin = std::exchange(end, reached_.size())) {
    layer_contacts_.clear();
    layer_joints_.clear();
    for (const uint32_t body : reached_.slots().subspan(begin, end - begin)) {
      // Each link is listed once, from the end that was reached first.
      const auto is_new = [&](uint32_t other) { return reached_[other] > reached_[body]; };
      data.joints.for_each_of(body, [&](uint32_t joint, BodyId other) {
        if (other && is_new(other.index)) append(layer_joints_, joint);
      });
      // Keeping the bodies of a pile from passing through each other is not worth a search.
      if (!set.bodies.contains(body) || (in_pile && guard)) continue;
      graph_.for_each_contact(set, body, [&](uint32_t place) {
        const SolverContact& pair = set.contacts[place];
        if (is_new(pair.slot_a == body ? pair.slot_b : pair.slot_a)) append(layer_contacts_, place);
      });
    }
    if (layer_joints_.size() > room) return false;
    room -= static_cast<uint32_t>(layer_joints_.size());
    for (const uint32_t joint : layer_joints_) back_by_joint(data, joint);
    if (layer_contacts_.size() > room) {
      for (const uint32_t body : reached_.slots().subspan(begin)) back_by_support(data, body);
      return false;
    }
    room -= static_cast<uint32_t>(layer_contacts_.size());
    for (const uint32_t place : layer_contacts_) back_by_contact(data, place);
  }
  return std::none_of(reached_.slots().begin(), reached_.slots().end(),
                      [&](uint32_t body) { return data.motions[body].has(motion_flag::in_pile); });
}

void ContinuousCollision::gather_backing(const CcdData& data) {
  const auto struck = static_cast<uint32_t>(members_.size());
  for (uint32_t member = 0; member < struck; ++member) {
    const uint32_t slot = members_[member].slot;
    if (!yields(members_[member].archetype->motion_type) || members_[member].searched ||
        !(data.motions[slot].has(motion_flag::solved) || data.joints.any_on(slot)))
      continue;
    graph_.build(data);
    if (!search_backing(data, slot, members_[member].guarded)) continue;
    for (const uint32_t body : reached_.slots()) {
      if (const uint32_t other = queue_.body(queue_.body_of(body)).member; other != none)
        members_[other].searched = true;
    }
  }
  const auto count = static_cast<uint32_t>(members_.size());
  for (uint32_t member = 0; member < count; ++member) {
    members_[member].struck = member < struck;
    const Archetype* const archetype = members_[member].archetype;
    if (archetype != nullptr && archetype->locked && yields(archetype->motion_type)) back_by_locks(member);
  }
}

}  // namespace fixstep::detail
