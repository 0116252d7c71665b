#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "bench/model.hpp"

namespace fixstep::bench {

/// How far two placed outlines reach into each other: negative for a gap.
double overlap_depth(const Outline& a, const Outline& b);

struct Quality {
  double mean_overlap = 0;  ///< Over the pairs that overlap.
  double max_overlap = 0;
  /// The change in kinetic and potential energy as a share of the start's, in a scene without commands.
  std::optional<double> energy_drift;
  /// Bodies that end with their center outside the box that held the scene at its start.
  uint32_t escapes = 0;
  /// How far the highest body moved, if there is gravity and it started on a support.
  std::optional<double> top_drift;
};

/// Judges a run of any engine from its bodies' motions alone, which come in the model's order.
class Judge {
 public:
  explicit Judge(const Model& model) : model_(model) {}

  void sample_overlaps(std::span<const Motion> motions);
  [[nodiscard]] Quality verdict(std::span<const Motion> end) const;

 private:
  const Model& model_;
  uint64_t overlaps_ = 0;
  double summed_depth_ = 0;
  double max_depth_ = 0;
};

}  // namespace fixstep::bench
