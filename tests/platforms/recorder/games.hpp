#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "fixstep/world.hpp"

// Games for replays that no scene file could give: too large, seeded, or with hooks. Random numbers are drawn inside
// braces or one to a statement, so that every compiler records the same game.
namespace fixstep::recorder {

struct Game {
  std::string name;
  std::function<void(const std::filesystem::path& replay)> record;
};

/// Records `ticks` steps, each after a call of `before_step`.
void record(World& world, const std::filesystem::path& replay, uint64_t ticks,
            const std::function<void()>& before_step = {});

std::vector<Game> large_games();
std::vector<Game> mixed_games();
std::vector<Game> hooked_games();
std::vector<Game> corner_games();

}  // namespace fixstep::recorder
