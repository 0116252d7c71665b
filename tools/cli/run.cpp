#include <spdlog/fmt/fmt.h>

#include <chrono>

#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/report.hpp"
#include "cli/report_particles.hpp"
#include "cli/report_profile.hpp"
#include "cli/scene_queries.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/limits.hpp"
#include "fixstep/replay.hpp"
#include "fixstep/scene.hpp"
#include "io/files/descriptors.hpp"
#include "io/files/input_file.hpp"

namespace fixstep::cli {
namespace {

using Clock = std::chrono::steady_clock;
using detail::OutputFile;
using detail::path_text;

constexpr size_t bodies_in_summary = 24;

struct RunOptions {
  std::string scene;
  std::optional<uint64_t> ticks;
  bool json = false;
  bool events = false;
  bool profile = false;
  std::string trace;
  std::string record;
  std::optional<uint64_t> keyframes;
  std::string save;
  std::string load;
  std::optional<uint64_t> threads;
  std::string simd = "auto";

  void declare(Arguments& arguments) {
    arguments.text("scene", "SCENE", scene, "The scene to play");
    arguments.number("--ticks", ticks, 0, limits::ticks, "End at this tick count, in place of the scene's run.ticks");
    arguments.flag("--json", json, "Print the result as JSON");
    arguments.flag("--events", events, "List the events");
    arguments.flag("--profile", profile, "Time each stage of the step, and count its work");
    arguments.text("--trace", "FILE", trace, "Write every tick's bodies as JSON Lines");
    arguments.text("--record", "REPLAY", record, "Record a replay; a name that ends in .zst compresses it");
    arguments.number("--keyframes", keyframes, 1, UINT32_MAX,
                     "Record a snapshot every N ticks, for seeking; with 1, diff can explain any desync");
    arguments.text("--save", "SNAPSHOT", save, "Write the world as the run ends");
    arguments.text("--load", "SNAPSHOT", load, "Start from a snapshot in place of the scene's bodies");
    arguments.number("--threads", threads, 1, limits::threads, "Threads to step on (default 1)");
    arguments.choice("--simd", simd, {"auto", "off"}, "Use the processor's vector instructions (default auto)");
  }
};

std::string seconds_text(std::chrono::nanoseconds time) {
  constexpr int64_t second = 1'000'000'000;
  return fmt::format("{}.{:09}", time.count() / second, time.count() % second);
}

/// The files that a run writes. All are opened before the first tick, so that a bad path fails at once.
class Outputs {
 public:
  Outputs(const RunOptions& options, World& world) : world_(world) {
    if (!options.save.empty()) snapshot_.emplace(options.save, OutputFile::Kind::Whole).refuse_terminal();
    if (!options.trace.empty()) trace_.emplace(options.trace, OutputFile::Kind::Growing);
    if (!options.record.empty()) {
      const auto interval = static_cast<uint32_t>(options.keyframes.value_or(0));
      recorder_.emplace(world, options.record, RecorderOptions{.keyframe_interval = interval});
    }
  }

  /// For the start, and after each step. Throws if a write failed.
  void after_tick() {
    if (recorder_ && recorder_->failed()) recorder_->finish();
    if (!trace_) return;
    Writer out;
    write_bodies(out.open('{').member("tick", world_.tick()).member("hash", hash_text(world_.hash())).key("bodies"),
                 world_);
    write_particle_systems(out, world_);
    trace_->write(out.close('}').take() + '\n');
  }

  void finish() {
    if (recorder_) recorder_->finish();
    recorder_.reset();
    if (trace_) trace_->commit();
    trace_.reset();
    if (snapshot_) {
      OutputFile& file = *snapshot_;
      saving_ = true;
      write_snapshot(world_, file);
      file.commit();
    }
  }

  void tell_what_is_kept() const {
    if (recorder_) tell_where_recording_is(*recorder_);
    if (trace_) log_warning("the trace so far is in " + path_text(trace_->location()));
  }

  /// After a run that was stopped: keeps all that was played, and replaces no older file.
  void salvage() {
    tell_what_is_kept();
    if (!snapshot_ || saving_) return;
    try {
      write_snapshot(world_, *snapshot_);
      snapshot_->keep();
      log_warning("the world at tick " + std::to_string(world_.tick()) + " is in " + path_text(snapshot_->location()));
    } catch (const Error& error) {
      log_error(error.what());
    }
  }

