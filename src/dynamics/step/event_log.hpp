#pragma once

#include <span>
#include <vector>

#include "base/tasks/workers.hpp"
#include "geometry/sweep.hpp"
#include "state/bodies/bodies.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {

/// When something happened. Impacts that cause each other in one instant are numbered by wave.
struct Moment {
  int64_t time = 0;
  uint32_t wave = 0;
};

/// Collects a tick's events in any order, and sorts them into one that does not depend on the grid.
class EventLog {
 public:
  void clear() {
    events_.clear();
    sort_keys_.clear();
  }
  /// `shapes` names slots and shapes; its `b` is `none` for an event of one body. The result lasts until the next call.
  Event& add(EventType type, Moment moment, const PairKey& shapes);
  /// Fills in the bodies' handles and keys, and sorts by time, wave, the ages of the bodies, and shapes.
  /// Events that tie in all of these stay in the order they were added.
  void finish(const Bodies& bodies, const Workers& workers) {
    if (!events_.empty()) resolve_and_sort(bodies, workers);
  }

  [[nodiscard]] std::span<const Event> events() const { return events_; }

 private:
  struct SortKey {
    uint64_t moment;
    uint64_t a;  ///< Slots until `finish`, and then serials.
    uint64_t b;
    uint32_t shapes;
    uint32_t event;
  };

  void resolve_and_sort(const Bodies& bodies, const Workers& workers);
  void sort();

  Event blank_;  ///< New events are copied from it: GCC would clear them with `rep stos`, which is slow to start.
  std::vector<Event> events_;
  std::vector<SortKey> sort_keys_;
};

/// Removes each active row for which `ends(row)` is true, and raises `type` for it.
template <class Ends>
void end_pairs(PairTable<Touch>& table, EventType type, Moment moment, EventLog& events, Ends ends) {
  // Backward, so that the row which fills a gap has been visited.
  for (uint32_t row = table.size(); row-- > table.first_active();) {
    if (!ends(row)) continue;
    events.add(type, moment, table[row].key);
    table.erase(row);
  }
}

/// The same for the rows of disabled bodies, as the last events of the tick.
inline void end_pairs_of_disabled(const Bodies& bodies, PairTable<Touch>& table, EventType type, EventLog& events) {
  end_pairs(table, type, {whole_tick, UINT32_MAX}, events, [&](uint32_t row) {
    return !bodies.has(table[row].key.a, body_flag::enabled) || !bodies.has(table[row].key.b, body_flag::enabled);
  });
}

}  // namespace fixstep::detail
