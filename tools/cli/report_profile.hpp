#pragma once

#include "cli/report.hpp"

namespace fixstep::cli {

/// Sums the profiles of a run's steps, and keeps that of the slowest.
class ProfileReport {
 public:
  /// Call it after each step.
  void add(const World& world);
  /// Writes the keys `profile` and `slowest_tick`; or, for reading, one table of both.
  void write(Writer& out, bool as_json) const;

 private:
  StepProfile sum_;
  StepProfile slowest_;
  uint64_t slowest_tick_ = 0;
};

}  // namespace fixstep::cli
