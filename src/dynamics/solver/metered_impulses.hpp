#pragma once

#include <vector>

#include "dynamics/solver/solver_data.hpp"

namespace fixstep::detail {

/// The impulses that the solver has found for Hit events. They are held until the tick ends, because a run that is
/// replaced part way through gave only a part of its impulse.
class MeteredImpulses {
 public:
  void add(const ContactReport& report, const SolverInterval& interval) { append(held_, {report, interval.end}); }

  /// The bodies of `set` are about to be solved again from `time` on.
  void cut_short(const SolverSet& set, int64_t time) {
    for (auto& [report, end] : held_) {
      if (end <= time || (!set.bodies.contains(report.shapes.a) && !set.bodies.contains(report.shapes.b))) continue;
      const int64_t start = report.moment.time;
      report.hit.impulse = portion(report.hit.impulse, quotient(time - start, end - start, unit_bits));
      end = time;
    }
  }

  void flush(ContactReports& reports) {
    for (const Held& held : held_) reports.add_impulse(held.report);
    held_.clear();
  }

 private:
  struct Held {
    ContactReport report;
    int64_t end;
  };

  std::vector<Held> held_;
};

}  // namespace fixstep::detail
