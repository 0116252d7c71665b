#pragma once

#include "dynamics/step/contact_reports.hpp"

namespace fixstep::detail {

/// Whether the impulses between two bodies are to be reported.
inline bool has_hit_threshold(const Archetype& a, const Archetype& b) {
  return a.traits.hit_threshold || b.traits.hit_threshold;
}

/// Sums the reported impulses of each pair of shapes, and raises Hit for each sum that passes the lower threshold of
/// the two bodies. The event has the time, point, normal and closing speed of the largest of those impulses.
void raise_hit_events(ContactReports& reports, const Bodies& bodies, EventLog& events);

}  // namespace fixstep::detail
