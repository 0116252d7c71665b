#include <fstream>
#include <iterator>
#include <set>
#include <stdexcept>

#include "base/tasks/thread_pool.hpp"
#include "fixstep/checkpoint.hpp"
#include "fixstep/replay.hpp"
#include "runner.hpp"

namespace fixstep::platform {
namespace {

namespace fs = std::filesystem;

/// The engine's own thread pool, with a count of the places in the step that hand it work.
class WatchedPool final : public TaskSystem {
 public:
  explicit WatchedPool(uint32_t threads) : pool_(threads) {}

  [[nodiscard]] uint32_t concurrency() const override { return pool_.concurrency(); }
  void run(uint32_t count, Task task, void* context) override {
    if (count > 1) places_.insert(task);
    pool_.run(count, task, context);
  }
  [[nodiscard]] size_t places() const { return places_.size(); }

 private:
  detail::ThreadPool pool_;
  std::set<Task> places_;
};

struct Recording {
  std::vector<ReplayTick> ticks;  ///< The first is the start.
  ReplayTick end;

  explicit Recording(const fs::path& file) {
    ReplayReader reader{file};
    if (reader.simulation() != simulation_number) throw std::runtime_error(file.string() + " is of another simulation");
    ticks.push_back(reader.start());
    while (reader.next()) ticks.push_back(reader.current());
    if (reader.end() == nullptr) throw std::runtime_error(file.string() + " is cut short");
    end = *reader.end();
  }
  [[nodiscard]] size_t half() const { return ticks.size() / 2; }
};

void apply_commands(World& world, const ReplayTick& line) {
  for (const RecordedCommand& recorded : line.commands) {
    if (recorded.due) {
      world.schedule(*recorded.due, recorded.command);
    } else {
      world.apply(recorded.command);
    }
  }
}

std::string desync(const World& world) { return "desync at tick " + std::to_string(world.tick()); }

/// Plays from the state of the first line to that of the last.
std::string play(World& world, std::span<const ReplayTick> lines) {
  if (world.hash() != lines.front().hash) return desync(world);
  for (const ReplayTick& line : lines.subspan(1)) {
    apply_commands(world, line);
    world.step();
    if (world.hash() != line.hash) return desync(world);
  }
  return world.audit_hash() == world.hash() ? "ok" : desync(world);
}

std::string play_to_end(World& world, const Recording& recording, size_t first) {
  std::string verdict = play(world, std::span{recording.ticks}.subspan(first));
  if (verdict != "ok") return verdict;
  apply_commands(world, recording.end);
  return world.hash() == recording.end.hash ? "ok" : desync(world);
}

fs::path snapshot_path(const fs::path& folder, const fs::path& replay) {
  return folder / replay.filename().replace_extension("snapshot");
}

void write_bytes(const fs::path& file, const std::vector<uint8_t>& bytes) {
  std::ofstream out{file, std::ios::binary};
  out.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!out.flush()) throw std::runtime_error("cannot write " + file.string());
}

std::vector<uint8_t> read_bytes(const fs::path& file) {
  std::ifstream in{file, std::ios::binary};
  if (!in) throw std::runtime_error("cannot read " + file.string());
  return {std::istreambuf_iterator<char>{in}, std::istreambuf_iterator<char>{}};
}

/// Says what `job(world, recording, file)` makes of each replay, given an empty world that runs in `mode`.
template <class Job>
void for_each_replay(const Mode& mode, Paths replays, Job job) {
  WatchedPool pool{mode.threads};
  for (const fs::path& file : replays) {
    World world;
    world.set_simd(mode.simd);
    if (mode.threads > 1) world.set_task_system(&pool);
    say(file.filename().string(), job(world, Recording{file}, file));
  }
  say("places that split work", std::to_string(pool.places()));
}

}  // namespace

void verify_replays(const Mode& mode, Paths replays) {
  for_each_replay(mode, replays, [](World& world, const Recording& recording, const fs::path& /*file*/) {
    Checkpoint{load_keyframe(recording.ticks.front())}.restore(world);
    return play_to_end(world, recording, 0);
  });
}

void save_halfway(const Mode& mode, const fs::path& folder, Paths replays) {
  for_each_replay(mode, replays, [&](World& world, const Recording& recording, const fs::path& file) {
    Checkpoint{load_keyframe(recording.ticks.front())}.restore(world);
    std::string verdict = play(world, std::span{recording.ticks}.first(recording.half() + 1));
    write_bytes(snapshot_path(folder, file), save_snapshot(world));
    return verdict;
  });
}

void continue_replays(const Mode& mode, const fs::path& folder, Paths replays) {
  for_each_replay(mode, replays, [&](World& world, const Recording& recording, const fs::path& file) {
    load_snapshot(read_bytes(snapshot_path(folder, file)), world);
    return play_to_end(world, recording, recording.half());
  });
}

}  // namespace fixstep::platform
