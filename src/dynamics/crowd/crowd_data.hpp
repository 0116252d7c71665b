#pragma once

#include "dynamics/islands/waking.hpp"
#include "dynamics/step/contact_reports.hpp"
#include "dynamics/step/pair_lists.hpp"

namespace fixstep::detail {

/// What the crowd stage reads (const) and writes.
struct CrowdData {
  const WorldSettings& settings;
  const Timing& timing;
  const Workers& workers;
  const NonMovingIndex& non_moving;
  const Broadphase& broadphase;
  Bodies& bodies;  ///< Only their velocities.
  Motions& motions;
  ContactReports& reports;
  Waker& waker;
  PairLists& pair_lists;  ///< They grow where a body is pushed out of its box, or woken.
};

/// Whether a vector points against the gravity on a body.
inline bool opposes_gravity(const CrowdData& data, const Archetype& body, Vec vector) {
  const Fixed gravity_scale = body.traits.gravity_scale;
  return gravity_scale != 0 && dot_wide(gravity_scale < 0 ? -vector : vector, raw(data.settings.gravity)) < Int128{0};
}

}  // namespace fixstep::detail
