#include "dynamics/step/profiler.hpp"

#include <utility>

namespace fixstep::detail {

void Profiler::lap(uint64_t StepProfile::*stage) {
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds spent = now - std::exchange(last_, now);
  profile_.*stage += static_cast<uint64_t>(spent.count());
  profile_.total_ns += static_cast<uint64_t>(spent.count());
}

}  // namespace fixstep::detail
