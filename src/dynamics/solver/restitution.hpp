#pragma once

#include <span>
#include <vector>

#include "dynamics/solver/kernels.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {

/// Newton's law for the contacts that bounce within a pile. After the substeps, each that took a load is made to part
/// at its restitution times the speed at which it was closing before them.
///
/// Few contacts bounce, so this is solved outside the SIMD kernels, on the same 32-bit speeds.
class Restitution {
 public:
  struct Bounce {
    uint32_t place;  ///< In the solver set.
    uint32_t lane;   ///< Where the contact is packed, counted over all batches.
    uint32_t points;
    std::array<int64_t, 2> leaving{};  ///< By point.
    std::array<int64_t, 2> impulse{};
  };

  void clear() { bounces_.clear(); }
  /// Before the substeps.
  void add(uint32_t place, uint32_t lane, uint32_t points, int64_t restitution, std::span<const Batch> batches,
           const LaneBody* bodies);
  /// After them.
  void solve(std::span<const Batch> batches, LaneBody* bodies);
  /// After `solve`: the contacts that met.
  [[nodiscard]] std::span<const Bounce> bounces() const { return bounces_; }

 private:
  std::vector<Bounce> bounces_;
};

}  // namespace fixstep::detail
