#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "fixstep/world.hpp"

namespace fixstep::rig {

inline constexpr double tau = 2 * std::numbers::pi;

inline Fixed fx(double value) { return Fixed::from_double(value); }
inline Vec2 at(double x, double y) { return {fx(x), fx(y)}; }

/// Gravity of 10, and no sleep.
inline WorldSettings earth() { return {.gravity = {0, -10}, .sleep = false}; }
inline WorldSettings space() { return {.sleep = false}; }

inline BodyId add_post(World& world, Vec2 position = {}) {
  return world.add({.type = BodyType::Static, .position = position});
}

/// Its inertia is mass * radius^2 / 2.
inline BodyId add_disc(World& world, Vec2 position, double radius = 0.5, double mass = 1) {
  return world.add({.position = position, .shape = Circle{fx(radius)}, .mass = fx(mass)});
}

inline void run(World& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.step();
}

inline double x_of(const World& world, BodyId body) { return world.state(body).position.x.to_double(); }
inline double y_of(const World& world, BodyId body) { return world.state(body).position.y.to_double(); }
inline double angle_of(const World& world, BodyId body) { return world.state(body).angle.to_double(); }
inline double spin_of(const World& world, BodyId body) { return world.state(body).angular_velocity.to_double(); }

/// Steps the world, and gives the mean time between the moments at which `read()` falls through zero.
template <class Read>
double period_of(World& world, int ticks, Read read) {
  std::vector<double> crossings;
  double before = read();
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    const double now = read();
    if (before > 0 && now <= 0) crossings.push_back(tick + before / (before - now));
    before = now;
  }
  if (crossings.size() < 2) return 0;
  return (crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1) /
         world.settings().tick_rate;
}

template <class Change>
void edit(World& world, JointId joint, Change change) {
  JointDef def = world.definition(joint);
  change(def);
  world.apply(SetJoint{joint, def});
}

inline WorldSettings sleepy_earth() { return {.gravity = {0, -10}}; }
inline bool asleep(const World& world, BodyId body) { return world.state(body).asleep; }

}  // namespace fixstep::rig
