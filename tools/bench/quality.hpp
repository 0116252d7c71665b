#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "bench/model.hpp"

namespace fixstep::bench {

/// The mean and the greatest of some errors, or 0 for none.
class Tally {
 public:
  void add(double error);
  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] double mean() const { return empty() ? 0 : sum_ / static_cast<double>(count_); }
  [[nodiscard]] double max() const { return max_; }

 private:
  uint64_t count_ = 0;
  double sum_ = 0;
  double max_ = 0;
};

struct Quality {
  Tally overlap;      ///< For each pair of bodies that overlap and should not, the depth of its deepest two shapes.
  Tally joint_gap;    ///< The distance between each hinge's anchors.
  Tally past_limit;   ///< For each hinge with limits, the radians by which it is outside them.
  Tally motor_error;  ///< For each motor that drives, how far off its speed it is, as a share of that speed.
  /// The change in kinetic and potential energy as a share of the start's, in a scene where nothing adds energy.
  std::optional<double> energy_drift;
  /// Dynamic bodies that end with their center outside the box round the scene, if it has a wall or a floor.
  std::optional<uint32_t> escapes;
  /// How far the highest body moved, if there is gravity and it started on a support.
  std::optional<double> top_drift;
};

/// Judges a run of any engine from its bodies' motions alone, which come in the model's order.
class Judge {
 public:
  explicit Judge(const Model& model);

  /// Adds one moment of the run to the tallies.
  void sample(std::span<const Motion> motions);
  [[nodiscard]] Quality verdict(std::span<const Motion> end) const;

 private:
  using BodyPair = std::pair<uint32_t, uint32_t>;  ///< The lower number first.

  void sample_overlaps(std::span<const Motion> motions);
  void sample_hinges(std::span<const Motion> motions);
  [[nodiscard]] bool may_collide(BodyPair pair) const;
  [[nodiscard]] bool starts_on_support(uint32_t body) const;
  [[nodiscard]] std::optional<double> top_drift(std::span<const Motion> end) const;

  const Model& model_;
  std::set<BodyPair> hinged_without_collision_;
  Quality sampled_;
};

}  // namespace fixstep::bench
