// Flicks one piece at another, and plays until both are at rest. Every machine prints the same two numbers.
#include <fixstep/fixstep.hpp>
#include <iostream>

int main() {
  using namespace fixstep::literals;
  fixstep::World world{fixstep::presets::flick()};  // settings, and defaults for its bodies
  auto striker = world.add({.position = {0, -3}, .shape = fixstep::Circle{0.4_fx}});
  world.add({.position = {0.1_fx, 2}, .shape = fixstep::Circle{0.4_fx}});
  world.set_velocity(striker, {0, 12});
  fixstep::run_until_settled(world);
  std::cout << world.tick() << ' ' << world.hash() << '\n';
}
