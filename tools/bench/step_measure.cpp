// The time that a scene's ticks take, and the quality that the time bought.
#include <algorithm>
#include <functional>
#include <numeric>

#include "bench/fixstep_run.hpp"
#include "bench/table.hpp"
#include "bench/trial.hpp"

namespace fixstep::bench {
namespace {

struct Entrant {
  std::string name;
  std::function<std::unique_ptr<Simulation>()> start;
  Trial best;
};

double total(const std::vector<double>& seconds) { return std::accumulate(seconds.begin(), seconds.end(), 0.0); }

// Times are ratios to `reference`. The first tick finds every contact anew, so it is kept apart from the slowest.
Row describe(const Entrant& entrant, double reference, size_t bodies) {
  const Trial& trial = entrant.best;
  const Quality& quality = trial.quality;
  const double seconds = total(trial.tick_seconds);
  std::vector<double> sorted = trial.tick_seconds;
  const double slowest = *std::max_element(sorted.begin() + (sorted.size() > 1 ? 1 : 0), sorted.end());
  std::sort(sorted.begin(), sorted.end());
  return {entrant.name,
          std::to_string(sorted.size()),
          duration(seconds),
          figure(seconds / reference),
          duration(sorted[sorted.size() / 2]),
          duration(trial.tick_seconds[0]),
          duration(slowest),
          trial.hash_seconds.empty() ? "-" : figure(100 * total(trial.hash_seconds) / seconds) + "%",
          trial.heap_bytes ? figure(*trial.heap_bytes / static_cast<double>(bodies)) : "-",
          figure(quality.mean_overlap),
          figure(quality.max_overlap),
          figure(quality.energy_drift),
          std::to_string(quality.escapes),
          figure(quality.top_drift)};
}

void measure_steps(const Workload& workload, const Setup& setup) {
  const Model& model = workload.model;
  std::vector<Entrant> entrants;
  if (setup.with_fixstep) entrants.push_back({"fixstep", [&] { return std::make_unique<FixstepRun>(workload, setup); }});
  for (const Peer& peer : setup.peers) {
    entrants.push_back({peer.name, [&, start = peer.start] { return start(model, setup.threads); }});
  }

  // Engines take turns, so that a slow spell of the machine falls on all of them.
  const Stopwatch watch(setup.clock);
  for (uint32_t repeat = 0; repeat < setup.repeats; ++repeat) {
    for (Entrant& entrant : entrants) {
      const Trial trial = run_trial(entrant.start(), model, watch, {.warm_up = setup.warm_up, .judged = repeat == 0});
      if (trial.tick_seconds.empty()) throw std::runtime_error("no tick is left to time after the warm-up");
      if (repeat == 0) entrant.best = trial;
      entrant.best.keep_best(trial);
    }
  }

  std::vector<Row> rows{{"Engine", "Ticks", "Total", "Ratio", "Median", "First", "Slowest", "Hash", "Bytes/body",
                         "Mean overlap", "Max overlap", "Energy drift", "Escapes", "Top drift"}};
  const double reference = total(entrants[0].best.tick_seconds);
  for (const Entrant& entrant : entrants) rows.push_back(describe(entrant, reference, model.bodies.size()));
  print_table(workload.name + ": " + std::to_string(model.bodies.size()) + " bodies", rows);
}

const NamedMeasure steps("step", measure_steps);

}  // namespace
}  // namespace fixstep::bench
