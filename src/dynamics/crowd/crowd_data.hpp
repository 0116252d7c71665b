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
  Bodies& bodies;  ///< Only their velocities, if pushes have restitution.
  Motions& motions;
  ContactReports& reports;
  Waker& waker;
  PairLists& pair_lists;  ///< They grow where a body is pushed out of its box, or woken.
};

}  // namespace fixstep::detail
