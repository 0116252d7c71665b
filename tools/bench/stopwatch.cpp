#include "bench/stopwatch.hpp"

#include <chrono>
#include <ctime>
#include <stdexcept>

namespace fixstep::bench {

Stopwatch::Stopwatch(Clock clock) : clock_(clock) {
  double least = 1;
  for (int i = 0; i < 1000; ++i) least = std::min(least, seconds([] {}));
  overhead_ = least;
}

double Stopwatch::now() const {
  if (clock_ == Clock::Wall) {
    static const auto epoch = std::chrono::steady_clock::now();  // Keeps the double's digits for nanoseconds.
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - epoch).count();
  }
#ifdef CLOCK_THREAD_CPUTIME_ID
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
#else
  throw std::runtime_error("this system has no clock of a thread's CPU time");
#endif
}

}  // namespace fixstep::bench
