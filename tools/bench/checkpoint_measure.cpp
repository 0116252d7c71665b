// What saving, restoring and rolling back cost, and how large snapshots and replays are.
#include <limits>
#include <sstream>

#include "bench/checkpoint_peer.hpp"
#include "bench/fixstep_run.hpp"
#include "bench/table.hpp"
#include "bench/trial.hpp"
#include "fixstep/checkpoint.hpp"
#include "fixstep/replay.hpp"

namespace fixstep::bench {
namespace {

constexpr uint64_t rolled_back = 8;
constexpr uint32_t tries_per_repeat = 20;

class FixstepRewind final : public Rewindable {
 public:
  explicit FixstepRewind(World& world) : world_(world) {}
  void save() override { checkpoint_.save(world_); }
  void restore() override { checkpoint_.restore(world_); }
  [[nodiscard]] size_t snapshot_bytes() const override { return save_snapshot(world_).size(); }

 private:
  World& world_;
  Checkpoint checkpoint_;
};

void play(Simulation& simulation, const Model& model, uint64_t from, uint64_t to) {
  for (uint64_t tick = from; tick < to; ++tick) play_tick(simulation, model.orders_at(tick));
}

/// The shortest of each, in seconds.
struct Costs {
  double plain = std::numeric_limits<double>::max();
  double save = plain;
  double restore = plain;
  double rollback = plain;
};

// The plain ticks come from runs that never restore, so they do not pay for caches that a restore invalidates. Each
// save and
// restore follows other work on the world, as in a game.
Row describe(const Entrant& engine, const Model& model, const Setup& setup, uint64_t tick) {
  const Stopwatch watch(setup.clock);
  const auto keep_best = [&](double& best, const auto& work) { best = std::min(best, watch.seconds(work)); };
  Costs costs;
  size_t bytes = 0;
  for (uint32_t repeat = 0; repeat < setup.repeats; ++repeat) {
    const std::unique_ptr<Simulation> simulation = engine.start();
    std::optional<FixstepRewind> own;
    if (auto* run = dynamic_cast<FixstepRun*>(simulation.get())) own.emplace(run->world());
    Rewindable* rewind = own ? &*own : dynamic_cast<Rewindable*>(simulation.get());
    if (rewind == nullptr) return {};

    const auto play_on = [&] { play(*simulation, model, tick, tick + rolled_back); };
    play(*simulation, model, 0, tick);
    bytes = rewind->snapshot_bytes();
    rewind->save();
    keep_best(costs.plain, play_on);
    keep_best(costs.rollback, [&] {
      rewind->restore();
      play_on();
    });
    for (uint32_t attempt = 0; attempt < tries_per_repeat; ++attempt) {
      keep_best(costs.restore, [&] { rewind->restore(); });
      keep_best(costs.save, [&] { rewind->save(); });
      play(*simulation, model, tick, tick + 1);
    }
  }
  return {engine.name,           duration(costs.save),     duration(costs.restore),
          std::to_string(bytes), duration(costs.rollback), figure(costs.rollback / costs.plain * rolled_back)};
}

void measure_checkpoints(const Workload& workload, const Setup& setup) {
  const uint64_t tick = std::min<uint64_t>(150, workload.model.ticks / 2);
  std::vector<Row> rows{{"Engine", "Save", "Restore", "Snapshot bytes", "Restore + 8 ticks", "In plain ticks"}};
  for (const Entrant& engine : entrants(workload, setup)) {
    if (Row row = describe(engine, workload.model, setup, tick); !row.empty()) rows.push_back(std::move(row));
  }
  if (rows.size() > 1) print_table(workload.name + ": saved at tick " + std::to_string(tick), rows);
}

void measure_replay(const Workload& workload, const Setup& setup) {
  const Model& model = workload.model;
  if (!setup.with_fixstep || model.ticks == 0) return;
  FixstepRun run(workload, setup);
  std::ostringstream out;
  Recorder recorder(run.world(), out);
  const size_t header = out.str().size();
  play(run, model, 0, model.ticks);
  const auto per_tick = [&](size_t count) {
    return figure(static_cast<double>(count) / static_cast<double>(model.ticks));
  };
  print_table(workload.name + ": replay",
              {{"Header bytes", "Commands a tick", "Bytes a tick"},
               {std::to_string(header), per_tick(model.orders.size()), per_tick(out.str().size() - header)}});
}

const NamedMeasure checkpoints("checkpoint", measure_checkpoints);
const NamedMeasure replay_measure("replay", measure_replay);

}  // namespace
}  // namespace fixstep::bench
