// A strategy game whose rules steer each marching unit in every tick, as those of examples/skirmish.cpp do.
#pragma once

#include <array>

#include "fixstep/fixstep.hpp"
#include "fixstep/game_state.hpp"
#include "fixstep/lockstep.hpp"

namespace fixstep::bench {

using namespace literals;

/// Two armies of twelve squads, each five units by five. An order is a squad's number, and the place to march to.
class Battle final : public LockstepGame {
 public:
  static constexpr uint32_t squads = 12;
  static constexpr uint32_t squad_size = 25;
  static constexpr uint8_t field_size = 120;

  void deploy(World& world) {
    for (uint32_t at = 0; at < 2 * squads * squad_size; ++at) {
      const uint32_t side = side_of(at);
      const Vec2 place = Vec2{10 + 100 * side, 10 * (at / squad_size % squads)} + place_in_squad(at);
      const BodyId body =
          world.add({.key = at + 1, .position = place, .shape = Circle{0.4_fx}, .category = 1U << side});
      units_.push_back({body, place});
    }
  }

  void before_step(World& world, const TickInputs& inputs) override {
    for (uint32_t side = 0; side < 2; ++side) {
      for (const std::vector<uint8_t>& order : inputs.players[side].orders)
        march(world, side * squads + order[0], {order[1], order[2]});
    }
    for (uint32_t at = 0; at < units_.size(); ++at) {
      if (units_[at].health == 0) continue;
      steer(world, units_[at]);
      if ((inputs.tick + at) % reload_ticks == 0) strike(world, at);
    }
  }

  void save(std::vector<uint8_t>& bytes) const override { StateWriter{bytes}.field("units", units_); }
  void load(std::span<const uint8_t> bytes) override { StateReader{bytes}.field("units", units_); }

 private:
  struct Unit {
    BodyId body;
    Vec2 goal;
    bool marching = false;
    int32_t health = 10;

    static void fields(auto& io, auto& self) {
      io.field("body", self.body);
      io.field("goal", self.goal);
      io.field("marching", self.marching);
      io.field("health", self.health);
    }
  };

  static constexpr Fixed walking_speed = 4;
  static constexpr Fixed reach = 3;
  static constexpr uint64_t reload_ticks = 20;

  static uint32_t side_of(uint32_t unit) { return unit / (squads * squad_size); }
  static Vec2 place_in_squad(uint32_t unit) { return Vec2{unit % 5, unit % squad_size / 5} * 1.8_fx; }

  void march(World& world, uint32_t squad, Vec2 corner) {
    for (uint32_t at = squad * squad_size; at < (squad + 1) * squad_size; ++at) {
      Unit& unit = units_[at];
      if (unit.health == 0) continue;
      unit.goal = corner + place_in_squad(at);
      unit.marching = true;
      world.set(unit.body, {.push_priority = 1});
    }
  }

  static void steer(World& world, Unit& unit) {
    const BodyState state = world.state(unit.body);
    const Vec2 way = unit.goal - state.position;
    const Fixed left = length(way);
    if (left > 0.1_fx) {
      world.set_velocity(unit.body, normalize(way) * min(walking_speed, left * world.settings().tick_rate));
    } else if (unit.marching || state.velocity != Vec2{}) {
      unit.marching = false;
      world.set(unit.body, {.velocity = Vec2{}, .push_priority = 0});
    }
  }

  void strike(World& world, uint32_t unit) {
    std::array<Neighbor, 1> found;
    const Vec2 from = world.state(units_[unit].body).position;
    if (nearest(world, from, reach, found, {.mask = 2U >> side_of(unit)}) == 0) return;
    Unit& victim = units_[static_cast<size_t>(found[0].shape.key - 1)];
    if (--victim.health == 0) world.remove(victim.body);
  }

  std::vector<Unit> units_;
};

}  // namespace fixstep::bench
