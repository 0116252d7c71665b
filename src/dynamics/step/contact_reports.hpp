#pragma once

#include <vector>

#include "base/assert.hpp"
#include "dynamics/step/event_log.hpp"

namespace fixstep::detail {

/// What a ContactBegin or Hit event says of the contact.
struct ContactHit {
  Vec point;
  Unit normal;
  int64_t closing_speed = 0;
  int64_t impulse = 0;
};

/// Two shapes met.
struct ContactReport {
  PairKey shapes;  ///< The older body first.
  Moment moment;
  ContactHit hit;
  bool separates = false;  ///< They bounced apart at once.
};

/// Raises an event that says all that a report does.
FIXSTEP_HOT Event& add_event(EventLog& events, EventType type, const ContactReport& report) {
  Event& event = events.add(type, report.moment, report.shapes);
  event.point = fixed(report.hit.point);
  event.normal = fixed(report.hit.normal);
  event.closing_speed = fixed(std::max<int64_t>(report.hit.closing_speed, 0));
  event.impulse = fixed(report.hit.impulse);
  return event;
}

/// What the stages have seen of contacts in this tick. They raise no contact event themselves, and leave the touching
/// pairs alone: `raise_contact_events` does both from this.
class ContactReports {
 public:
  explicit ContactReports(const PairTable<Touch>& touching) : touching_(touching) {}

  void begin_tick() {
    FIXSTEP_ASSERT(reports_.empty() && impulses_.empty());
    if (kept_.size() < touching_.size()) fit(kept_, touching_.size());
  }

  /// The pairs that touched as the tick began. Its active rows keep their numbers until the events are raised.
  [[nodiscard]] const PairTable<Touch>& touching() const { return touching_; }

  /// Says that a row's pair still touches. An active pair that no stage keeps has ended.
  /// Threads may keep different rows at once.
  FIXSTEP_HOT void keep_row(uint32_t row) {
    FIXSTEP_ASSERT(row < kept_.size());
    if (row >= touching_.first_active()) kept_[row].value = true;
  }
  /// The same by its key. Returns whether there is such a row.
  bool keep(const PairKey& shapes) {
    const uint32_t row = touching_.find(shapes);
    if (row != none) keep_row(row);
    return row != none;
  }
  [[nodiscard]] bool is_kept(uint32_t row) const { return kept_[row].value; }

  /// One pair's reports must come in time order.
  FIXSTEP_HOT void add(const ContactReport& report) { append(reports_, report); }

  /// For a pair with a `hit_threshold`: an impulse that it took, whether or not it was touching. They may come in any
  /// order.
  void add_impulse(const ContactReport& report) { append(impulses_, report); }
  [[nodiscard]] bool has_impulses() const { return !impulses_.empty(); }

  /// For the stages that raise events. These three clear what they read, ready for the next tick.
  bool consume_kept(uint32_t row) { return std::exchange(kept_[row].value, false); }
  template <class Visit>
  void consume_reports(Visit visit) {
    for (const ContactReport& report : reports_) visit(report);
    reports_.clear();
  }
  template <class Use>
  void consume_impulses(Use use) {
    use(std::span{impulses_});
    impulses_.clear();
  }

 private:
  /// std::vector<bool> would pack the rows of different threads into one word.
  struct Flag {
    bool value = false;
  };

  const PairTable<Touch>& touching_;
  std::vector<Flag> kept_;  ///< By row.
  std::vector<ContactReport> reports_;
  std::vector<ContactReport> impulses_;
};

}  // namespace fixstep::detail
