#pragma once

#include <span>
#include <vector>

#include "dynamics/step/solver_set.hpp"
#include "state/bodies/bodies.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {

/// A contact as an edge of the solver's graph. It is small, because the passes that cannot use threads read only this.
struct Edge {
  uint32_t a;  ///< The bodies by their numbers in the solver; `none` for one that does not yield.
  uint32_t b;
  uint32_t lane;          ///< Counted over all batches.
  uint32_t non_yielding;  ///< The SIMD body that stands for a static or kinematic one, if the pair has one.
  uint8_t color;
  uint8_t speed_bits;  ///< Of the speed that its island must have room for.
  uint8_t shift;       ///< The scale that its island then takes.
  int8_t strain;       ///< As the run ends; see strain.hpp.
  bool second_point : 1;
  bool friction : 1;
  bool deep : 1;    ///< It starts so deep in overlap that pushing it apart may wind its island up.
  bool driven : 1;  ///< A moving body or a belt may do work through it.
  bool loaded : 1;  ///< As the run ends.
  bool begins : 1;  ///< It has just taken up a load.
};

/// The number of one of its bodies that yields.
inline uint32_t any_body(const Edge& edge) { return std::min(edge.a, edge.b); }

/// Graph coloring: gives each active contact a color that no other contact of its bodies has, so that one color can be
/// solved in parallel. Contacts keep their colors, and new ones choose in the order of their bodies' ages. So the
/// result does not depend on the grid or on far bodies.
class Coloring {
 public:
  /// `edges` runs beside the contacts of the set.
  void run(const Bodies& bodies, PairTable<Contact>& contacts, const SolverSet& set, std::span<Edge> edges);

  /// The contacts that fit no color, as places in `edges`, in a fixed order.
  [[nodiscard]] std::span<const uint32_t> overflow() const { return overflow_; }

 private:
  struct NewContact {
    uint64_t serial_a;
    uint64_t serial_b;
    uint64_t items;
    uint32_t place;
  };

  std::vector<uint32_t> used_;
  std::vector<NewContact> new_contacts_;
  std::vector<uint32_t> overflow_;
};

}  // namespace fixstep::detail
