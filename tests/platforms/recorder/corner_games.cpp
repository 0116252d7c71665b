// Games that reach what ordinary ones do not: overcrowding, empty space, sleepers and bodies with many contacts.
#include "games.hpp"

namespace fixstep::recorder {
namespace {

using namespace literals;

/// Bodies spawned on one point, or nearly, keep only their nearest neighbors.
void record_overcrowding(const std::filesystem::path& replay) {
  World world;
  for (int number = 0; number < 40; ++number) {
    const Fixed nudge = Fixed::ratio(number % 5, 32);
    const Geometry shape = number % 8 < 2 ? Geometry{Box{1, 1}} : Geometry{Circle{0.5_fx}};
    world.add({.position = {nudge, 0}, .shape = shape, .response = Response::Push});
    world.add({.position = {20, nudge}, .shape = shape});
  }
  record(world, replay, 10);
}

/// Pairs that meet beside a post, spread over millions of units, so that both grids wrap.
void record_sparse(const std::filesystem::path& replay) {
  World world;
  for (int number = 0; number < 96; ++number) {
    const Vec2 place{(number / 4 * 7 % 24 - 12) * 700'000 + number % 4 * 8, (number / 4 - 12) * 700'000};
    world.add({.type = BodyType::Static, .position = place, .shape = Box{1, 1}});
    if (number % 2 != 0) continue;
    world.add({.position = place + Vec2{1.25_fx, 0}, .shape = Circle{0.5_fx}, .restitution = 1});
    world.add({.position = place + Vec2{3, 0.25_fx}, .velocity = {-20, 0}, .shape = Circle{0.5_fx}, .restitution = 1});
  }
  record(world, replay, 12);
}

/// A plank under more crates than the solver has colors, a hinge on a turning kinematic body, and a crowd that is left
/// to fall asleep before a runner and a slider wake it.
void record_sleepers(const std::filesystem::path& replay) {
  World world{{.tick_rate = 20, .gravity = {0, -10}}};
  std::vector<Vec2> ground;
  for (int x = -20; x <= 20; ++x) ground.push_back({x, 0});
  world.add({.type = BodyType::Static, .shape = Chain{ground}});
  world.add({.position = {0, 0.5_fx}, .shape = Box{36, 1}, .mass = 40});
  for (int x = -17; x <= 17; ++x) world.add({.position = {x, 1.25_fx}, .shape = Box{0.5_fx, 0.5_fx}});

  const BodyId crank = world.add({.type = BodyType::Kinematic, .position = {0, 20}, .angular_velocity = 3});
  const BodyId rod = world.add({.position = {2, 20}, .shape = Capsule{2, 0.25_fx}});
  world.add_joint({.type = JointType::Revolute, .a = crank, .b = rod, .anchor_a = {1, 0}, .anchor_b = {-1, 0}});

  BodyDef unit{.shape = Circle{0.5_fx}, .gravity_scale = 0, .response = Response::Push};
  for (int x = 0; x < 6; ++x) {
    unit.position = Vec2{x, 40};
    world.add(unit);
  }
  record(world, replay, 45, [&] {
    if (world.tick() != 30) return;
    unit.position = Vec2{-1.5_fx, 40.25_fx};
    unit.velocity = Vec2{6, 0};
    world.add(unit);
    world.add({.position = {5, 3}, .velocity = {2, -4}, .shape = Box{1, 1}, .response = Response::Slide});
  });
}

}  // namespace

std::vector<Game> corner_games() {
  return {
      {"corner-heaps", record_overcrowding}, {"corner-sparse", record_sparse}, {"corner-sleepers", record_sleepers}};
}

}  // namespace fixstep::recorder
