#include <algorithm>
#include <limits>

#include "bench/fixstep_run.hpp"
#include "bench/table.hpp"
#include "fixstep/random.hpp"
#include "fixstep/shots.hpp"

namespace fixstep::bench {
namespace {

constexpr size_t candidate_count = 500;

/// The scene's first flick, turned by up to a fifth of a radian and at 50 to 100% of its strength.
std::vector<Shot> variations(const World& world, const Order& flick) {
  const BodyId body = world.bodies().at(flick.body);
  Random random(1);
  std::vector<Shot> shots(candidate_count);
  for (Shot& shot : shots) {
    const Rotation turn = Rotation::from_angle(random.next_fixed(-1, 1) / 5);
    shot = {body, turn.rotate(to_vec2(flick.velocity)) * random.next_fixed(Fixed::ratio(1, 2), 1)};
  }
  return shots;
}

void measure_shots(const Workload& workload, const Setup& setup) {
  const Model& model = workload.model;
  if (!setup.with_fixstep || !model.until_settled || model.orders.empty()) return;
  FixstepRun run(workload, setup);
  const std::vector<Shot> shots = variations(run.world(), model.orders.front());
  // Scored by their length, which gives the mean below.
  const ShotScorer ticks_taken = [](const ShotOutcome& outcome) { return Fixed{outcome.result.ticks}; };
  const Stopwatch watch(setup.clock);

  std::vector<Row> rows{{"Threads", "Shots a second", "Ticks a shot"}};
  std::vector<uint32_t> thread_counts{1};
  if (setup.threads > 1) thread_counts.push_back(setup.threads);
  for (const uint32_t threads : thread_counts) {
    ShotScores found;
    const auto search = [&] { found = search_shots(run.world(), shots, ticks_taken, {.threads = threads}); };
    double best = std::numeric_limits<double>::max();
    for (uint32_t repeat = 0; repeat < setup.repeats; ++repeat) best = std::min(best, watch.seconds(search));
    double ticks = 0;
    for (const Fixed score : found.scores) ticks += score.to_double();
    rows.push_back({std::to_string(threads), figure(candidate_count / best), figure(ticks / candidate_count)});
  }
  print_table(workload.name + ": " + std::to_string(candidate_count) + " shots, each played to rest", rows);
}

const NamedMeasure shot_search("shots", measure_shots);

}  // namespace
}  // namespace fixstep::bench
