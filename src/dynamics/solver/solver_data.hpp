#pragma once

#include "dynamics/step/contact_reports.hpp"
#include "dynamics/step/external_forces.hpp"
#include "dynamics/step/pair_lists.hpp"
#include "dynamics/step/solver_set.hpp"

namespace fixstep::detail {

/// What the contact solver reads (const) and writes.
struct SolverData {
  const WorldSettings& settings;
  const Timing& timing;
  const Workers& workers;
  const ExternalForces& forces;
  const Broadphase& broadphase;
  const SolverSet& solver_set;
  Bodies& bodies;  ///< Their velocities.
  Motions& motions;
  PairTable<Contact>& contacts;  ///< Their colors, impulses, separations and slack.
  Joints& joints;                ///< Their impulses and reactions.
  PairCache& pair_cache;         ///< Only `clear`.
  Islands& islands;
  ContactReports& reports;
  PairLists& pair_lists;  ///< They grow where a new motion leaves its box.
};

/// Calls `visit(place among the active contacts, child of a, child of b)`.
template <class Visit>
void for_each_contact(const SolverData& data, Visit visit) {
  const uint32_t first = data.contacts.first_active();
  for (uint32_t row = first; row < data.contacts.size(); ++row) {
    const PairKey& key = data.contacts[row].key;
    visit(row - first, data.bodies.archetype_of(key.a).children[key.item_a],
          data.bodies.archetype_of(key.b).children[key.item_b]);
  }
}

}  // namespace fixstep::detail
