#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bench/ball_engine.hpp"
#include "bench/engine.hpp"
#include "bench/stopwatch.hpp"
#include "bench/workload.hpp"

namespace fixstep::bench {

/// What the command line chose.
struct Setup {
  bool with_fixstep = true;
  std::vector<Peer> peers;
  std::vector<BallPeer> ball_peers;
  uint32_t threads = 1;
  bool simd = true;
  uint32_t repeats = 3;
  uint64_t warm_up = 0;
  Clock clock = Clock::Wall;
  uint32_t matches = 500;  ///< These two are for the server.
  uint32_t seconds = 20;
};

/// An engine with a scene to run.
struct Entrant {
  std::string name;
  std::function<std::unique_ptr<Simulation>()> start;
};

/// The chosen engines, Fixstep first. They refer to both arguments.
std::vector<Entrant> entrants(const Workload& workload, const Setup& setup);

/// Measures one thing about a scene, and prints a table. A scene that has nothing for it to measure gets none.
using Measure = void (*)(const Workload& workload, const Setup& setup);

std::map<std::string, Measure>& measures();

/// Each measure is a file of its own, which defines one of these to give --measures its name.
struct NamedMeasure {
  NamedMeasure(const char* name, Measure measure) { measures()[name] = measure; }
};

}  // namespace fixstep::bench
