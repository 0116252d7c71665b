#include "dynamics/ccd/contact_graph.hpp"

#include "dynamics/collide/contact_rows.hpp"

namespace fixstep::detail {

FIXSTEP_HOT void ContactGraph::link(const SolverSet& set, uint32_t place) {
  const SolverContact& contact = set.contacts[place];
  for (const uint32_t side : {0U, 1U}) {
    const uint32_t body = set.bodies[side == 0 ? contact.slot_a : contact.slot_b];
    append(next_, body == none ? none : std::exchange(first_[body], 2 * place + side));
  }
}

void ContactGraph::build(const CcdData& data) {
  if (std::exchange(built_, true)) return;
  const SolverSet& set = data.solver_set;
  first_.assign(set.bodies.size(), none);
  next_.clear();
  for (uint32_t place = 0; place < set.contacts.size(); ++place) link(set, place);
}

void ContactGraph::add_body(const CcdData& data, uint32_t slot) {
  build(data);
  data.solver_set.bodies.add(slot);
  data.solver_set.islands.add();
  append(first_, none);
  if (data.paths.size() < data.bodies.slots()) fit(data.paths, data.bodies.slots());
  data.paths[slot] = {{}, 0, whole_tick};
  data.motions.raise(slot, motion_flag::solved | motion_flag::constrained);
}

void ContactGraph::add_sleeping_island(const CcdData& data, uint32_t slot) {
  const uint32_t parked_contacts = data.contacts.first_active();
  const uint32_t parked_touches = data.reports.touching().first_active();
  const std::span<const uint32_t> woken = data.waker.wake_island_late(slot, data.motions, data.pair_lists);
  const auto any = [&](auto test) { return std::any_of(woken.begin(), woken.end(), test); };
  const bool whole =
      is_too_large_to_rerun(woken.size(), any([&](uint32_t body) { return data.joints.any_on(body); })) ||
      any([&](uint32_t body) { return data.bodies.archetype_of(body).motion_type == MotionType::Push; });
  for (const uint32_t body : woken) {
    add_body(data, body);
    if (whole) data.motions.raise(body, motion_flag::solved_whole);
    if (woken.size() > largest_small_island) data.motions.raise(body, motion_flag::in_pile);
  }
  // The narrow phase is over, so nothing else would keep these pairs.
  for (uint32_t row = data.reports.touching().first_active(); row < parked_touches; ++row) data.reports.keep_row(row);
  for (uint32_t row = data.contacts.first_active(); row < parked_contacts; ++row) {
    const PairKey key = data.contacts[row].key;
    append(data.solver_set.contacts,
           {&data.bodies.archetype_of(key.a).children[key.item_a],
            &data.bodies.archetype_of(key.b).children[key.item_b], key.a, key.b, row, none, false});
    link(data.solver_set, static_cast<uint32_t>(data.solver_set.contacts.size() - 1));
  }
}

void ContactGraph::add_pair(const CcdData& data, const Proxy& a, const Proxy& b, int64_t time) {
  build(data);
  SolverSet& set = data.solver_set;
  Contact contact;
  contact.key = children_of(a, b);
  data.contacts.unpark(contact.key);
  uint32_t row = data.contacts.find(contact.key);
  bool listed = false;
  for_each_contact(set, set.bodies.contains(a.slot) ? a.slot : b.slot,
                   [&](uint32_t place) { listed = listed || set.contacts[place].row == row; });
  if (row == none) row = data.contacts.add(contact);
  update_contact({data.settings, data.motions, data.non_moving}, a, b, time, false, data.contacts[row]);
  if (listed) return;
  append(set.contacts, {a.child, b.child, a.slot, b.slot, row, none, false});
  link(set, static_cast<uint32_t>(set.contacts.size() - 1));
}

}  // namespace fixstep::detail
