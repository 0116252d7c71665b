// Replays of a small game, as text.
#pragma once

#include <gtest/gtest.h>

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

inline Verdict verdict_of(const std::string& text) {
  std::istringstream in{text};
  return verify_replay(in);
}

inline void expect_ok(const std::string& text, uint64_t ticks) {
  const Verdict verdict = verdict_of(text);
  EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;
  EXPECT_EQ(verdict.ticks, ticks);
}

inline std::string replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

inline std::optional<ReplayDifference> difference_of(const std::string& a, const std::string& b) {
  std::istringstream in_a{a};
  std::istringstream in_b{b};
  return first_difference(ReplayReader{in_a, "left"}, ReplayReader{in_b, "right"});
}

}  // namespace fixstep::recordings
