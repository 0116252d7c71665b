#pragma once

#include <string>

#include "fixstep/character.hpp"
#include "support/game_scenes.hpp"

namespace fixstep::game {

enum class Build { Box, Capsule, Circle, SmallCircle };

/// A character whose origin is at its feet, in a world of its own. Lengths are given and read in metres.
struct CharacterRig {
  CharacterRig(Build shape, uint32_t tick_rate, double units_per_metre)
      : build(shape), rate(tick_rate), unit(units_per_metre), world{{.tick_rate = tick_rate, .gravity = at(0, -10)}} {}

  [[nodiscard]] Fixed length(double metres) const { return Fixed::from_raw(std::llround(metres * unit * 0x1p32)); }
  [[nodiscard]] Vec2 at(double x, double y) const { return {length(x), length(y)}; }
  [[nodiscard]] Box box(double width, double height) const { return {length(width), length(height)}; }
  [[nodiscard]] double half_width() const { return build == Build::SmallCircle ? 0.15 : 0.4; }
  [[nodiscard]] int ticks(double seconds) const { return static_cast<int>(std::ceil(seconds * rate)); }
  [[nodiscard]] double x(BodyId body) const { return real(position(world, body).x) / unit; }
  [[nodiscard]] double y(BodyId body) const { return real(position(world, body).y) / unit; }
  [[nodiscard]] double x() const { return x(hero.body); }
  [[nodiscard]] double y() const { return y(hero.body); }

  BodyId block(double left, double right, double bottom, double top) {
    return add_block(world, at((left + right) / 2, (bottom + top) / 2), box(right - left, top - bottom));
  }
  BodyId crate(double middle, double bottom, double width, double height, Fixed mass = 1) {
    return world.add(
        {.position = at(middle, bottom + height / 2), .shape = box(width, height), .mass = mass, .friction = 0.5_fx});
  }

  void spawn(double feet_x, double feet_y, double step_height = 0, Fixed mass = 1) {
    const Fixed radius = length(half_width());
    const Shape shape = build == Build::Box       ? Shape{box(0.8, 1.6), at(0, 0.8)}
                        : build == Build::Capsule ? Shape{Capsule{length(1.6), radius}, at(0, 0.8), half_pi}
                                                  : Shape{Circle{radius}, {0, radius}};
    hero = {
        .body = world.add(
            {.position = at(feet_x, feet_y), .shapes = std::vector{shape}, .mass = mass, .response = Response::Slide}),
        .step_height = length(step_height)};
  }

  /// Returns the number of ticks that ended in the air.
  int walk(double pace, int count) {
    int airborne = 0;
    for (int tick = 0; tick < count; ++tick) {
      drive_character(world, hero, {.walk = length(pace)});
      world.step();
      find_ground(world, hero);
      airborne += hero.grounded() ? 0 : 1;
    }
    return airborne;
  }

  Build build;
  uint32_t rate;
  double unit;
  World world;
  Character hero;
};

/// Calls `check(rig)` with an empty world for each shape and tick rate, in metres and in pixels.
template <class Check>
void for_each_rig(Check check) {
  for (const Build build : {Build::Box, Build::Capsule, Build::Circle, Build::SmallCircle}) {
    for (const auto& [rate, unit] : {std::pair{20U, 1}, {30U, 50}, {60U, 1}, {240U, 32}}) {
      SCOPED_TRACE("build " + std::to_string(static_cast<int>(build)) + " at " + std::to_string(rate));
      CharacterRig rig{build, rate, static_cast<double>(unit)};
      check(rig);
    }
  }
}

}  // namespace fixstep::game
