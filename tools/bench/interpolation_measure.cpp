#include <algorithm>
#include <chrono>
#include <limits>

#include "bench/fixstep_run.hpp"
#include "bench/table.hpp"
#include "bench/trial.hpp"
#include "fixstep/interpolation.hpp"

namespace fixstep::bench {
namespace {

/// An observer that notes the time at which it is called. Two of them time the observer that is attached between.
class Mark final : public Observer {
 public:
  void on_step(const World& /*world*/) override { time = std::chrono::steady_clock::now(); }
  std::chrono::steady_clock::time_point time;
};

/// Of one tick, in seconds.
struct FrameCosts {
  double tick = 0;
  double capture = 0;
  double sample_2d = 0;
  double sample_3d = 0;
};

// The poses are sampled straight after a tick, so the caches are as cold as in a game.
std::vector<FrameCosts> play(const Workload& workload, const Setup& setup) {
  // The capture happens inside the step, where only the wall clock is available, so everything here uses that clock.
  const Stopwatch watch(Clock::Wall);
  Mark before;
  Mark after;
  FixstepRun run(workload, setup);
  run.world().attach(before);
  const Interpolator interpolator(run.world());
  run.world().attach(after);

  std::vector<Pose2D> flat(interpolator.frame().size());
  std::vector<Pose3D> upright(flat.size());
  std::vector<FrameCosts> ticks;
  for (uint64_t tick = 0; tick < workload.model.ticks; ++tick) {
    FrameCosts costs;
    costs.tick = watch.seconds([&] { play_tick(run, workload.model.orders_at(tick)); });
    costs.capture = std::chrono::duration<double>(after.time - before.time).count();
    costs.tick = std::max(costs.tick - costs.capture, 0.0);
    costs.sample_2d = watch.seconds([&] { interpolator.frame().sample(Fixed::ratio(1, 3), flat); });
    costs.sample_3d = watch.seconds([&] { interpolator.frame().sample(Fixed::ratio(2, 3), upright); });
    if (tick >= setup.warm_up) ticks.push_back(costs);
    if (workload.model.until_settled && run.world().settled()) break;
  }
  run.world().detach(before);
  run.world().detach(after);
  return ticks;
}

void measure_interpolation(const Workload& workload, const Setup& setup) {
  if (!setup.with_fixstep) return;
  std::vector<std::vector<FrameCosts>> runs;
  for (uint32_t repeat = 0; repeat < setup.repeats; ++repeat) runs.push_back(play(workload, setup));
  const size_t ticks = runs[0].size();
  if (ticks == 0) throw std::runtime_error("no tick is left to time after the warm-up");

  const auto mean_of_best = [&](double FrameCosts::*part) {
    double sum = 0;
    for (size_t tick = 0; tick < ticks; ++tick) {
      double best = std::numeric_limits<double>::max();
      for (const std::vector<FrameCosts>& run : runs) best = std::min(best, run[tick].*part);
      sum += best;
    }
    return sum / static_cast<double>(ticks);
  };
  const auto row = [&](const char* work, double FrameCosts::*part) {
    const double seconds = mean_of_best(part);
    return Row{work, duration(seconds), figure(100 * seconds / mean_of_best(&FrameCosts::tick)) + "%"};
  };
  print_table(workload.name + ": interpolating " + std::to_string(workload.model.bodies.size()) + " bodies",
              {{"Work", "Mean", "Of a tick"},
               row("tick", &FrameCosts::tick),
               row("capture, once a tick", &FrameCosts::capture),
               row("2D poses, once a frame", &FrameCosts::sample_2d),
               row("3D poses, once a frame", &FrameCosts::sample_3d)});
}

const NamedMeasure interpolation("interpolation", measure_interpolation);

}  // namespace
}  // namespace fixstep::bench
