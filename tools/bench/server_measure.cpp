// A real server on one thread, with encrypted UDP on loopback and its replays on disk: the load of many matches, and
// the traffic of an idle player. The players have the other thread.
#include <atomic>
#include <deque>
#include <future>
#include <thread>

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "bench/counting_relay.hpp"
#include "bench/fixstep_run.hpp"
#include "bench/load_player.hpp"
#include "bench/table.hpp"
#include "fixstep/net_server.hpp"
#include "fixstep/random.hpp"
#include "lockstep/token.hpp"

namespace fixstep::bench {
namespace {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr uint32_t load_tick_rate = 60;
constexpr uint32_t idle_tick_rate = 20;
/// The players take turns to play the scene's first stroke, in any direction. On a carrom board that is about as soon
/// as the last one has come to rest.
constexpr uint64_t ticks_between_strokes = 3 * load_tick_rate;
constexpr auto longest_wait_to_start = 60s;

/// A server of two-player matches, with the rules of `fixstep serve`, in a folder that is removed afterwards.
struct BenchServer {
  BenchServer(const Workload& workload, const Setup& setup, uint32_t tick_rate, uint32_t matches) {
    FixstepRun run(workload, setup);
    WorldSettings settings = run.world().settings();
    settings.tick_rate = tick_rate;
    run.world().apply(SetWorld{settings});
    striker = run.body(workload.model.orders[0].body);
    const auto set_up = [&](const std::string& /*label*/) {
      const LockstepSeat seat{.bodies = {striker}};
      return net::MatchSetup{
          .world = run.world().clone(),
          .rules = {
              .seats = {seat, seat}, .max_prediction = 8, .max_speed = limits::speed, .max_commands_per_body = 16}};
    };
    server.emplace(net::ServerOptions{{.port = 0, .max_players = 2 * matches}, set_up, folder});
    for (uint32_t count = 0; count < matches; ++count) server->add_match();
  }
  BenchServer(const BenchServer&) = delete;
  BenchServer& operator=(const BenchServer&) = delete;
  ~BenchServer() {
    server.reset();
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  void update() {
    for (const net::ServerEvent& event : server->update()) {
      if (event.kind == net::ServerEvent::Kind::Notice) {
        dropped += event.notice.kind == LockstepNotice::Kind::Dropped ? 1 : 0;
        started += event.notice.kind == LockstepNotice::Kind::Started ? 1 : 0;
      } else if (event.kind != net::ServerEvent::Kind::Warning) {
        throw std::runtime_error(event.notice.text);
      }
    }
  }

  template <class Each>
  void wait_for_start(Each each) {
    const size_t matches = server->matches().size();
    for (const auto end = Time::now() + longest_wait_to_start; started < matches; each()) {
      if (Time::now() > end) throw std::runtime_error("only " + std::to_string(started) + " matches started");
    }
  }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("fixstep-" + detail::lockstep::random_token());
  std::optional<net::Server> server;
  BodyId striker;
  size_t started = 0;
  size_t dropped = 0;
};

std::string on_loopback(uint16_t port) { return "127.0.0.1:" + std::to_string(port); }

/// Each match has a file, and each player a socket.
void allow_many_descriptors() {
#ifndef _WIN32
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, 10'000);
  setrlimit(RLIMIT_NOFILE, &limit);
#endif
}

/// The players' frames are spread over each tick, as strangers' would be.
void play_load(std::deque<LoadPlayer>& players, BodyId striker, Fixed speed, const std::atomic<bool>& stop) {
  constexpr std::chrono::nanoseconds tick_length{1'000'000'000 / load_tick_rate};
  Random random{1};
  for (auto frame = Time::now(); !stop; frame += tick_length) {
    for (size_t at = 0; at < players.size(); ++at) {
      std::this_thread::sleep_until(frame +
                                    std::chrono::floor<std::chrono::milliseconds>(tick_length * at / players.size()));
      players[at].play_frame(tick_length, [&](uint64_t tick) -> PlayerInput {
        const uint64_t own_time = tick + at % 2 * ticks_between_strokes + at / 2;
        if (own_time % (2 * ticks_between_strokes) != 0) return {};
        return {{SetVelocity{striker, random.next_unit_vector() * speed}}};
      });
    }
  }
}

void measure_load(const Workload& workload, const Setup& setup) {
  allow_many_descriptors();
  BenchServer bench{workload, setup, load_tick_rate, setup.matches};
  const std::vector<net::Match*> matches = bench.server->matches();
  std::deque<LoadPlayer> players;
  for (net::Match* match : matches) {
    for (uint32_t seat = 0; seat < 2; ++seat)
      players.emplace_back(on_loopback(*bench.server->info().port), match->host().token(seat));
  }
  std::atomic<bool> stop = false;
  const Fixed speed = Fixed::from_double(length(workload.model.orders[0].velocity));
  std::future<void> load = std::async(std::launch::async, [&] { play_load(players, bench.striker, speed, stop); });
  const std::shared_ptr<void> stop_on_exit{nullptr, [&](void*) { stop = true; }};

  const auto serve_for = [&](Seconds time) {
    for (const auto end = Time::now() + time; Time::now() < end;) bench.update();
  };
  const auto count_filled_in = [&] {
    uint64_t count = 0;
    for (net::Match* match : matches) count += match->host().seat(0).filled_in + match->host().seat(1).filled_in;
    return count;
  };
  bench.wait_for_start([&] { bench.update(); });
  serve_for(Seconds{std::min(setup.seconds, 3U)});  // Until every board has had a stroke.
  std::vector<uint64_t> first_ticks;
  for (const net::Match* match : matches) first_ticks.push_back(match->world().tick());
  const uint64_t filled_in = count_filled_in();
  const auto start = Time::now();
  const double busy = Stopwatch{Clock::ThreadCpu}.seconds([&] { serve_for(Seconds{setup.seconds}); });
  const double wall = Seconds{Time::now() - start}.count();

  uint64_t slowest = UINT64_MAX;
  double moving = 0;
  for (size_t at = 0; at < matches.size(); ++at) {
    slowest = std::min(slowest, matches[at]->world().tick() - first_ticks[at]);
    moving += matches[at]->world().settled() ? 0 : 1;
  }
  print_table(
      workload.name + ": serving two-player matches at 60 ticks a second, on one thread",
      {{"Matches", "Slowest match, ticks a second", "Core busy, %", "Boards in motion, %", "Dropped", "Filled in"},
       {std::to_string(matches.size()), figure(static_cast<double>(slowest) / wall), figure(100 * busy / wall),
        figure(100 * moving / setup.matches), std::to_string(bench.dropped),
        std::to_string(count_filled_in() - filled_in)}});
  stop = true;
  load.get();
}

struct IdlePlayer {
  IdlePlayer(uint16_t port, const std::string& token)
      : relay(port), session(world, game, {token}), client(session, {on_loopback(relay.port())}) {}

  CountingRelay relay;
  World world;
  LockstepGame game;
  LockstepSession session;
  net::Client client;
};

void measure_idle_traffic(const Workload& workload, const Setup& setup) {
  BenchServer bench{workload, setup, idle_tick_rate, 1};
  std::deque<IdlePlayer> players;
  for (uint32_t seat = 0; seat < 2; ++seat)
    players.emplace_back(*bench.server->info().port, bench.server->matches()[0]->host().token(seat));
  detail::net::Stopwatch frames;
  const auto play_frame = [&] {
    const ElapsedTime elapsed = frames.lap();
    for (IdlePlayer& player : players) {
      player.relay.pass_on();
      player.client.receive();
      for (uint32_t due = player.session.ticks_due(elapsed); due > 0; --due) player.session.advance({});
      player.session.update(elapsed);
      player.client.send();
      player.relay.pass_on();
    }
    bench.update();
  };
  bench.wait_for_start(play_frame);
  for (const auto end = Time::now() + 1s; Time::now() < end;) play_frame();
  CountingRelay& relay = players[0].relay;
  relay.up = relay.down = 0;
  for (const auto end = Time::now() + Seconds{setup.seconds}; Time::now() < end;) play_frame();
  print_table(workload.name + ": an idle player at 20 ticks a second, with all headers",
              {{"Up, bytes a second", "Down, bytes a second"},
               {figure(static_cast<double>(relay.up) / setup.seconds),
                figure(static_cast<double>(relay.down) / setup.seconds)}});
}

void measure_server(const Workload& workload, const Setup& setup) {
  if (!setup.with_fixstep || workload.model.orders.empty()) return;
  measure_load(workload, setup);
  measure_idle_traffic(workload, setup);
}

const NamedMeasure served("server", measure_server);

}  // namespace
}  // namespace fixstep::bench
