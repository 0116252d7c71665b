#pragma once

#include <fixstep/fixstep.hpp>
#include <fixstep/game_state.hpp>
#include <fixstep/lockstep.hpp>

/// The rules, which the server and every player run alike. Each player's one byte is a direction to skate in, and the
/// game counts how often each has touched the puck. A skater's key is its seat plus one.
struct Rink : fixstep::LockstepGame {
  static constexpr uint64_t puck_key = 100;

  struct State {
    std::vector<int64_t> touches = {0, 0, 0};
    static void fields(auto& io, auto& self) { io.field("touches", self.touches); }
  } state;

  void before_step(fixstep::World& world, const fixstep::TickInputs& inputs) override {
    for (size_t seat = 0; seat < inputs.players.size(); ++seat) {
      const std::vector<uint8_t>& held = inputs.players[seat].bytes;
      if (held.empty()) continue;
      const auto push = [&](int bit) { return (held[0] >> bit & 1) != 0 ? 20 : -20; };
      world.apply(fixstep::ApplyForce{world.find_by_key(seat + 1), {push(0), push(1)}});
    }
  }

  void after_step(const fixstep::World& world) override {
    for (const fixstep::Event& event : world.events()) {
      const bool touch = event.type == fixstep::EventType::ContactBegin && event.b.key == puck_key && event.a.key != 0;
      if (touch) ++state.touches[event.a.key - 1];
    }
  }

  void save(std::vector<uint8_t>& bytes) const override { fixstep::save_state(state, bytes); }
  void load(std::span<const uint8_t> bytes) override { fixstep::load_state(bytes, state); }

  static fixstep::World make_world() {
    fixstep::World world{{.defaults = {.shape = fixstep::Circle{1}, .restitution = 1, .linear_damping = 1}}};
    world.add({.type = fixstep::BodyType::Static, .shape = fixstep::Chain{{{-5, -4}, {5, -4}, {5, 4}, {-5, 4}}, true}});
    for (int seat = 0; seat < 3; ++seat) world.add({.key = seat + 1, .position = {3 * seat - 3, -2}});
    world.add({.key = puck_key});
    return world;
  }
};
