#pragma once

#include <optional>

#include "geometry/sweep.hpp"

namespace fixstep::detail {

/// A span of time, with both ends included.
struct Interval {
  int64_t first = 0;
  int64_t last = 0;
};

/// Finds when two moving hulls overlap, by the same rule as the queries: touching is not overlap.
class OverlapSearch {
 public:
  OverlapSearch(const Sweep& a, const Sweep& b)
      : a_(a), b_(b), relative_(b.displacement - a.displacement), swing_(a.swing() + b.swing()) {}

  /// Convex shapes that do not rotate overlap once at most. Others are searched in pieces of little rotation.
  [[nodiscard]] int64_t longest_piece() const;
  /// The first and the last time of overlap within one piece.
  [[nodiscard]] std::optional<Interval> within(Interval piece) const;

 private:
  struct Gap {
    int64_t distance = 0;
    Unit normal;  ///< From a to b.
  };

  [[nodiscard]] Gap gap_at(int64_t time) const;
  /// The first time of overlap on the way from `from` to `to`, forward or back; or `never`.
  [[nodiscard]] int64_t approach(int64_t from, int64_t to) const;
  [[nodiscard]] int64_t bisect(int64_t outside, int64_t inside) const;

  Sweep a_;
  Sweep b_;
  Vec relative_;
  int64_t swing_;
};

}  // namespace fixstep::detail
