#pragma once

#include <deque>
#include <map>

#include "fixstep/lockstep_host.hpp"
#include "fixstep/random.hpp"

// A whole match in one process, on a made-up network and clock.
namespace fixstep::test {

using namespace literals;
using namespace std::chrono_literals;
using Bytes = std::vector<uint8_t>;
using Kind = LockstepNotice::Kind;
using Status = LockstepSession::Status;

/// A walled table with a piece for each player, keyed 1, 2, ..., among loose balls.
inline World table_world(uint32_t players, uint32_t tick_rate = 50) {
  World world{{.tick_rate = tick_rate}};
  world.add({.type = BodyType::Static, .shape = Chain{{{-5, -5}, {5, -5}, {5, 5}, {-5, 5}}, true}, .restitution = 1});
  for (uint32_t i = 0; i < 9; ++i) {
    world.add({.name = (i < players ? "piece" : "ball") + std::to_string(i),
               .key = i + 1,
               .position = {Fixed{i % 3} * 3 - 3, Fixed{i / 3} * 3 - 3},
               .shape = Circle{1},
               .restitution = 1,
               .linear_damping = 0.2_fx});
  }
  return world;
}

/// A player's byte is a button that thrusts their piece. The score counts the ticks and the bounces.
struct TableGame : LockstepGame {
  uint8_t score = 0;
  std::function<void(World&, uint64_t tick)> tamper;
  /// Told each method's name, at the point where an exception would do the most harm.
  std::function<void(std::string_view method)> on_call = [](std::string_view) {};
  std::function<void(const World&, std::vector<Command>&)> react;
  std::function<bool(const World&)> at_rest;
  std::function<uint32_t()> mover;
  std::map<uint64_t, TickInputs> inputs;  ///< As last played.
  std::vector<std::pair<uint64_t, std::vector<Event>>> confirmed;
  std::map<Certainty, int> told;

  void before_step(World& world, const TickInputs& tick) override {
    inputs[tick.tick] = tick;
    for (size_t seat = 0; seat < tick.players.size(); ++seat) {
      if (tick.players[seat].bytes == Bytes{1}) world.apply(ApplyForce{world.find_by_key(seat + 1), {9, score % 5}});
    }
    if (tamper) tamper(world, tick.tick);
    on_call("before_step");
  }
  void after_step(const World& world) override {
    score += static_cast<uint8_t>(1 + world.events().size());
    on_call("after_step");
  }
  void react_to_step(const World& world, std::vector<Command>& commands) override {
    if (react) react(world, commands);
  }
  [[nodiscard]] bool is_at_rest(const World& world) const override {
    return at_rest ? at_rest(world) : LockstepGame::is_at_rest(world);
  }
  [[nodiscard]] uint32_t seat_to_move(const World& world) const override {
    return mover ? mover() : LockstepGame::seat_to_move(world);
  }
  void save(Bytes& bytes) const override {
    bytes.push_back(score);
    on_call("save");
  }
  void load(std::span<const uint8_t> bytes) override {
    on_call("load");
    score = bytes[0];
  }
  void on_events(uint64_t tick, std::span<const Event> events, Certainty certainty) override {
    ++told[certainty];
    if (certainty == Certainty::Confirmed) confirmed.push_back({tick, {events.begin(), events.end()}});
    on_call("on_events");
  }
};

/// What a seat's player does in a tick.
inline PlayerInput planned_input(uint32_t seat, uint64_t tick, BodyId piece) {
  PlayerInput input{.bytes = {static_cast<uint8_t>((tick / 17 + seat) % 2)}};
  Random random{tick * 64 + seat};
  if (random.next_int(0, 15) == 0) input.commands.emplace_back(SetVelocity{piece, random.next_unit_vector() * 12});
  return input;
}

struct Weather {
  int64_t delay_ms = 0;
  int64_t jitter_ms = 0;
  int64_t loss_percent = 0;
};

/// One direction of a connection. A reliable packet that is lost comes a round trip late, and holds up those behind it.
class Wire {
 public:
  /// IPv4, UDP, ENet, and encryption's counter and tag.
  static constexpr int64_t datagram_overhead = 20 + 8 + 10 + 18;
  int64_t bytes = 0;  ///< All that was sent.

  void send(Packet packet, int64_t now, const Weather& weather, Random& random) {
    bytes += std::ssize(packet.bytes) + datagram_overhead;
    int64_t arrival = now + weather.delay_ms + random.next_int(0, weather.jitter_ms);
    while (random.next_int(0, 99) < weather.loss_percent) {
      if (!packet.reliable) return;
      arrival += 3 * weather.delay_ms;
    }
    if (packet.reliable) arrival = last_reliable_ = std::max(arrival, last_reliable_);
    if (!packet.reliable && random.next_int(0, 99) < weather.loss_percent) flying_.emplace(arrival + 200, packet);
    flying_.emplace(arrival, std::move(packet));
  }
  void hold_reliable_until(int64_t time) { last_reliable_ = time; }
  std::optional<Packet> receive(int64_t now) {
    if (flying_.empty() || flying_.begin()->first > now) return {};
    return std::move(flying_.extract(flying_.begin()).mapped());
  }

