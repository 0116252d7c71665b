// Replays of a small game, as text.
#pragma once

#include <functional>
#include <sstream>
#include <string>

#include "fixstep/decimal.hpp"
#include "fixstep/replay.hpp"

namespace fixstep::recordings {

using namespace literals;

/// Two discs on course to meet.
struct Game {
  Game() : world({.tick_rate = 64}) {}

  void steps(int count) {
    while (count-- > 0) world.step();
  }

  World world;
  BodyId a = world.add({.name = "a", .position = {-2, 0}, .velocity = {4, 0}, .shape = Circle{0.5_fx}});
  BodyId b = world.add({.name = "b", .key = 77, .shape = Circle{0.5_fx}});
};

inline std::string record(const std::function<void(Game&, Recorder&)>& play, const RecorderOptions& options = {}) {
  Game game;
  std::ostringstream out;
  Recorder recorder{game.world, out, options};
  play(game, recorder);
  recorder.finish();
  return out.str();
}

inline std::string record_ticks(int ticks, const RecorderOptions& options = {}) {
  return record([&](Game& game, Recorder& /*recorder*/) { game.steps(ticks); }, options);
}

}  // namespace fixstep::recordings
