// How many matches one core can host: all of a host's work and its replay's text, but no socket and no disk.
#include <deque>
#include <limits>
#include <sstream>

#include "bench/fixstep_run.hpp"
#include "bench/table.hpp"
#include "fixstep/lockstep_host.hpp"
#include "fixstep/random.hpp"
#include "fixstep/replay.hpp"

namespace fixstep::bench {
namespace {

constexpr uint32_t match_seats = 4;
constexpr uint32_t match_rate = 20;
constexpr uint64_t match_ticks = 400;
constexpr size_t most_bodies = 2000;
constexpr std::chrono::milliseconds match_tick{1000 / match_rate};

struct Player {
  Player(LockstepGame& game, const std::string& token) : session(world, game, {.token = token}) {}
  World world;
  LockstepSession session;
};

struct Load {
  double seconds = std::numeric_limits<double>::max();
  size_t bytes_sent = 0;
};

LockstepOptions rules_for(const World& world) {
  LockstepOptions rules{.last_tick = match_ticks};
  for (uint32_t seat = 0; seat < match_seats; ++seat) rules.seats.push_back({std::to_string(seat)});
  uint32_t dealt = 0;
  for (const BodyId body : world.bodies()) {
    if (*world.definition(body).type == BodyType::Dynamic) rules.seats[dealt++ % match_seats].bodies.push_back(body);
  }
  return rules;
}

/// Every player redirects one body in every tick.
PlayerInput order(std::span<const BodyId> bodies, Random& random) {
  if (bodies.empty()) return {};
  const BodyId body = bodies[static_cast<size_t>(random.next_int(0, std::ssize(bodies) - 1))];
  return {{SetVelocity{body, random.next_unit_vector() * 3}}};
}

Load host_match(const Workload& workload, const Setup& setup) {
  FixstepRun run(workload, setup);
  World& world = run.world();
  WorldSettings settings = world.settings();
  settings.tick_rate = match_rate;
  world.apply(SetWorld{settings});
  LockstepGame game;
  LockstepHost host(world, game, rules_for(world));
  std::ostringstream replay;
  const Recorder recorder(world, replay);
  std::deque<Player> seated;
  for (uint32_t seat = 0; seat < match_seats; ++seat) seated.emplace_back(game, std::to_string(seat));

  const Stopwatch watch(setup.clock);
  Random random(1);
  Load load{0};
  for (uint64_t frame = 0; !host.finished(); ++frame) {
    if (frame > 2 * match_ticks) throw std::runtime_error("the match stalled");
    for (uint32_t seat = 0; seat < match_seats; ++seat) {
      LockstepSession& session = seated[seat].session;
      session.advance(order(session.own_bodies(), random));
      session.update(match_tick);
      for (const Packet& packet : session.take_packets())
        load.seconds += watch.seconds([&] { host.receive(seat, packet.bytes); });
    }
    load.seconds += watch.seconds([&] { host.update(match_tick); });
    for (const Packet& packet : host.take_packets()) {
      load.bytes_sent += frame == 0 ? 0 : packet.bytes.size();
      seated[packet.connection].session.receive(packet.bytes);
    }
  }
  return load;
}

void measure_matches(const Workload& workload, const Setup& setup) {
  if (!setup.with_fixstep || workload.model.bodies.size() > most_bodies) return;
  Load best;
  for (uint32_t repeat = 0; repeat < setup.repeats; ++repeat) {
    if (const Load load = host_match(workload, setup); load.seconds < best.seconds) best = load;
  }
  const double tick_seconds = best.seconds / match_ticks;
  print_table(workload.name + ": hosting 4 players at 20 ticks a second",
              {{"Host's tick", "Matches a core", "Bytes a tick to each player"},
               {duration(tick_seconds), figure(1 / (match_rate * tick_seconds)),
                figure(static_cast<double>(best.bytes_sent) / (match_ticks * match_seats))}});
}

const NamedMeasure hosted("match", measure_matches);

}  // namespace
}  // namespace fixstep::bench
