#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/report.hpp"
#include "cli/report_particles.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/replay.hpp"
#include "io/replay/replay_format.hpp"
#include "io/scene/scene_contents.hpp"

namespace fixstep::cli {
namespace {

struct InspectOptions {
  std::string file;
  std::optional<uint64_t> tick;
  bool full = false;
  std::string save;
  bool json = false;

  void declare(Arguments& arguments) {
    arguments.text("file", "FILE", file, "A scene, a replay or a snapshot");
    arguments.number("--tick", tick, 0, INT64_MAX, "Print the state at this tick count");
    arguments.flag("--full", full, "Print every key of every body and joint");
    arguments.text("--save", "SNAPSHOT", save, "Write that state as a snapshot");
    arguments.flag("--json", json, "Print the result as JSON");
  }
};

[[noreturn]] void refuse_tick(const InspectOptions& options, const std::string& holds) {
  throw Error(ErrorCode::OutOfRange, options.file,
              "has no tick " + std::to_string(*options.tick) + ": it holds " + holds);
}

/// Each of these three describes the file, and gives its world at `--tick` or else at its start.
World open_scene(const InspectOptions& options, Writer& out) {
  const Scene scene = read_scene(options.file);
  const auto& contents = detail::SceneContents::of(scene);
  out.member("kind", "scene")
      .member("command_count", contents.commands.entries.size())
      .member("query_count", contents.queries.size());
  out.key("run")
      .open('{')
      .member("ticks", scene.run().ticks)
      .member("until_settled", scene.run().until_settled)
      .close('}');

  World world = make_world(scene);
  ScenePlayer player{scene};
  Progress progress{"ticks", options.tick.value_or(0)};
  while (world.tick() < options.tick.value_or(0)) {
    player.apply_due(world);
    world.step();
    progress.update(world.tick());
  }
  return world;
}

World open_snapshot(const InspectOptions& options, Writer& out) {
  SnapshotFile snapshot = read_snapshot(options.file);
  const uint64_t tick = snapshot.world.tick();
  if (options.tick.value_or(tick) != tick) refuse_tick(options, "only tick " + std::to_string(tick));
  out.member("kind", "snapshot").member("simulation", snapshot.simulation);
  return std::move(snapshot.world);
}

World open_replay(const InspectOptions& options, Writer& out, detail::SurfaceNames& surfaces) {
  ReplayReader reader{options.file};
  warn_if_later_simulation(options.file, reader.simulation());
  size_t commands = 0;
  size_t inputs = 0;
  size_t keyframes = 0;
  uint64_t nearest_keyframe = reader.start().tick;
  while (reader.next()) {
    commands += reader.current().commands.size();
    inputs += reader.current().inputs.size();
    if (reader.current().snapshot.empty()) continue;
    ++keyframes;
    if (reader.current().tick <= options.tick.value_or(0)) nearest_keyframe = reader.current().tick;
  }
  if (reader.end() != nullptr) commands += reader.end()->commands.size();
  const uint64_t first = reader.start().tick;
  const uint64_t last = reader.current().tick;
  out.member("kind", "replay").member("simulation", reader.simulation()).member("complete", reader.end() != nullptr);
  out.member("start_tick", first).member("end_tick", last).member("command_count", commands);
  out.member("input_count", inputs).member("keyframe_count", keyframes);
  if (reader.match())
    out.member("game_version", reader.match()->game_version).member("inputs_only", reader.inputs_only());

  const uint64_t tick = options.tick.value_or(first);
  if (tick < first || tick > last)
    refuse_tick(options, "ticks " + std::to_string(first) + " to " + std::to_string(last));
  const bool inputs_only = reader.inputs_only();
  ReplayPlayer player{std::move(reader)};
  // Only playing from the start can tell where an earlier simulation's replay parts from its recording.
  const bool is_earlier = player.reader().simulation() < simulation_number;
  if (inputs_only) player.seek(tick);
  if (!inputs_only && !is_earlier) player.seek(nearest_keyframe);
  Progress progress{"ticks", tick};
  while (player.world().tick() < tick && player.step()) progress.update(player.world().tick());

  const ReplayTick& line = player.reader().current();
  if (!player.in_sync() && player.reader().simulation() == simulation_number) {
    log_warning(options.file + ": the simulated state at tick " + std::to_string(tick) + " is not the recorded one");
  }
  warn_if_parted(player);
  if (is_earlier) out.member("parted_at", Setting<uint64_t>{player.parted_at()});
  out.member("recorded_hash", hash_text(line.hash)).key("commands").open('[');
  for (const RecordedCommand& each : line.commands)
    out.raw(detail::command_json(each.command, each.due, surfaces, &player.world()));
  out.close(']');
  return std::move(player.world());
}

void write_definitions(Writer& out, const World& world, detail::SurfaceNames& surfaces) {
  Writer bodies;
  bodies.name_surfaces(surfaces);
  bodies.open('[');
  for (const BodyId body : world.bodies()) {
    bodies.open('{').member("id", body).members(world.definition(body));
    bodies.member("asleep", world.state(body).asleep).close('}');
  }
  out.key("bodies").raw(bodies.close(']').str());

  Writer joints{world};
  joints.open('[');
  for (const JointId joint : world.joints()) joints.value(world.definition(joint));
  out.key("joints").raw(joints.close(']').str());
}

/// Each mesh and heightmap once, by the name that bodies and commands use. Its contents are only in the full form.
void write_volumes(Writer& out, const World& world, detail::SurfaceNames& surfaces, bool full) {
  size_t count = 0;
  for (const BodyId body : world.bodies()) {
    for (const Volume& volume : volumes_of(world, body)) {
      ++count;
      if (detail::SurfaceFacts::of(volume.geometry).numbers != 0) surfaces.name(volume.geometry);
    }
  }
  if (count != 0) out.member("volume_count", count);
  const std::vector<Geometry3D> named = surfaces.take_new();
  if (named.empty()) return;
  Writer list;
  list.open('[');
  for (const Geometry3D& surface : named) {
    list.open('{').member("name", hash_text(detail::SurfaceFacts::of(surface).hash));
    full ? list.members(surface) : write_surface_size(list, surface);
    list.close('}');
  }
  out.key("surfaces").raw(list.close(']').str());
}

int inspect(const InspectOptions& options) {
  require_distinct({{"the file to inspect", options.file}, {"--save", options.save}});
  const FileKind kind = kind_of(options.file);
  detail::SurfaceNames surfaces;
  Writer out;
  out.name_surfaces(surfaces);
  out.open('{').member("file", options.file);
  const World world = kind == FileKind::Scene    ? open_scene(options, out)
                      : kind == FileKind::Replay ? open_replay(options, out, surfaces)
                                                 : open_snapshot(options, out);

  out.member("tick", world.tick()).member("hash", hash_text(world.hash())).member("world", world.settings());
  out.member("body_count", world.body_count()).member("joint_count", world.joints().size());
  write_particle_systems(out, world, true);
  if (options.full) {
    write_definitions(out, world, surfaces);
  } else if (options.tick || kind == FileKind::Snapshot) {
    write_bodies(out.key("bodies"), world);
  }
  write_volumes(out, world, surfaces, options.full);
  if (!options.save.empty()) {
    detail::OutputFile file{options.save, detail::OutputFile::Kind::Whole};
    file.refuse_terminal();
    write_snapshot(world, file);
    file.commit();
  }
  print_report(out.close('}').take(), options.json);
  return exit_ok;
}

const Subcommand inspect_command{"inspect", "Describe a scene, replay or snapshot, or print its state at a tick",
                                 inspect};

}  // namespace
}  // namespace fixstep::cli
