#include <algorithm>
#include <array>

#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/render_svg.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/decimal.hpp"
#include "fixstep/limits.hpp"
#include "fixstep/replay.hpp"
#include "fixstep/scene.hpp"
#include "io/files/input_file.hpp"

namespace fixstep::cli {
namespace {

struct RenderOptions {
  std::string file;
  std::string output;
  std::optional<uint64_t> ticks;
  std::optional<uint64_t> from;
  bool no_trails = false;
  bool labels = false;
  std::string view;
  std::optional<uint64_t> size;

  void declare(Arguments& arguments) {
    arguments.text("file", "FILE", file, "A scene, a replay or a snapshot");
    arguments.text("-o,--output", "SVG", output, "Write it here, not to standard output");
    arguments.number("--ticks", ticks, 0, limits::ticks, "Stop at this tick count");
    arguments.number("--from", from, 0, limits::ticks, "Begin the trails at this tick count");
    arguments.flag("--no-trails", no_trails, "Draw only the last state");
    arguments.flag("--labels", labels, "Write the names on the bodies that can move");
    arguments.text("--view", "X0,Y0,X1,Y1", view, "The lower left and upper right corners (default: everything)");
    arguments.number("--size", size, 16, 16384, "The longer side, in pixels (default 900)");
  }
};

View parse_view(std::string_view text) {
  const auto refusal = [] {
    return Error(ErrorCode::InvalidValue, "--view", "must be four numbers X0,Y0,X1,Y1, with X0 < X1 and Y0 < Y1");
  };
  std::array<Fixed, 4> numbers;
  for (Fixed& number : numbers) {
    const size_t end = &number == &numbers.back() ? text.size() : text.find(',');
    const std::optional<Fixed> parsed = try_parse_fixed(text.substr(0, end));
    if (end == std::string_view::npos || !parsed) throw refusal();
    number = *parsed;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  const View view{to_point({numbers[0], numbers[1]}), to_point({numbers[2], numbers[3]})};
  if (view.min.x >= view.max.x || view.min.y >= view.max.y) throw refusal();
  return view;
}

/// Plays a file and draws how it ends.
class Renderer {
 public:
  explicit Renderer(const RenderOptions& options) : options_(options), picture_{.labels = options.labels} {
    if (!options.view.empty()) picture_.view = parse_view(options.view);
    if (options.size) picture_.size = static_cast<int>(*options.size);
    if (options.from && options.ticks && *options.from > *options.ticks) {
      throw Error(ErrorCode::InvalidValue, "--from", "must not be later than --ticks");
    }
  }

  std::string draw() {
    const FileKind kind = kind_of(options_.file);
    return kind == FileKind::Scene ? draw_scene() : kind == FileKind::Replay ? draw_replay() : draw_snapshot();
  }

 private:
  std::string draw_scene() {
    Scene scene = read_scene(options_.file);
    if (options_.ticks) scene.set_run({*options_.ticks, scene.run().until_settled});
    World world = make_world(scene);
    ScenePlayer player{scene};
    return play_and_draw(world, scene.run().ticks, [&] {
      if (player.finished(world)) return false;
      try {
        player.apply_due(world);
      } catch (const Error& error) {
        throw Error(error.code(), options_.file, error.what());
      }
      world.step();
      return true;
    });
  }

  std::string draw_replay() {
    ReplayPlayer player{ReplayReader{options_.file}};
    const uint32_t simulation = player.reader().simulation();
    warn_if_later_simulation(options_.file, simulation);
    bool warn_of_desync = simulation == simulation_number;
    World& world = player.world();
    if (player.reader().inputs_only() && options_.ticks) player.seek(*options_.ticks);
    std::string svg = play_and_draw(world, options_.ticks.value_or(0), [&] {
      if (world.tick() >= options_.ticks.value_or(UINT64_MAX) || !player.step()) return false;
      if (warn_of_desync && !player.in_sync()) {
        log_warning(options_.file + ": from tick " + std::to_string(world.tick()) + " this is not the recorded game");
        warn_of_desync = false;
      }
      return true;
    });
    if (interrupted()) return svg;
    warn_if_parted(player);
    require_tick_asked_for(world);
    if (!options_.ticks && player.reader().end() == nullptr) log_warning(options_.file + " is cut short");
    return svg;
  }

  std::string draw_snapshot() {
    World world = read_snapshot(options_.file).world;
    require_tick_asked_for(world);
    return play_and_draw(world, 0, [] { return false; });
  }

  void require_tick_asked_for(const World& world) const {
    if (options_.ticks.value_or(world.tick()) == world.tick()) return;
    throw Error(ErrorCode::OutOfRange, options_.file,
                "has no tick " + std::to_string(*options_.ticks) + ": the nearest is " + std::to_string(world.tick()));
  }

  /// `step` plays one tick, or says that there is none. `last_tick` is for the progress bar, and 0 if unknown.
  std::string play_and_draw(World& world, uint64_t last_tick, const std::function<bool()>& step) {
    Progress progress{"ticks", last_tick};
    std::optional<TrailRecorder> recorder;
    while (true) {
      if (!recorder && !options_.no_trails && world.tick() >= options_.from.value_or(0)) recorder.emplace(world);
      if (interrupted() || !step()) break;
      if (recorder) recorder->record();
      progress.update(world.tick());
    }
    picture_.title =
        std::filesystem::path(options_.file).filename().string() + ", tick " + std::to_string(world.tick());
    return draw_svg(world, recorder ? recorder->trails() : std::span<const Trail>{}, picture_);
  }

  const RenderOptions& options_;
  SvgOptions picture_;
};

int render(const RenderOptions& options) {
  require_distinct({{"the file to draw", options.file}, {"--output", options.output}});
  Renderer renderer{options};
  catch_interrupts();
  if (options.output.empty()) {
    print(renderer.draw());
    return interrupted() ? exit_interrupted : exit_ok;
  }
  detail::OutputFile file{options.output, detail::OutputFile::Kind::Whole};
  file.write(renderer.draw());
  if (!interrupted()) {
    file.commit();
    return exit_ok;
  }
  file.keep();
  log_warning("interrupted: the picture so far is in " + detail::path_text(file.location()));
  return exit_interrupted;
}

const Subcommand render_command{"render", "Draw a scene, replay or snapshot as an SVG, with trails", render};

}  // namespace
}  // namespace fixstep::cli
