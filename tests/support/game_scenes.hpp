#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "fixstep/contacts.hpp"
#include "fixstep/decimal.hpp"
#include "fixstep/math.hpp"
#include "fixstep/world.hpp"

namespace fixstep::game {

using namespace fixstep::literals;

inline double real(Fixed value) { return static_cast<double>(value.raw()) / static_cast<double>(Fixed::raw_one); }

inline testing::AssertionResult is_near(Vec2 value, double x, double y, double tolerance = 1e-4) {
  if (std::abs(real(value.x) - x) <= tolerance && std::abs(real(value.y) - y) <= tolerance)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "(" << real(value.x) << ", " << real(value.y) << ") is not (" << x << ", " << y
                                     << ")";
}

inline const Circle ball{0.5_fx};
inline const WorldSettings side_view{.gravity = {0, -10}};

inline BodyId add_block(World& world, Vec2 position, const Geometry& shape) {
  return world.add({.type = BodyType::Static, .position = position, .shape = shape});
}

/// Its top is at y = 0.
inline BodyId add_floor(World& world) { return add_block(world, {0, -0.5_fx}, Box{200, 1}); }

inline BodyId add_zone(World& world, Vec2 position, const Geometry& shape, BodyType type = BodyType::Static) {
  return world.add({.type = type, .position = position, .shape = shape, .sensor = true});
}

inline BodyId add_kinematic(World& world, Vec2 position, Vec2 velocity, const Geometry& shape) {
  return world.add({.type = BodyType::Kinematic, .position = position, .velocity = velocity, .shape = shape});
}

inline BodyId add_mover(World& world, Vec2 position, Vec2 velocity = {}, const Geometry& shape = ball,
                        Response response = Response::Slide) {
  return world.add({.position = position, .velocity = velocity, .shape = shape, .response = response});
}

inline Vec2 position(const World& world, BodyId body) { return world.state(body).position; }

/// Gives the events, with their times counted in ticks from the start of the run.
inline std::vector<Event> run(World& world, int ticks) {
  std::vector<Event> events;
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    for (const Event& event : world.events()) events.emplace_back(event).time += tick;
  }
  return events;
}

using Types = std::vector<EventType>;

inline Types types(const std::vector<Event>& events) {
  Types all;
  for (const Event& event : events) all.push_back(event.type);
  return all;
}

inline std::vector<BodyContact> contacts(const World& world, BodyId body) {
  std::vector<BodyContact> all(16);
  all.resize(contacts_of(world, body, all).count);
  return all;
}

}  // namespace fixstep::game