 private:
  World& world_;
  std::optional<OutputFile> snapshot_;
  std::optional<OutputFile> trace_;
  std::optional<Recorder> recorder_;
  bool saving_ = false;
};

void check_usage(const RunOptions& options) {
  if (options.keyframes && options.record.empty()) {
    throw Error(ErrorCode::InvalidValue, "", "--keyframes needs --record");
  }
  // A descriptor that is closed now would come to mean one of the run's other files.
  for (const std::string& file : {options.save, options.trace, options.record}) {
    std::error_code ignored;
    if (detail::names_descriptor(file) && !std::filesystem::exists(file, ignored))
      throw Error(ErrorCode::Io, file, "cannot be written: the descriptor is not open");
  }
  // --save and --load may name one file, to continue a game, so they are not checked against each other.
  for (const auto& snapshot : {std::pair{"--save", options.save}, std::pair{"--load", options.load}}) {
    require_distinct(
        {{"the scene", options.scene}, {"--trace", options.trace}, {"--record", options.record}, snapshot});
  }
}

World starting_world(const RunOptions& options, const Scene& scene) {
  World world = options.load.empty() ? make_world(scene) : read_snapshot(options.load).world;
  if (world.tick() > scene.run().ticks) {
    throw Error(ErrorCode::InvalidValue, options.load,
                "is at tick " + std::to_string(world.tick()) + ", past the run's end at " +
                    std::to_string(scene.run().ticks) + "; give a later --ticks");
  }
  world.set_threads(static_cast<uint32_t>(options.threads.value_or(1)));
  world.set_simd(options.simd != "off");
  world.set_profiling(options.profile);
  return world;
}

class Run {
 public:
  Run(const RunOptions& options, const Scene& scene)
      : options_(options), scene_(scene), world_(starting_world(options, scene)), player_(scene) {
    if (options.events) events_.emplace(world_);
  }

  /// False if it was interrupted.
  bool play() {
    catch_interrupts();
    Outputs outputs{options_, world_};
    try {
      step_to_end(outputs);
      if (player_.finished(world_)) {
        outputs.finish();
        return true;
      }
    } catch (const Error&) {
      outputs.salvage();
      throw;
    } catch (const std::bad_alloc&) {
      outputs.tell_what_is_kept();  // The world may be halfway through a step.
      throw;
    }
    log_warning("interrupted at tick " + std::to_string(world_.tick()));
    outputs.salvage();
    return false;
  }

  std::string report() {
    Writer out;
    out.open('{').member("ticks", world_.tick()).member("settled", world_.settled());
    out.member("hash", hash_text(world_.hash())).key("step_seconds").raw(seconds_text(step_time_));
    write_bodies(out.key("bodies"), world_, options_.json ? SIZE_MAX : bodies_in_summary);
    write_particle_systems(out, world_, !options_.json);
    out.key("events").raw(events_ ? events_->finish() : "[]");
    const auto& queries = detail::SceneContents::of(scene_).queries;
    if (!queries.empty()) apply_due();
    const std::chrono::nanoseconds query_time = answer_queries(out.key("queries"), world_, queries);
    if (options_.json || !queries.empty()) out.key("query_seconds").raw(seconds_text(query_time));
    if (options_.profile) profile_.write(out, options_.json);
    return out.close('}').take();
  }

 private:
  void step_to_end(Outputs& outputs) {
    Progress progress{"ticks", scene_.run().ticks};
    outputs.after_tick();
    while (!player_.finished(world_) && !interrupted()) {
      const Clock::time_point start = Clock::now();
      apply_due();
      world_.step();
      step_time_ += Clock::now() - start;
      if (events_) events_->collect();
      if (options_.profile) profile_.add(world_);
      outputs.after_tick();
      progress.update(world_.tick());
    }
  }

  void apply_due() {
    try {
      player_.apply_due(world_);
    } catch (const Error& error) {
      throw Error(error.code(), options_.scene, error.what());
    }
  }

  const RunOptions& options_;
  const Scene& scene_;
  World world_;
  ScenePlayer player_;
  std::optional<EventLog> events_;
  ProfileReport profile_;
  Clock::duration step_time_{};
};

int run(const RunOptions& options) {
  check_usage(options);
  Scene scene = read_scene(options.scene);
  if (options.ticks) scene.set_run({*options.ticks, scene.run().until_settled});
  Run game{options, scene};
  if (!game.play()) return exit_interrupted;
  print_report(game.report(), options.json);
  return exit_ok;
}

const Subcommand run_command{"run", "Play a scene", run};

}  // namespace
}  // namespace fixstep::cli
