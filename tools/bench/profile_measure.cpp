// Where Fixstep's time goes in a scene, stage by stage, and how much work each tick has.
#include <algorithm>
#include <stdexcept>

#include "bench/fixstep_run.hpp"
#include "bench/table.hpp"
#include "bench/trial.hpp"
#include "state/fields/results.hpp"

namespace fixstep::bench {
namespace {

void measure_profile(const Workload& workload, const Setup& setup) {
  if (!setup.with_fixstep) return;
  std::vector<StepProfile> steps;
  auto run = std::make_unique<FixstepRun>(workload, setup);
  run->profile_into(steps);
  run_trial(std::move(run), workload.model, Stopwatch(setup.clock), {.judged = false});
  if (steps.size() <= setup.warm_up) throw std::runtime_error("no tick is left to time after the warm-up");
  const std::span<const StepProfile> timed = std::span{steps}.subspan(setup.warm_up);

  const auto mean_of = [&](uint64_t StepProfile::*member) {
    double sum = 0;
    for (const StepProfile& step : timed) sum += static_cast<double>(step.*member);
    return sum / static_cast<double>(timed.size());
  };
  std::vector<Row> rows{{"Stage or counter", "Mean a tick", "Share", "Most"}};
  detail::for_each_field<StepProfile>([&](const auto& field) {
    uint64_t most = 0;
    for (const StepProfile& step : timed) most = std::max(most, step.*field.member);
    const double mean = mean_of(field.member);
    if (field.name.ends_with("_ns")) {
      rows.push_back({std::string{field.name.substr(0, field.name.size() - 3)}, duration(mean * 1e-9),
                      figure(100 * mean / mean_of(&StepProfile::total_ns)) + "%",
                      duration(static_cast<double>(most) * 1e-9)});
    } else {
      rows.push_back({std::string{field.name}, figure(mean), "-", std::to_string(most)});
    }
  });
  print_table(workload.name + ": Fixstep's stages over " + std::to_string(timed.size()) + " ticks", rows);
}

const NamedMeasure profile("profile", measure_profile);

}  // namespace
}  // namespace fixstep::bench
