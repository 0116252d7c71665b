#include "dynamics/step/contact_events.hpp"

namespace fixstep::detail {

void raise_contact_events(ContactReports& reports, PairTable<Touch>& touching, EventLog& events) {
  end_pairs(touching, EventType::ContactEnd, {}, events, [&](uint32_t row) { return !reports.consume_kept(row); });
  reports.consume_reports([&](const ContactReport& report) {
    const uint32_t row = touching.find(report.shapes);
    if (row == none) add_event(events, EventType::ContactBegin, report);
    if (report.separates) {
      events.add(EventType::ContactEnd, report.moment, report.shapes);
      if (row != none) touching.erase(row);
    } else if (row == none) {
      touching.add({report.shapes});
    }
  });
}

void end_contacts_of_disabled(const Bodies& bodies, PairTable<Touch>& touching, EventLog& events) {
  end_pairs_of_disabled(bodies, touching, EventType::ContactEnd, events);
}

}  // namespace fixstep::detail
