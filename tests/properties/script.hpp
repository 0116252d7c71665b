#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fixstep/random.hpp"
#include "fixstep/replay.hpp"
#include "fixstep/world.hpp"

namespace fixstep::test {

/// A whole game as plain values. Some of its commands are meant to be refused.
struct Script {
  WorldSettings settings;
  /// The commands before each step. Those of the first build the world.
  std::vector<std::vector<RecordedCommand>> ticks;
  /// How many of the first bodies are left alone: the strangers, and then the room's walls.
  uint32_t fixtures = 0;
  /// The outer faces of the walls.
  Aabb room;
  /// Whether the game has a pair filter, a force producer and particle hooks.
  bool hooked = false;

  /// An empty world with the settings and the hooks.
  [[nodiscard]] World start() const;
  /// Gives a world the commands for its next step.
  void command(World& world) const;
  void step(World& world) const {
    command(world);
    world.step();
  }
  [[nodiscard]] bool is_over(const World& world) const { return world.tick() >= ticks.size(); }
};

/// Every script starts with this many disabled bodies, for a test to put in play far from the rest.
inline constexpr uint32_t strangers = 2;

/// Returns false if the world refuses it.
bool perform(World& world, const RecordedCommand& command);

/// The same game in another place.
Script shifted(Script script, Vec2 offset);

/// Plays a script, and says what went wrong. Empty if nothing did.
using Check = std::function<std::string(const Script&)>;

/// Leaves out the ticks and commands without which the check still fails.
Script shrunk(Script script, const Check& check);

void write_replay(const Script& script, const std::filesystem::path& file);

}  // namespace fixstep::test
