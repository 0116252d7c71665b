// Worlds that are large enough for every stage to split its work over threads. Their bodies start on a grid and mostly
// at rest, which keeps the files small.
#include "fixstep/random.hpp"
#include "games.hpp"

namespace fixstep::recorder {
namespace {

using namespace literals;

/// One body in 16 starts to move.
void add_grid(World& world, BodyDef body, int columns, int rows, Vec2 pitch, int top_speed) {
  Random random{4};
  for (int number = 0; number < columns * rows; ++number) {
    body.position = Vec2{pitch.x * (number % columns), pitch.y * (number / columns)};
    const Vec2 velocity{random.next_int(-top_speed, top_speed), random.next_int(-top_speed, top_speed)};
    body.velocity = random.next_int(0, 15) == 0 ? velocity : Vec2{};
    world.add(body);
  }
}

void record_large_crowd(const std::filesystem::path& replay) {
  World world{presets::crowd()};
  add_grid(world, {.shape = Circle{0.53125_fx}}, 65, 64, {1, 1}, 8);
  world.add({.type = BodyType::Static, .position = {20, 20}, .shape = Box{7, 3}});
  record(world, replay, 4);
}

void record_large_gas(const std::filesystem::path& replay) {
  World world{{.sleep = false}};
  add_grid(world, {.shape = Circle{0.5_fx}, .restitution = 1}, 48, 46, {1, 1}, 0);
  for (int row = 0; row < 46; row += 9) {
    world.add({.position = {-1, row + 0.25_fx}, .velocity = {row + 5, 1}, .shape = Circle{0.375_fx}, .restitution = 1});
  }
  record(world, replay, 4);
}

void record_large_stacks(const std::filesystem::path& replay) {
  World world{presets::rigid()};
  world.add({.type = BodyType::Static, .position = {0, -1}, .shape = Box{5000, 1}});
  add_grid(world, {.shape = Box{1, 1}}, 1040, 2, {2, 1}, 1);
  record(world, replay, 4);
}

/// Each body is tied to its left and upper neighbors, and the top row is static.
void record_large_net(const std::filesystem::path& replay) {
  constexpr int columns = 64;
  World world{presets::rigid()};
  std::vector<BodyId> knots;
  for (int number = 0; number < 34 * columns; ++number) {
    const BodyId knot = world.add({.type = number < columns ? BodyType::Static : BodyType::Dynamic,
                                   .position = {number % columns, -(number / columns)},
                                   .shape = Circle{0.375_fx}});
    if (number >= columns) {
      JointDef hinge{.type = JointType::Revolute, .a = knots[knots.size() - columns], .b = knot, .anchor_b = {0, 1}};
      if (number % 3 == 0) hinge.upper = 0;
      world.add_joint(hinge);
      if (number % columns % 4 == 1) world.add_joint({.a = knots.back(), .b = knot});
    }
    knots.push_back(knot);
  }
  world.set_velocity(knots[knots.size() - 3], {5, 1});
  record(world, replay, 4);
}

}  // namespace

std::vector<Game> large_games() {
  return {{"large-crowd", record_large_crowd},
          {"large-gas", record_large_gas},
          {"large-stacks", record_large_stacks},
          {"large-net", record_large_net}};
}

}  // namespace fixstep::recorder
