#pragma once

#include <vector>

#include "dynamics/ccd/ccd_data.hpp"

namespace fixstep::detail {

/// The solver's contacts, listed by body. It is built only in a tick that needs it, and then grows the solver set by
/// the bodies and pairs that impacts bring together.
class ContactGraph {
 public:
  void begin_tick() { built_ = false; }
  void build(const CcdData& data);

  /// Calls `visit(place in the solver set)` for each contact of one of the set's bodies, in no particular order.
  template <class Visit>
  void for_each_contact(const SolverSet& set, uint32_t slot, Visit visit) const {
    for (uint32_t end = first_[set.bodies[slot]]; end != none; end = next_[end]) visit(end / 2);
  }

  /// Puts an awake body in the solver set. Its solved path starts from rest, and lasts to the end of the tick.
  void add_body(const CcdData& data, uint32_t slot);
  /// Wakes a sleeper with all of its island, and puts them in the set.
  void add_sleeping_island(const CcdData& data, uint32_t slot);
  /// Brings a pair's contact up to `time`, and lists it unless it is listed already.
  /// Those of its bodies that yield must be in the set.
  void add_pair(const CcdData& data, const Proxy& a, const Proxy& b, int64_t time);

 private:
  void link(const SolverSet& set, uint32_t place);

  bool built_ = false;
  /// An end is numbered 2 * place for a contact's body a, and 2 * place + 1 for b.
  std::vector<uint32_t> first_;  ///< By the bodies' numbers.
  std::vector<uint32_t> next_;
};

}  // namespace fixstep::detail
