#pragma once

#include <span>
#include <vector>

#include "dynamics/step/tick.hpp"

namespace fixstep::detail {

/// All that the passes on one thread need of a contact, so that they read little memory.
struct Link {
  uint32_t a;  ///< The bodies by their numbers in the solver; `none` for one that does not yield.
  uint32_t b;
  uint32_t lane;  ///< Counted over all batches.
  uint8_t color;
  uint8_t speed_bits;  ///< Of the speed that its island must have room for.
  bool second_point : 1;
  bool friction : 1;
  bool loaded : 1;  ///< As the tick ends.
  bool begins : 1;  ///< It has just taken up a load.
};

/// Gives each active contact a color that no other contact of its bodies has. Contacts keep their colors, and new ones
/// choose in the order of their bodies' ages, so the result owes nothing to the grid or to far bodies.
class Coloring {
 public:
  /// `links` runs beside the active rows.
  void run(const Bodies& bodies, PairTable<Contact>& contacts, std::span<Link> links, uint32_t body_count);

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
