#pragma once

#include <gmock/gmock.h>

#include <deque>

#include "fixstep/game_state.hpp"
#include "fixstep/net_client.hpp"
#include "fixstep/net_server.hpp"
#include "net/scratch_folder.hpp"
#include "net/transport/transport.hpp"

// A server and its players in one thread, over real sockets on loopback. Each wait is for an event.
namespace fixstep::net {

using namespace std::chrono_literals;

/// Each order pushes the puck and is counted. After every step the puck is turned, so that each tick has a reaction.
struct Shove final : LockstepGame {
  int64_t orders = 0;

  static void fields(auto& io, auto& self) { io.field("orders", self.orders); }
  void before_step(World& world, const TickInputs& inputs) override {
    for (const PlayerInput& input : inputs.players) {
      orders += std::ssize(input.orders);
      if (!input.orders.empty()) world.apply(SetVelocity{world.find_by_name("puck"), {1, 0}});
    }
  }
  void react_to_step(const World& world, std::vector<Command>& commands) override {
    const BodyId puck = world.find_by_name("puck");
    commands.emplace_back(Teleport{puck, world.state(puck).position, Fixed::ratio(std::int64_t(world.tick() % 7), 7)});
  }
  [[nodiscard]] bool is_at_rest(const World& world) const override { return world.tick() % 20 == 0; }
  [[nodiscard]] uint32_t seat_to_move(const World& /*world*/) const override { return orders % 2 == 0 ? 0 : 1; }
  void save(std::vector<uint8_t>& bytes) const override { save_state(*this, bytes); }
  void load(std::span<const uint8_t> bytes) override { load_state(bytes, *this); }
};

struct RigPlayer {
  RigPlayer(const ClientOptions& connection, LockstepSessionOptions seat)
      : session(world, game, std::move(seat)), client(session, connection) {}

  World world;
  Shove game;
  LockstepSession session;
  Client client;
  int orders_to_give = 0;
};

class Rig : public testing::Test {
 protected:
  Rig() {
    options.listen = {.port = 0, .max_players = 16};
    options.folder = folder.path;
    options.keyframe_seconds = 1;
    options.setup = [this](const std::string& label) -> std::optional<MatchSetup> {
      if (label == "unknown") return {};
      return MatchSetup{starting_world(), std::make_unique<Shove>(), rules};
    };
  }

  static World starting_world() {
    World world{{.tick_rate = 100}};
    world.add({.name = "puck"});
    return world;
  }

  /// Later servers take the same ports.
  void start_server() {
    server.reset();
    server.emplace(options);
    options.listen.port = server->info().port;
    options.listen.websocket_port = server->info().websocket_port;
  }

  [[nodiscard]] std::string udp() const { return "127.0.0.1:" + std::to_string(*options.listen.port); }
  [[nodiscard]] std::string ws() const { return "ws://localhost:" + std::to_string(*options.listen.websocket_port); }

  RigPlayer& join(const std::string& address, const std::string& token) {
    return players.emplace_back(ClientOptions{.address = address, .patience = 60s}, LockstepSessionOptions{token});
  }

  void play_frame() {
    const ElapsedTime elapsed = stopwatch.lap();
    for (RigPlayer& player : players) {
      player.client.receive();
      for (uint32_t due = player.session.ticks_due(elapsed); due > 0; --due) {
        const bool order = player.orders_to_give > 0;
        if (player.session.advance(order ? PlayerInput{.orders = {{1}}} : PlayerInput{}) && order)
          --player.orders_to_give;
      }
      player.session.update(elapsed);
      player.client.send();
    }
    if (!server) return;
    for (const ServerEvent& event : server->update(1ms)) {
      log += event.notice.text + "\n";
      if (event.kind == ServerEvent::Kind::Notice && event.notice.kind == LockstepNotice::Kind::Finished)
        final_hashes.push_back(event.match->world().hash());
    }
  }

  /// Only a failing test waits for the minute.
  template <class Condition>
  testing::AssertionResult play_until(Condition condition) {
    for (const auto end = std::chrono::steady_clock::now() + 60s; !condition(); play_frame()) {
      if (std::chrono::steady_clock::now() > end) return testing::AssertionFailure() << "the server's log:\n" << log;
    }
    return testing::AssertionSuccess();
  }

  testing::AssertionResult play_to_the_end() {
    return play_until([&] {
      return !(server && server->busy()) &&
             std::ranges::all_of(players, [](const RigPlayer& player) { return player.client.done(); });
    });
  }

  detail::net::ScratchFolder folder;
  LockstepOptions rules{.seats = {{}, {}}, .max_prediction = 8, .last_tick = 60, .timeout = 20s};
  ServerOptions options;
  std::optional<Server> server;
  std::deque<RigPlayer> players;
  detail::net::Stopwatch stopwatch;
  std::string log;
  std::vector<uint64_t> final_hashes;
};

}  // namespace fixstep::net
