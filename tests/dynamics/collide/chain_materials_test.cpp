#include <gmock/gmock.h>

#include "support/scales.hpp"

namespace fixstep::test {
namespace {

/// The restitution that a ball of restitution 1 meets when it is thrown from a point.
double restitution_met(const Chain& chain, Vec2 from, Vec2 velocity) {
  World world{{.restitution_mixing = Mixing::Min}};
  world.add({.type = BodyType::Static, .shapes = std::vector<Shape>{{.geometry = chain, .restitution = fx(0.9)}}});
  const BodyId body = world.add({.position = from, .velocity = velocity, .shape = Circle{fx(0.5)}, .restitution = 1});
  play(world, 60);
  return look(world, body).speed() / length(velocity).to_double();
}

TEST(ChainMaterials, EachSegmentKeepsItsEntryWherePointsRepeat) {
  const std::vector<SurfaceMaterial> materials{{fx(0.1)}, {fx(0.2)}, {fx(0.3)}, {}, {fx(0.5)}, {fx(0.6)}};
  const Chain room{{{0, 0}, {10, 0}, {10, 0}, {10, 10}, {0, 10}, {0, 0}}, true, materials};
  EXPECT_NEAR(restitution_met(room, {5, 5}, {0, -6}), 0.1, 1e-6);
  EXPECT_NEAR(restitution_met(room, {5, 5}, {6, 0}), 0.3, 1e-6);
  EXPECT_NEAR(restitution_met(room, {5, 5}, {0, 6}), 0.9, 1e-6);
  EXPECT_NEAR(restitution_met(room, {5, 5}, {-6, 0}), 0.5, 1e-6);
  const Chain wedge{{{0, 0}, {10, 0}, {0, 10}}, true, {{}, {}, {fx(0.4)}}};
  EXPECT_NEAR(restitution_met(wedge, {3, 3}, {-3, 0}), 0.4, 1e-6);
}

TEST(ChainMaterials, ACrateCrossesIceAndStopsInMud) {
  // It starts on ice at 6, and friction of 0.5 stops it in 6^2 / (2 x 5) = 3.6.
  at_each_scale([](const GameScale& game) {
    World world = game.side_view();
    WorldSettings settings = world.settings();
    settings.friction_mixing = Mixing::Min;
    world.apply(SetWorld{settings});
    const Chain slope{{game.at(-10, 0), game.at(0, 0), game.at(10, 0)}, false, {{.friction = 0}, {}}};
    world.add({.type = BodyType::Static, .shape = slope, .friction = fx(0.5)});
    const BodyId body =
        world.add(moving(crate(-6 * game.meter, 0.1 * game.meter, game.meter, 0.2 * game.meter, 1), 6 * game.meter, 0));
    play(world, game.ticks(0.5));
    EXPECT_NEAR(look(world, body).vx / game.meter, 6, 1e-3);
    play(world, game.ticks(3));
    // The mud takes hold somewhere between the crate's two ends.
    EXPECT_NEAR(look(world, body).x / game.meter, 3.6, 0.5);
  });
}

TEST(ChainMaterials, AWrongCountOrValueIsRefused) {
  World world;
  const auto add = [&](std::vector<SurfaceMaterial> materials) {
    const Chain chain{{{0, 0}, {1, 0}, {2, 1}}, false, std::move(materials)};
    return refusal_of(world, [&] { world.add({.type = BodyType::Static, .shape = chain}); });
  };
  EXPECT_THAT(add({{}, {}, {}}), testing::HasSubstr("shape.materials: must have one entry for each segment"));
  EXPECT_THAT(add({{}, {.restitution = 2}}), testing::HasSubstr("shape.materials[1].restitution"));
}

}  // namespace
}  // namespace fixstep::test
