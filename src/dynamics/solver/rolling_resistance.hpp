#pragma once

#include <span>
#include <vector>

#include "dynamics/solver/kernels.hpp"
#include "dynamics/solver/solver_data.hpp"

namespace fixstep::detail {

/// Resists the turning of two bodies against each other, with a torque of up to the coefficient times the radius of the
/// round shape times the normal force.
///
/// It is a row with no direction, and with that radius as its lever on both bodies. Few contacts have one, so it is
/// solved outside the SIMD kernels, on the same 32-bit speeds.
class RollingResistance {
 public:
  void clear() { rows_.clear(); }
  /// Does nothing for a pair without rolling resistance. `lane` is where the contact is packed, counted over all
  /// batches.
  void add(const ConvexChild& a, const ConvexChild& b, uint32_t contact_row, const Contact& contact, uint32_t lane);

  /// Call it once, after the last `add`.
  void warm_start(std::span<const Batch> batches, LaneBody* bodies);
  /// After each relax pass, which gives the normal impulses.
  void solve(std::span<const Batch> batches, LaneBody* bodies);
  void store(std::span<const Batch> batches, PairTable<Contact>& contacts) const;

 private:
  /// All but the impulse are pure numbers in Q32.32.
  struct Row {
    uint32_t lane;
    uint32_t contact;
    int64_t coefficient;
    std::array<int64_t, 2> arms;    ///< The radius over each body's spin radius.
    std::array<int64_t, 2> shares;  ///< Of the pair's change of speed.
    int64_t mass;
    int64_t impulse;  ///< Until the warm start, the contact's `rolling`.
  };

  static int64_t limit_of(const Row& row, const Batch& batch);
  static void apply(const Row& row, int64_t impulse, const Batch& batch, LaneBody* bodies);

  std::vector<Row> rows_;
};

}  // namespace fixstep::detail
