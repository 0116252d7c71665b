// The time that a scene's ticks take, and the quality that the time bought.
#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "bench/measure.hpp"
#include "bench/table.hpp"
#include "bench/trial.hpp"

namespace fixstep::bench {
namespace {

double total(const std::vector<double>& seconds) { return std::accumulate(seconds.begin(), seconds.end(), 0.0); }

// Times are ratios to `reference`. The first tick finds every contact anew, so it is kept apart from the slowest.
Row describe(const std::string& engine, const Trial& trial, double reference, size_t bodies) {
  const Quality& quality = trial.quality;
  const double seconds = total(trial.tick_seconds);
  std::vector<double> sorted = trial.tick_seconds;
  const double slowest = *std::max_element(sorted.begin() + (sorted.size() > 1 ? 1 : 0), sorted.end());
  std::sort(sorted.begin(), sorted.end());
  return {engine,
          std::to_string(sorted.size()),
          duration(seconds),
          figure(seconds / reference),
          duration(sorted[sorted.size() / 2]),
          duration(trial.tick_seconds[0]),
          duration(slowest),
          trial.hash_seconds.empty() ? "-" : figure(100 * total(trial.hash_seconds) / seconds) + "%",
          trial.heap_bytes ? figure(*trial.heap_bytes / static_cast<double>(bodies)) : "-",
          figure(quality.overlap.mean()),
          figure(quality.overlap.max()),
          figure(quality.energy_drift),
          quality.escapes ? std::to_string(*quality.escapes) : "-",
          figure(quality.top_drift)};
}

Row describe_joints(const Quality& quality) {
  return {figure(quality.joint_gap.mean()), figure(quality.joint_gap.max()),
          quality.past_limit.empty() ? "-" : figure(quality.past_limit.max()),
          quality.motor_error.empty() ? "-" : figure(quality.motor_error.mean())};
}

void extend(Row& row, const Row& more) { row.insert(row.end(), more.begin(), more.end()); }

void measure_steps(const Workload& workload, const Setup& setup) {
  const Model& model = workload.model;
  const std::vector<Entrant> engines = entrants(workload, setup);
  std::vector<Trial> best;

  // Engines take turns, so that a slow spell of the machine falls on all of them.
  const Stopwatch watch(setup.clock);
  for (uint32_t repeat = 0; repeat < setup.repeats; ++repeat) {
    for (size_t i = 0; i < engines.size(); ++i) {
      const Trial trial =
          run_trial(engines[i].start(), model, watch, {.warm_up = setup.warm_up, .judged = repeat == 0});
      if (trial.tick_seconds.empty()) throw std::runtime_error("no tick is left to time after the warm-up");
      if (repeat == 0) best.push_back(trial);
      best[i].keep_best(trial);
    }
  }

  std::vector<Row> rows{{"Engine", "Ticks", "Total", "Ratio", "Median", "First", "Slowest", "Hash", "Bytes/body",
                         "Mean overlap", "Max overlap", "Energy drift", "Escapes", "Top drift"}};
  const bool has_joints = !model.hinges.empty();
  if (has_joints) extend(rows[0], {"Mean joint gap", "Max joint gap", "Past limit", "Motor error"});
  const double reference = total(best[0].tick_seconds);
  for (size_t i = 0; i < engines.size(); ++i) {
    rows.push_back(describe(engines[i].name, best[i], reference, model.bodies.size()));
    if (has_joints) extend(rows.back(), describe_joints(best[i].quality));
  }
  print_table(workload.name + ": " + std::to_string(model.bodies.size()) + " bodies", rows);
}

const NamedMeasure steps("step", measure_steps);

}  // namespace
}  // namespace fixstep::bench
