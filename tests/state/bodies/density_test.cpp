#include <gmock/gmock.h>

#include "fixstep/scene.hpp"
#include "fixstep/snapshot.hpp"
#include "support/scales.hpp"

namespace fixstep::test {
namespace {

using testing::HasSubstr;

double mass_of(const World& world, BodyId body) { return world.mass(body).to_double(); }

/// A handle of area 4 at the origin, and a head of area 1 and density 12 at x = 4.
std::vector<Shape> hammer() { return {{Box{4, 1}}, {.geometry = Box{1, 1}, .offset = {4, 0}, .density = 12}}; }

TEST(Density, GivesTheMassOfEachShapeAtAnySize) {
  for (const double size : {0.002, 1.0, 30'000.0}) {
    const double density = size < 1 ? 1000 : size > 1 ? 1.0 / 1024 : 0.5;
    const Fixed one = fx(size);
    const std::vector<std::pair<Geometry, double>> areas{{Box{2 * one, 3 * one}, 6},
                                                         {Circle{one}, pi},
                                                         {Capsule{3 * one, one}, 2 + pi},
                                                         {Polygon{{{0, 0}, {3 * one, 0}, {0, one}}}, 1.5}};
    for (const auto& [shape, area] : areas) {
      World world;
      const BodyId body = world.add({.shape = shape, .density = fx(density)});
      EXPECT_NEAR(mass_of(world, body) / (density * size * size), area, area * 1e-6) << size;
    }
  }
}

TEST(Density, OfEachShapeGivesTheCenterAndTheInertia) {
  // Masses of 4 at 0 and 12 at 4 balance at 3. The inertia is 4 (17/12 + 9) + 12 (2/12 + 1).
  World world;
  const BodyId body = world.add({.shapes = hammer()});
  EXPECT_NEAR(mass_of(world, body), 16, 1e-6);
  EXPECT_NEAR(world.columns().center[body.index].x.to_double(), 3, 1e-6);
  world.apply(ApplyAngularImpulse{body, 167});
  EXPECT_NEAR(look(world, body).spin, 3, 1e-5);
}

TEST(Density, StillSpreadsAMassThatIsSetLater) {
  // Masses of 4 * 6 at 0 and 12 at 4 balance at 4/3.
  World world;
  const BodyId body = world.add({.shapes = hammer(), .density = 6});
  world.set(body, {.mass = 5});
  EXPECT_EQ(world.mass(body), 5);
  EXPECT_NEAR(world.columns().center[body.index].x.to_double(), 4.0 / 3, 1e-6);
}

TEST(Density, AndMassReplaceEachOther) {
  World world{{.defaults = {.shape = Box{2, 2}, .density = 3}}};
  const BodyId body = world.add({});
  EXPECT_NEAR(mass_of(world, body), 12, 1e-6);
  EXPECT_EQ(world.mass(world.add({.mass = 5})), 5);
  world.set(body, {.shape = Box{1, 2}});
  EXPECT_NEAR(mass_of(world, body), 6, 1e-6);
  world.set(body, {.mass = 7});
  world.set(body, {.shape = Box{5, 2}});
  EXPECT_EQ(world.mass(body), 7);
  EXPECT_FALSE(world.definition(body).density);
  world.set(body, {.density = 2});
  EXPECT_NEAR(mass_of(world, body), 20, 1e-6);
  EXPECT_EQ(world.mass(world.add(world.definition(body))), world.mass(body));
  EXPECT_EQ(load_snapshot(save_snapshot(world)).mass(body), world.mass(body));
  EXPECT_THAT(refusal_of(world, [&] { world.add({.mass = 1, .density = 1}); }), HasSubstr("not both"));
}

TEST(Density, OfShapesOnlySpreadsAMassThatIsGivenWithThem) {
  World world;
  const BodyId body = world.add({.shapes = hammer(), .mass = 2});
  world.apply(SetShapeEnabled{body, 1, false});
  EXPECT_EQ(world.mass(body), 2);
  EXPECT_NEAR(world.columns().center[body.index].x.to_double(), 3, 1e-6);
  EXPECT_EQ(world.mass(world.add(world.definition(body))), 2);
}

TEST(Density, InASceneTheBodysOwnKeyBeatsTheDefault) {
  const auto masses = [](const std::string& defaults) {
    const World world = make_world(parse_scene(R"({"format": "fixstep-scene", "version": 1, "defaults": {)" + defaults +
                                               R"(, "shape": {"type": "box", "width": 2, "height": 2}},
      "bodies": [{}, {"mass": 5}, {"density": 2}, {"shape": {"type": "box", "width": 1, "height": 1, "density": 9}}]})"));
    std::vector<double> all;
    for (const BodyId body : world.bodies()) all.push_back(mass_of(world, body));
    return all;
  };
  EXPECT_THAT(masses(R"("mass": 3)"), testing::Pointwise(testing::DoubleNear(1e-6), {3, 5, 8, 9}));
  EXPECT_THAT(masses(R"("density": 3)"), testing::Pointwise(testing::DoubleNear(1e-6), {12, 5, 8, 9}));
}

TEST(Density, CountsDisabledShapesAndOnlyLoneSensors) {
  World world{{.defaults = {.density = 2}}};
  const Shape solid{Box{1, 1}};
  const Shape sensor{.geometry = Box{3, 1}, .sensor = true};
  const Shape off{.geometry = Box{5, 1}, .enabled = false};
  EXPECT_NEAR(mass_of(world, world.add({.shapes = std::vector{solid, sensor, off}})), 12, 1e-6);
  EXPECT_NEAR(mass_of(world, world.add({.shapes = std::vector{sensor}})), 6, 1e-6);
  EXPECT_EQ(world.mass(world.add({})), 1);
}

TEST(Density, ThatGivesAMassOutOfRangeChangesNothing) {
  World world{{.defaults = {.density = 1000}}};
  const BodyId floor = world.add({.type = BodyType::Static, .shape = Box{limits::max_size, limits::max_size}});
  const BodyId body = world.add({.shape = Box{1, 1}});
  EXPECT_THAT(refusal_of(world, [&] { world.set(floor, {.type = BodyType::Dynamic}); }), HasSubstr("or more"));
  EXPECT_THAT(refusal_of(world, [&] { world.set(body, {.density = 0}); }),
              HasSubstr("density: gives the shapes a mass of 0, and a mass must be from 0.0001 to 100000000"));
  const std::vector<BodyDef> batch{{.shape = Box{1, 1}}, {.shape = Box{1000, 1000}}};
  EXPECT_THAT(refusal_of(world, [&] { world.add_all(batch); }), HasSubstr("bodies[1].density"));
}

TEST(Density, DecidesHowTwoCratesShareABlow) {
  // Masses of 1 and 2 x 4 that stick together keep a ninth of the speed.
  at_each_scale([](const GameScale& game) {
    World world = game.side_view();
    world.add(ground(game.meter, 0));
    const Fixed side = game.length(1);
    world.add({.position = game.at(-3, 0.5), .velocity = game.at(9, 0), .shape = Box{side, side}, .density = 1});
    const BodyId heavy = world.add({.position = game.at(0, 0.5), .shape = Box{4 * side, side}, .density = 2});
    play(world, game.ticks(1));
    EXPECT_NEAR(look(world, heavy).vx / game.meter, 1, 0.01);
  });
}

}  // namespace
}  // namespace fixstep::test
