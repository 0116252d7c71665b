// Steps a scene in C++, for bench/step.gd to compare with. Prints the microseconds that it took, and the last hash.
// usage: fixstep_godot_bench SCENE TICKS
#include <chrono>
#include <fixstep/scene.hpp>
#include <iostream>

int main(int count, char** words) {
  if (count != 3) return 2;
  fixstep::World world = fixstep::make_world(fixstep::load_scene(words[1]));
  const auto start = std::chrono::steady_clock::now();
  for (int ticks = std::stoi(words[2]); ticks > 0; --ticks) world.step();
  const auto spent = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
  std::cout << spent.count() << ' ' << static_cast<int64_t>(world.hash()) << '\n';
}
