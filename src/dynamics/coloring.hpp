#pragma once

#include <span>
#include <vector>

#include "dynamics/tick.hpp"

namespace fixstep::detail {

/// A contact's bodies by their numbers in the solver; `none` for one that does not yield.
struct Link {
  uint32_t a;
  uint32_t b;
};

/// Gives each active contact a color that no other contact of its bodies has. Contacts keep their colors, and new ones
/// choose in the order of their bodies' ages, so the result owes nothing to the grid or to far bodies.
class Coloring {
 public:
  /// `links` runs beside the active rows.
  void run(const Bodies& bodies, PairTable<Contact>& contacts, std::span<const Link> links, uint32_t body_count);

  /// The contacts that fit no color, as places in `links`, in a fixed order.
  [[nodiscard]] std::span<const uint32_t> leftovers() const { return leftovers_; }

 private:
  struct Newcomer {
    uint64_t serial_a;
    uint64_t serial_b;
    uint64_t items;
    uint32_t place;
  };

  std::vector<uint32_t> used_;
  std::vector<Newcomer> newcomers_;
  std::vector<uint32_t> leftovers_;
};

}  // namespace fixstep::detail
