// Records one battle in each form of replay, and prints their sizes and the recorder's time as Markdown.
#include <deque>
#include <iostream>

#include "bench/replays/battle.hpp"
#include "bench/stopwatch.hpp"
#include "bench/table.hpp"
#include "fixstep/lockstep_host.hpp"
#include "fixstep/lockstep_replay.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep::bench {
namespace {

constexpr uint32_t tick_rate = 20;
constexpr uint64_t battle_ticks = uint64_t{30} * tick_rate;
constexpr std::chrono::milliseconds tick_length{1000 / tick_rate};

struct Form {
  const char* name;
  RecorderOptions options;
  double target = 0;  ///< How many times smaller than the plain form it should be.
};

struct Machine {
  World world;
  Battle game;
};

/// Each player sends a squad somewhere every two seconds, on average.
PlayerInput next_input(Random& random) {
  if (random.next_int(1, int64_t{2} * tick_rate) != 1) return {};
  const auto below = [&](int64_t limit) { return static_cast<uint8_t>(random.next_int(0, limit - 1)); };
  return {.orders = {{below(Battle::squads), below(Battle::field_size), below(Battle::field_size)}}};
}

std::string record_battle(const RecorderOptions& options) {
  WorldSettings settings = presets::crowd();
  settings.tick_rate = tick_rate;
  settings.firm_pushes = true;
  settings.defaults.restitution = 0;
  settings.defaults.linear_damping = 0;
  Machine server{World{settings}};
  server.game.deploy(server.world);
  LockstepHost host{server.world, server.game, {.seats = {{"0"}, {"1"}}, .last_tick = battle_ticks}};
  std::string replay;
  Recorder recorder{server.world, [&](std::string_view piece) { replay += piece; }, options};
  host.record(&recorder);

  std::array<Machine, 2> machines;
  std::deque<LockstepSession> sessions;
  for (Machine& each : machines)
    sessions.emplace_back(each.world, each.game, LockstepSessionOptions{std::to_string(sessions.size())});
  Random random{1};
  for (uint64_t frame = 0; !host.finished(); ++frame) {
    if (frame > 2 * battle_ticks) throw std::runtime_error("the match stalled");
    for (uint32_t seat = 0; seat < sessions.size(); ++seat) {
      sessions[seat].advance(next_input(random));
      sessions[seat].update(tick_length);
      for (const Packet& packet : sessions[seat].take_packets()) host.receive(seat, packet.bytes);
    }
    host.update(tick_length);
    for (const Packet& packet : host.take_packets()) sessions[packet.connection].receive(packet.bytes);
  }
  recorder.finish();

  Machine viewer;
  MatchPlayer player{viewer.world, viewer.game, ReplayReader::from_text(replay)};
  if (!player.seek(battle_ticks) || player.first_bad_tick()) throw std::runtime_error("the replay does not play");
  return replay;
}

/// What recording adds to a tick of two idle players and one drifting body, with no disk.
double seconds_for_idle_line(const RecorderOptions& options) {
  constexpr int ticks = 200'000;
  const auto seconds = [&](bool records) {
    World world;
    world.add({.velocity = {1, 0}, .shape = Circle{1}});
    std::optional<Recorder> recorder;
    if (records)
      recorder.emplace(
          world, [](std::string_view /*piece*/) {}, options);
    if (recorder) detail::ReplayAccess::begin_match(*recorder, world, 0, {});
    const TickInputs idle{.players = {{}, {}}};
    uint64_t hashes = 0;
    return Stopwatch{Clock::ThreadCpu}.seconds([&] {
      for (int tick = 0; tick < ticks; ++tick) {
        world.step();
        hashes ^= world.hash();
        if (recorder) detail::ReplayAccess::add_frame(*recorder, {}, idle, {});
      }
    });
  };
  return (seconds(true) - seconds(false)) / ticks;
}

void print_sizes() {
  const std::array forms{Form{"plain", {}}, Form{"compressed", {.compress = true}, 10},
                         Form{"inputs only", {.inputs_only = true}, 100},
                         Form{"inputs only, compressed", {.compress = true, .inputs_only = true}, 100}};
  std::vector<Row> rows{{"Replay", "Bytes", "Times smaller", "Target", "An idle tick's line"}};
  double plain = 0;
  for (const Form& form : forms) {
    const std::string replay = record_battle(form.options);
    if (plain == 0) plain = static_cast<double>(replay.size());
    const double ratio = plain / static_cast<double>(replay.size());
    const std::string target = form.target == 0 ? "" : figure(form.target) + (ratio < form.target ? ", missed" : "");
    rows.push_back({form.name, std::to_string(replay.size()), figure(ratio), target,
                    duration(seconds_for_idle_line(form.options))});
  }
  print_table("Thirty seconds of 600 units, at 20 ticks a second", rows);
}

}  // namespace
}  // namespace fixstep::bench

int main() {
  try {
    fixstep::bench::print_sizes();
  } catch (const std::exception& error) {
    std::cerr << "fixstep_bench_replays: " << error.what() << '\n';
    return 2;
  }
}
