#pragma once

#include <span>
#include <vector>

#include "base/tasks/workers.hpp"
#include "state/bodies/bodies.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {

/// When something happened. Impacts that follow from each other in one instant come in waves.
struct Moment {
  int64_t time = 0;
  uint32_t wave = 0;
};

/// What a ContactBegin event says of the contact.
struct Blow {
  Vec point;
  Unit normal;
  int64_t closing_speed = 0;
  int64_t impulse = 0;
};

/// Collects a tick's events in any order, and sorts them into one that does not depend on the grid.
class EventLog {
 public:
  void clear();
  /// `shapes` names slots and shapes; its `b` is `none` for an event of one body. The result lasts until the next call.
  Event& add(EventType type, Moment moment, const PairKey& shapes);
  void add_begin(Moment moment, const PairKey& shapes, const Blow& blow);
  /// Names the bodies, in one loop so that its waits for memory overlap. Then sorts by time, wave, the ages of the
  /// bodies, and shapes. One pair's events stay in the order they were added.
  void finish(const Bodies& bodies, const Workers& workers) {
    if (!events_.empty()) name_and_sort(bodies, workers);
  }

  [[nodiscard]] std::span<const Event> events() const { return events_; }

 private:
  struct Rank {
    uint64_t moment;
    uint64_t a;  ///< Slots, until they are named; then serials.
    uint64_t b;
    uint32_t shapes;
    uint32_t event;
  };

  void name_and_sort(const Bodies& bodies, const Workers& workers);
  void sort();

  Event blank_;  ///< GCC clears a new event with an instruction that is slow to start; a copy is quicker.
  std::vector<Event> events_;
  std::vector<Rank> ranks_;
};

/// Raises `type` for each active row that `ends`, and drops it.
template <class Ends>
void end_touches(PairTable<Touch>& table, EventType type, Moment moment, EventLog& log, Ends ends) {
  for (uint32_t row = table.size(); row-- > table.first_active();) {
    if (!ends(table[row])) continue;
    log.add(type, moment, table[row].key);
    table.erase(row);
  }
}

/// For `end_touches`: true for a row that no stage has seen in this tick.
inline bool unseen(Touch& touch) { return !std::exchange(touch.seen, false); }

/// Keeps a touch alive for this tick. Returns false if there is none.
inline bool keep_touch(PairTable<Touch>& table, const PairKey& key) {
  const uint32_t row = table.find(key);
  if (row != none && row >= table.first_active()) table[row].seen = true;
  return row != none;
}

}  // namespace fixstep::detail
