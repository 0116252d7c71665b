#include "fixstep/debug_draw.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

#include "support/sample_worlds.hpp"

namespace fixstep {
namespace {

using namespace literals;
using namespace sample;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// Writes each call as a line, with its points rounded to a tenth.
class Transcript final : public DebugDraw {
 public:
  static std::vector<std::string> of(const World& world, const DrawOptions& options = {}) {
    Transcript transcript;
    draw_world(world, transcript, options);
    return transcript.lines_;
  }

  void bounds(const Bounds& box) override { add("bounds", std::array{box.min, box.max}); }
  void circle(Vec2 center, Fixed radius, Fixed angle, const DrawnShape& shape) override {
    add(label("circle", shape), std::array{center, Vec2{radius, angle}});
  }
  void capsule(Vec2 a, Vec2 b, Fixed, const DrawnShape& shape) override {
    add(label("capsule", shape), std::array{a, b});
  }
  void polygon(std::span<const Vec2> points, const DrawnShape& shape) override { add(label("polygon", shape), points); }
  void chain(std::span<const Vec2> points, bool loop, const DrawnShape& shape) override {
    add(label(loop ? "loop" : "chain", shape), points);
  }
  void joint(JointId, JointType, Vec2 a, Vec2 b) override { add("joint", std::array{a, b}); }
  void contact(Vec2 point, Vec2 normal, const ShapeRef&, const ShapeRef&) override {
    add("contact", std::array{point, normal});
  }
  void cell(Vec2 min, Vec2 max, uint32_t parts) override {
    add("cell of " + std::to_string(parts), std::array{min, max});
  }

 private:
  static std::string label(const std::string& kind, const DrawnShape& shape) {
    return kind + (shape.enabled ? "" : " off") + (shape.sensor ? " sensor" : "") +
           (shape.asleep && shape.type == BodyType::Dynamic ? " asleep" : "");
  }

  void add(const std::string& head, std::span<const Vec2> points) {
    std::ostringstream line;
    line << head;
    for (const Vec2 point : points) line << ' ' << Vec2{round(point.x * 10) / 10, round(point.y * 10) / 10};
    lines_.push_back(line.str());
  }

  std::vector<std::string> lines_;
};

TEST(DebugDraw, PlacesEachKindOfShapeInTheWorld) {
  World world({.bounds = Bounds{{-50, -60}, {70, 80}}});
  world.add({.type = BodyType::Static,
             .position = {10, 0},
             .angle = half_pi,
             .shapes = std::vector<Shape>{{Circle{2}, {1, 0}},
                                          {Box{4, 2}},
                                          {Capsule{6, 1}, {0, 0}, half_pi},
                                          {Capsule{1, 1}},
                                          {Polygon{{{0, 0}, {1, 0}, {0, 1}}}},
                                          {Chain{{{0, 0}, {5, 0}}}}}});
  EXPECT_THAT(Transcript::of(world),
              ElementsAre("bounds (-50, -60) (70, 80)", "circle (10, 1) (2, 1.6)",
                          "polygon (11, -2) (11, 2) (9, 2) (9, -2)", "capsule (12, 0) (8, 0)",
                          "circle (10, 0) (1, 1.6)", "polygon (10, 0) (10, 1) (9, 0)", "chain (10, 0) (10, 5)"));
}

TEST(DebugDraw, TellsSleepersSensorsAndWhatIsOff) {
  World world;
  world.add({.shape = Circle{1}});
  world.add({.type = BodyType::Static, .position = {5, 0}, .shape = Circle{1}, .pocket = true});
  world.add({.position = {9, 0}, .shape = Circle{1}, .enabled = false});
  for (int tick = 0; tick < 300; ++tick) world.step();
  EXPECT_THAT(Transcript::of(world), ElementsAre("circle asleep (0, 0) (1, 0)", "circle sensor (5, 0) (1, 0)"));
  EXPECT_THAT(Transcript::of(world, {.disabled = true}).back(), testing::StartsWith("circle off"));
}

TEST(DebugDraw, DrawsJointsBetweenTheirAnchors) {
  World world;
  const BodyId a = world.add({.angle = half_pi, .shape = Box{1, 1}});
  const BodyId b = world.add({.position = {5, 0}, .shape = Box{1, 1}});
  world.add_joint({.a = a, .b = b, .anchor_a = {1, 0}, .anchor_b = {0, 2}});
  world.add_joint({.type = JointType::Target, .b = b, .target = {7, 7}});
  EXPECT_THAT(Transcript::of(world, {.shapes = false}), ElementsAre("joint (0, 1) (5, 2)", "joint (7, 7) (5, 0)"));
}

TEST(DebugDraw, ShowsWhereABoxRestsEvenAsleepButNotOnceItIsGone) {
  World world({.gravity = {0, -10}});
  world.add({.type = BodyType::Static, .position = {0, -1}, .shape = Box{20, 2}});
  const BodyId box = world.add({.position = {3, 1}, .shape = Box{2, 2}});
  for (int tick = 0; tick < 300; ++tick) world.step();
  EXPECT_THAT(Transcript::of(world, {.shapes = false}),
              UnorderedElementsAre("contact (2, 0) (0, 1)", "contact (4, 0) (0, 1)"));
  world.remove(box);
  EXPECT_THAT(Transcript::of(world, {.shapes = false}), ElementsAre());
}

TEST(DebugDraw, ShowsABounceForOneTick) {
  World world(exact_settings());
  world.set_velocity(add_disc(world, {0, 0}, 0), {64, 0});
  add_disc(world, {1.5_fx, 0}, 0);
  world.step();
  EXPECT_THAT(Transcript::of(world, {.shapes = false}), ElementsAre("contact (1, 0) (1, 0)"));
  world.step();
  EXPECT_THAT(Transcript::of(world, {.shapes = false}), ElementsAre());
}

TEST(DebugDraw, ShowsTheGridOnlyWhenAsked) {
  World world(exact_settings());
  for (int i = 0; i < 40; ++i) add_disc(world, {10 * i, 0}, 0);
  world.step();
  EXPECT_THAT(Transcript::of(world, {.shapes = false}), ElementsAre());
  // The discs are much farther apart than they are wide, so no two share a cell.
  EXPECT_THAT(Transcript::of(world, {.shapes = false, .grid = true}),
              testing::AllOf(testing::SizeIs(40), testing::Each(testing::StartsWith("cell of 1 "))));
}

}  // namespace
}  // namespace fixstep