 private:
  std::multimap<int64_t, Packet> flying_;
  int64_t last_reliable_ = 0;
};

/// A bit for each player who takes part.
inline uint32_t seats_present(const TickInputs& inputs) {
  uint32_t bits = 0;
  for (uint32_t player = 0; player < 32; ++player) bits |= inputs.is_present(player) ? 1U << player : 0;
  return bits;
}

struct Player {
  explicit Player(const std::string& token, bool spectate = false)
      : session(world, game, {.token = token, .spectate = spectate}) {}

  World world;
  TableGame game;
  LockstepSession session;
  uint32_t connection = 0;
  Wire up;
  Wire down;
  bool running = true;  ///< False is a killed process.
  bool playing = true;  ///< False keeps the connection alive, but gives no input.
  std::function<void(PlayerInput&)> edit_input;
  std::function<void(const PlayerInput&)> on_taken;
  std::optional<Weather> weather;  ///< In place of the table's.
  double clock_speed = 1;          ///< Of its game's clock.
  bool keeps_in_step = false;      ///< By `ticks_due`. Otherwise it counts ticks on its own.
  double ticks_owed = 0;
};

inline LockstepOptions with_seats(LockstepOptions options, const World& world, uint32_t players) {
  for (uint32_t seat = 0; seat < players; ++seat) {
    options.seats.push_back({"token" + std::to_string(seat), {world.find_by_key(seat + 1)}});
  }
  return options;
}

/// The tick rate, how often each machine runs its loop, and the seed of the network's losses.
struct Tempo {
  uint32_t tick_rate = 50;
  int64_t frame_ms = 20;
  uint64_t seed = 11;
};

class Table {
 public:
  Table(uint32_t seats, const LockstepOptions& options, Weather weather = {}, Tempo tempo = {})
      : world(table_world(seats, tempo.tick_rate)),
        host(world, game, with_seats(options, world, seats)),
        weather_(weather),
        tempo_(tempo),
        random_(tempo.seed) {}

  Player& join(const std::string& token, bool spectate = false) {
    Player& player = players.emplace_back(token, spectate);
    player.connection = ++connections_;
    return player;
  }
  void join_all(uint32_t count) {
    for (uint32_t seat = 0; seat < count; ++seat) join("token" + std::to_string(seat));
  }
  void reconnect(Player& player) {
    player.connection = ++connections_;
    player.up = player.down = {};
    player.session.reconnect();
  }

  /// Runs for up to a made-up minute. False if the condition never held.
  bool run_until(const std::function<bool()>& done) {
    for (const int64_t end = now + 60'000; now < end && !done();) run_for_a_frame();
    return done();
  }
  void run_for(std::chrono::milliseconds time) {
    for (const int64_t end = now + time.count(); now < end;) run_for_a_frame();
  }
  bool run_to_tick(uint64_t tick) {
    return run_until([&] { return world.tick() >= tick; });
  }
  bool run_to_end() {
    const auto settled = [](const Player& p) { return !p.running || p.session.status() >= Status::Finished; };
    return run_until([&] { return host.finished() && std::all_of(players.begin(), players.end(), settled); });
  }

  [[nodiscard]] std::vector<LockstepNotice> heard(Kind kind) const {
    std::vector<LockstepNotice> found;
    std::copy_if(notices_.begin(), notices_.end(), std::back_inserter(found),
                 [&](const auto& n) { return n.kind == kind; });
    return found;
  }

  World world;
  TableGame game;
  LockstepHost host;
  std::deque<Player> players;
  int64_t now = 0;

 private:
  void run_for_a_frame() {
    now += tempo_.frame_ms;
    for (Player& player : players) {
      if (player.running) run_player(player);
      while (const auto packet = player.up.receive(now)) host.receive(player.connection, packet->bytes);
    }
    host.update(tempo_.frame_ms * 1ms);
    for (const Packet& packet : host.take_packets()) {
      for (Player& player : players) {
        if (player.connection == packet.connection)
          player.down.send(packet, now, player.weather.value_or(weather_), random_);
      }
    }
    for (LockstepNotice& notice : host.take_notices()) notices_.push_back(std::move(notice));
  }

  void run_player(Player& player) {
    LockstepSession& session = player.session;
    while (const auto packet = player.down.receive(now)) session.receive(packet->bytes);
    const std::chrono::duration<double, std::milli> elapsed{static_cast<double>(tempo_.frame_ms) * player.clock_speed};
    player.ticks_owed += elapsed.count() * tempo_.tick_rate / 1000;
    const auto counted = static_cast<uint32_t>(player.ticks_owed);
    player.ticks_owed -= counted;
    for (uint32_t due = player.keeps_in_step ? session.ticks_due(elapsed) : counted; due > 0 && player.playing; --due) {
      PlayerInput input = planned_input(session.player(), session.input_tick(),
                                        player.world.find_by_key(uint64_t{session.player()} + 1));
      if (player.edit_input) player.edit_input(input);
      if (session.advance(input) && player.on_taken) player.on_taken(input);
    }
    session.update(tempo_.frame_ms * 1ms);
    for (Packet& packet : session.take_packets())
      player.up.send(std::move(packet), now, player.weather.value_or(weather_), random_);
  }

  Weather weather_;
  Tempo tempo_;
  Random random_;
  uint32_t connections_ = 0;
  std::vector<LockstepNotice> notices_;
};

}  // namespace fixstep::test
