#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/engine.hpp"
#include "bench/stopwatch.hpp"
#include "bench/workload.hpp"

namespace fixstep::bench {

/// What the command line chose.
struct Setup {
  bool with_fixstep = true;
  std::vector<Peer> peers;
  uint32_t threads = 1;
  bool simd = true;
  uint32_t repeats = 3;
  uint64_t warm_up = 0;
  Clock clock = Clock::Wall;
};

/// Measures one thing about a scene, and prints a table. A scene that has nothing for it to measure gets none.
using Measure = void (*)(const Workload& workload, const Setup& setup);

inline std::map<std::string, Measure>& measures() {
  static std::map<std::string, Measure> by_name;
  return by_name;
}

/// Each measure is a file of its own, which defines one of these to give --measures its name.
struct NamedMeasure {
  NamedMeasure(const char* name, Measure measure) { measures()[name] = measure; }
};

}  // namespace fixstep::bench
