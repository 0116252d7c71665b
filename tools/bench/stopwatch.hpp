#pragma once

#include <algorithm>

namespace fixstep::bench {

enum class Clock {
  Wall,
  ThreadCpu,  ///< Leaves out the time that other programs take, and the work of other threads.
};

/// Times calls, minus the cost of reading the clock, which can be as much as a small world's tick.
class Stopwatch {
 public:
  explicit Stopwatch(Clock clock);

  template <class Work>
  double seconds(const Work& work) const {
    const double start = now();
    work();
    return std::max(0.0, now() - start - overhead_);
  }

 private:
  [[nodiscard]] double now() const;

  Clock clock_;
  double overhead_ = 0;
};

}  // namespace fixstep::bench
