#pragma once

#include <chrono>

#include "fixstep/profile.hpp"

namespace fixstep::detail {

/// Times the stages of a step. A world that is not profiled has none, and reads no clock.
class Profiler {
 public:
  void start() {
    profile_ = {};
    last_ = std::chrono::steady_clock::now();
  }
  /// Adds the time since the last call, or the start, to a stage.
  void lap(uint64_t StepProfile::*stage);

  StepProfile& profile() { return profile_; }
  [[nodiscard]] const StepProfile& profile() const { return profile_; }

 private:
  StepProfile profile_;
  std::chrono::steady_clock::time_point last_;
};

inline void lap(Profiler* profiler, uint64_t StepProfile::*stage) {
  if (profiler != nullptr) [[unlikely]] {
    profiler->lap(stage);
  }
}

}  // namespace fixstep::detail
