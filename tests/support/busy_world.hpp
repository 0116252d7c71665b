#pragma once

#include <string>

#include "fixstep/world.hpp"

namespace fixstep::test {

using namespace literals;

inline constexpr uint64_t busy_ticks = 200;

/// A world that uses every kind of state: stacking, sleep, joints, a sensor, a crowd, a mover and dated commands.
inline World busy_world() {
  World world{{.gravity = {0, -10}}};
  world.add({.name = "floor", .type = BodyType::Static, .position = {0, -1}, .shape = Box{60, 2}, .friction = 0.6_fx});
  world.add({.name = "zone", .type = BodyType::Static, .position = {0, 1}, .shape = Box{6, 1}, .sensor = true});
  for (int i = 0; i < 6; ++i) {
    world.add({.name = "box" + std::to_string(i),
               .key = 100U + i,
               .position = {i / 3 * 4 - 10, 0.5_fx + i % 3},
               .shape = Box{1, 1},
               .friction = 0.6_fx});
    world.add({.name = "ball" + std::to_string(i),
               .position = {0.3_fx * i, 2 + i},
               .shape = Circle{0.4_fx},
               .restitution = 0.5_fx});
    world.add(
        {.position = {15 + 0.3_fx * i, 5}, .shape = Circle{0.5_fx}, .gravity_scale = 0, .response = Response::Push});
  }
  world.add({.name = "mover",
             .position = {25, 3},
             .velocity = {0, -4},
             .shape = Capsule{2, 0.5_fx},
             .response = Response::Bounce});
  world.add({.name = "hammer",
             .position = {8, 2},
             .shapes = std::vector<Shape>{{.geometry = Box{2, 0.3_fx}, .tag = 7},
                                          {.geometry = Polygon{{{0, 0}, {1, 0}, {0, 1}}}, .offset = {1, 0}}}});
  world.add_joint({.name = "rod", .a = world.find_by_name("ball0"), .b = world.find_by_name("ball1")});
  world.add_joint({.type = JointType::Revolute, .a = world.find_by_name("ball2"), .b = world.find_by_name("ball3")});
  world.schedule(40, AddBody{{.name = "late", .position = {-20, 3}, .shape = Circle{0.3_fx}}});
  world.schedule(150, ApplyImpulse{world.find_by_name("box2"), {2, 0}});
  return world;
}

/// The outside changes of the world's present tick. They leave removed bodies, changed shapes and waiting forces.
inline void meddle(World& world) {
  const uint64_t tick = world.tick();
  if (tick == 60) world.remove(world.find_by_name("ball0"));
  if (tick == 62) world.add({.name = "heir", .key = 9, .position = {0, 4}, .shape = Box{1, 0.5_fx}});
  if (tick == 80) world.apply(ApplyForce{world.find_by_name("ball4"), {40, 0}});
  if (tick == 90) world.apply(IgnorePair{world.find_by_name("ball4"), world.find_by_name("floor")});
  if (tick == 110) world.set(world.find_by_name("hammer"), {.shape = Circle{0.5_fx}});
  if (tick == 120) world.set(world.find_by_name("mover"), {.frozen = true});
  if (tick == 130) world.remove(world.find_by_name("box4"));
}

/// A step and then the next tick's changes, so that what is saved between calls has them waiting.
inline void advance(World& world) {
  world.step();
  meddle(world);
}

inline World busy_world_at(uint64_t tick) {
  World world = busy_world();
  while (world.tick() < tick) advance(world);
  return world;
}

}  // namespace fixstep::test
