#pragma once

#include "bench/engine.hpp"
#include "bench/quality.hpp"
#include "bench/stopwatch.hpp"

namespace fixstep::bench {

/// One run of a scene on an engine.
struct Trial {
  std::vector<double> tick_seconds;  ///< Commands and stepping.
  std::vector<double> hash_seconds;  ///< Empty for an engine without a hash.
  std::optional<double> heap_bytes;  ///< What the engine held at the end, where the C library tells.
  Quality quality;

  /// Keeps each tick's shorter time. Engines repeat themselves, so a tick does the same work in every run.
  void keep_best(const Trial& other);
};

struct TrialPlan {
  uint64_t warm_up = 0;  ///< Ticks that are played but not timed.
  bool judged = true;    ///< Whether to measure quality. That disturbs the caches, so repeats do not.
};

/// Gives the tick's orders, then steps.
void play_tick(Simulation& simulation, std::span<const Order> orders);

Trial run_trial(std::unique_ptr<Simulation> simulation, const Model& model, const Stopwatch& watch, TrialPlan plan);

}  // namespace fixstep::bench
