#pragma once

#include "dynamics/step/contact_reports.hpp"

// The only code that raises ContactBegin and ContactEnd, or that adds and removes touching pairs.
namespace fixstep::detail {

/// Ends the touching pairs that no stage kept. Then each report begins a contact if its pair was not touching, and ends
/// it if the pair separates.
void raise_contact_events(ContactReports& reports, PairTable<Touch>& touching, EventLog& events);

/// Ends the contacts of bodies that were disabled in this tick.
void end_contacts_of_disabled(const Bodies& bodies, PairTable<Touch>& touching, EventLog& events);

}  // namespace fixstep::detail
