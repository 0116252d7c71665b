// The game of docs/first-game.md: slide pucks at a target, record the match, and check the recording.
#include <fixstep/fixstep.hpp>
#include <fixstep/replay.hpp>
#include <iostream>
#include <sstream>

using namespace fixstep;
using namespace fixstep::literals;

int main() {
  WorldSettings settings = presets::flick();
  settings.bounds = Bounds{{-3, -1}, {3, 24}, BoundsMode::Eject};
  World world{settings};
  const BodyId target = world.add({.type = BodyType::Static, .position = {0, 20}, .shape = Circle{2}, .sensor = true});

  std::stringstream replay;
  Recorder recorder{world, replay};

  int score = 0;
  for (const Vec2 flick : {Vec2{0.6_fx, 12}, Vec2{0, 8}, Vec2{-0.9_fx, 16}}) {
    world.add({.velocity = flick, .shape = Circle{0.3_fx}});
    do {
      world.step();
      for (const Event& event : world.events()) {
        if (event.type == EventType::SensorEnter && event.a.body == target) ++score;
        if (event.type == EventType::SensorExit && event.a.body == target) --score;
        if (event.type == EventType::BoundsExit) std::cout << "A puck fell off at " << event.point << '\n';
      }
    } while (!world.settled());
  }
  std::cout << "Score " << score << " at tick " << world.tick() << ", hash " << std::hex << world.hash() << '\n';

  recorder.finish();
  const Verdict verdict = verify_replay(replay);

  // The first puck slides 20 units, onto the target. The second stops after 9, and the third glances off it.
  return verdict.status == ReplayStatus::Ok && score == 1 ? 0 : 1;
}
