#include "fixstep/scene.hpp"

#include <gmock/gmock.h>

#include "fixstep/snapshot.hpp"
#include "io/scene/scene_contents.hpp"

namespace fixstep {
namespace {

using namespace literals;
using testing::AllOf;
using testing::HasSubstr;

std::string scene_text(const std::string& sections) {
  return R"({"format": "fixstep-scene", "version": 1, )" + sections + "}";
}

Scene scene_of(const std::string& sections) { return parse_scene(scene_text(sections)); }

std::string error_of_text(const std::string& text) {
  try {
    parse_scene(text, "level.json");
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string error_of(const std::string& sections) { return error_of_text(scene_text(sections)); }
std::string body_error(const std::string& keys) { return error_of(R"("bodies": [{}, {)" + keys + "}]"); }

World play(const Scene& scene) {
  World world = make_world(scene);
  for (ScenePlayer player{scene}; !player.finished(world); world.step()) player.apply_due(world);
  return world;
}

TEST(Scene, NumbersNeverPassThroughADouble) {
  // 9999999 + 2^-32 needs 56 bits, and 2^-33 is a tie.
  const Scene scene = scene_of(R"("bodies": [{"position": [9999999.0000000002, -1.16415321826934814453125e-10],
                                              "key": 18446744073709551615}, {"key": -2}])");
  const auto& contents = detail::SceneContents::of(scene);
  EXPECT_EQ(contents.bodies[0].position->x.raw(), (int64_t{9999999} << 32) + 1);
  EXPECT_EQ(contents.bodies[0].position->y.raw(), -1);
  EXPECT_EQ(*contents.bodies[0].key, UINT64_MAX);
  EXPECT_EQ(*contents.bodies[1].key, UINT64_MAX - 1);
}

TEST(Scene, AWholeNumberMayBeSpelledAnyWay) {
  for (const std::string sixty : {"60", "60.0", "6e1", "0.06E+3", "6000e-2"}) {
    EXPECT_EQ(scene_of(R"("run": {"ticks": )" + sixty + "}").run().ticks, 60U) << sixty;
  }
  EXPECT_EQ(scene_of(R"("run": {"ticks": -0.0e99})").run().ticks, 0U);
  EXPECT_THAT(error_of(R"("run": {"ticks": 60.00000000000000000001})"), HasSubstr("must be a whole number"));
  for (const std::string bad : {"-1", "1000000001", "18446744073709551617", "1e300"}) {
    EXPECT_THAT(error_of(R"("run": {"ticks": )" + bad + "}"), HasSubstr("must be from 0 to 1000000000")) << bad;
  }
}

TEST(Scene, CommentsAndCommasInsideTextStay) {
  const std::string text =
      "// a level\r\n{\"format\": \"fixstep-scene\", /* \"x\", */ \"version\": 1,\r\n"
      R"("bodies": [{"name": "a // \"b\",] \u00e9", "type": "STATIC", "position": [1, 2,],}, /* more */],})";
  const BodyDef want{.name = "a // \"b\",] \xC3\xA9", .type = BodyType::Static, .position = {1, 2}};
  EXPECT_TRUE(detail::SceneContents::of(parse_scene(text)).bodies == std::vector{want});
}

TEST(Scene, AnErrorNamesFileLineColumnPathAndCause) {
  const std::string text =
      "{\"format\": \"fixstep-scene\", \"version\": 1, /* one\n two */\n"
      "\"bodies\": [{}, {\"name\": \"\xC3\xA9\", \"shape\": {\"type\": \"circle\", \"radius\": -1}}]}";
  EXPECT_THAT(error_of_text(text), testing::StartsWith("level.json:3:68: bodies[1].shape.radius: must be"));
  EXPECT_THAT(body_error(R"("shape": {"type": "circle", "radius": 0, "tag": 1})"),
              HasSubstr("bodies[1].shape.radius: "));
  EXPECT_THAT(body_error(R"("shapes": [{"type": "circle", "radius": 1}, {"type": "box", "width": 1, "height": 0}])"),
              HasSubstr("bodies[1].shapes[1].height: "));
}

TEST(Scene, SuggestsWhatWasMeant) {
  EXPECT_THAT(body_error(R"("frictoin": 1)"),
              HasSubstr(R"(bodies[1].frictoin: unknown key; did you mean "friction"?)"));
  EXPECT_THAT(body_error(R"("shape": {"type": "circle", "Radius": 1})"), HasSubstr(R"(did you mean "radius"?)"));
  EXPECT_THAT(body_error(R"("shape": {"tpye": "circle"})"), HasSubstr(R"(did you mean "type"?)"));
  EXPECT_THAT(body_error(R"("type": "statik")"), HasSubstr(R"(did you mean "static"?)"));
  EXPECT_THAT(body_error(R"("type": "wall")"), HasSubstr("the choices are dynamic, kinematic, static"));
  EXPECT_THAT(
      error_of(R"("bodies": [{"name": "striker"}], "commands": [{"tick": 0, "do": "remove_body", "body": "stiker"}])"),
      HasSubstr(R"(commands[0].body: no body is named "stiker"; did you mean "striker"?)"));
}

TEST(Scene, RefusesWhatIsAmbiguousOrMissing) {
  EXPECT_THAT(body_error(R"("mass": 1, "mass": 1)"), HasSubstr("bodies[1].mass: the key is repeated"));
  EXPECT_THAT(body_error(R"("mass": "2")"), HasSubstr(R"(must be a number, not the text "2")"));
  EXPECT_THAT(body_error(R"("mass": 1e999999999)"), HasSubstr("bodies[1].mass: the number is out of range"));
  EXPECT_THAT(body_error(R"("position": [1,5, 2])"), HasSubstr("never a comma"));
  EXPECT_THAT(body_error(R"("shape": {"type": "box", "width": 1})"), HasSubstr(R"("height" is missing)"));
  EXPECT_THAT(body_error(R"("shape": {"type": "circle", "radius": 1}, "shapes": [])"), HasSubstr("not both"));
  EXPECT_THAT(error_of(R"("defaults": {"name": "a"})"), HasSubstr("defaults.name: "));
  EXPECT_THAT(body_error(R"("name": "a\u0000b")"), HasSubstr("name: holds a zero character"));
  EXPECT_THAT(error_of(R"("bodies": [{"key": 7}, {"key": 7}])"), HasSubstr("bodies[1].key: "));
  EXPECT_THAT(error_of(R"("commands": [{"do": "set_gravity", "value": [0, 0]}])"), HasSubstr(R"("tick" is missing)"));
  EXPECT_THAT(error_of(R"("bodies": [,])"), HasSubstr("not valid JSON"));
  EXPECT_THAT(error_of_text(scene_text(R"("bodies": [])") + std::string("\0x", 2)), HasSubstr("a zero byte"));
  EXPECT_THAT(error_of_text(R"({"format": "fixstep-scene", "novelty": 1, "version": 2})"),
              HasSubstr("version 1, not 2"));
  EXPECT_THAT(error_of_text(std::string(100, '[')), HasSubstr("1:33: nests deeper"));
}

TEST(Scene, EveryCutOfAFileIsRefused) {
  const std::string text = scene_text(R"("bodies": [{"name": "\u00e9", "mass": 1.5e0, "sensor": true}] /* end */)");
  for (size_t size = 0; size < text.size(); ++size) {
    EXPECT_THAT(error_of_text(text.substr(0, size)), HasSubstr("level.json:1:")) << size;
  }
}

TEST(Scene, CommandsAreCheckedAtLoadAgainstTheWorldTheyWillMeet) {
  const std::string bodies =
      R"("bodies": [{"name": "a", "type": "static", "shape": {"type": "chain", "points": [[0, 0], [1, 0]]}}], )";
  const auto error = [&](const std::string& commands) {
    return error_of(bodies + R"("commands": [)" + commands + "]");
  };
  EXPECT_THAT(error(R"({"tick": 9, "do": "set_body", "body": "a", "value": {"type": "dynamic"}})"),
              AllOf(HasSubstr("commands[0]"), HasSubstr("chain")));
  EXPECT_THAT(error(R"({"tick": 9, "do": "set_world", "value": {"substeps": 0}})"),
              HasSubstr("commands[0].value.substeps"));
  const std::string again = R"({"tick": 9, "do": "add_body", "body": {"name": "a"}})";
  EXPECT_THAT(error(again), HasSubstr("commands[0].body.name"));
  EXPECT_EQ(error(again + R"(, {"tick": 8, "do": "remove_body", "body": "a"})"), "no error");
}

TEST(Scene, DefaultsComeFromTheSceneAndThenThePreset) {
  const Scene scene = scene_of(R"("world": {"tick_rate": 30, "preset": "flick"},
      "defaults": {"mass": 3, "inertia": 2, "shape": {"type": "circle", "radius": 2}},
      "bodies": [{}, {"mass": 4, "gyration_radius": 1, "shapes": [{"type": "box", "width": 1, "height": 1}]}],
      "commands": [{"tick": 1, "do": "add_body", "body": {}}])");
  const auto& contents = detail::SceneContents::of(scene);
  EXPECT_EQ(scene.settings().tick_rate, 30U);
  EXPECT_EQ(*contents.bodies[0].restitution, 0.85_fx);
  EXPECT_EQ(*contents.bodies[0].mass, 3);
  EXPECT_EQ(*contents.bodies[1].mass, 4);
  EXPECT_FALSE(contents.bodies[1].shape || contents.bodies[1].inertia);
  EXPECT_TRUE(std::get<AddBody>(contents.commands.command(contents.commands.entries[0])).body == contents.bodies[0]);
  const World world = make_world(scene);
  EXPECT_EQ(*world.definition(world.bodies()[1]).gyration_radius, 1);
}

TEST(ScenePlayer, PlaysByTickAndThenInFileOrder) {
  const World world = play(scene_of(R"("world": {"tick_rate": 64}, "bodies": [{"name": "a"}], "run": {"ticks": 96},
      "commands": [{"tick": 64, "do": "set_velocity", "body": "a", "value": [9, 9]},
                   {"tick": 64, "do": "set_velocity", "body": "a", "value": [0, 4]},
                   {"tick": 32, "do": "set_velocity", "body": "a", "value": [2, 0]}])"));
  EXPECT_EQ(world.state(world.find_by_name("a")).position, (Vec2{1, 2}));
}

TEST(ScenePlayer, ANameMeansWhoeverHasItAtThatTick) {
  const World world = play(scene_of(R"("bodies": [{"name": "a"}], "run": {"ticks": 9}, "commands": [
      {"tick": 0, "do": "teleport", "body": "a", "position": [1, 0]},
      {"tick": 0, "do": "teleport", "body": "old", "position": [9, 9]},
      {"tick": 1, "do": "set_body", "body": "a", "value": {"name": "old"}},
      {"tick": 2, "do": "teleport", "body": "a", "position": [9, 9]},
      {"tick": 3, "do": "add_body", "body": {"name": "a"}},
      {"tick": 4, "do": "teleport", "body": "a", "position": [2, 0]}])"));
  EXPECT_EQ(world.state(world.find_by_name("old")).position, (Vec2{1, 0}));
  EXPECT_EQ(world.state(world.find_by_name("a")).position, (Vec2{2, 0}));
}

TEST(ScenePlayer, SetWorldAndSetJointChangeOnlyTheGivenKeys) {
  const World world = play(scene_of(R"("world": {"tick_rate": 30, "bounds": {"min": [-9, -9], "max": [9, 9]}},
      "bodies": [{"name": "a"}, {"name": "b", "position": [2, 0]}], "run": {"ticks": 3},
      "joints": [{"name": "j", "type": "rope", "a": "a", "b": "b", "length": 3, "break_force": 900}],
      "commands": [{"tick": 0, "do": "set_gravity", "value": [0, -1]},
                   {"tick": 1, "do": "set_world", "value": {"sleep": false, "bounds": null}},
                   {"tick": 1, "do": "set_joint", "joint": "j", "value": {"length": 4}}])"));
  EXPECT_TRUE(world.settings() == (WorldSettings{.tick_rate = 30, .gravity = {0, -1}, .sleep = false}));
  const JointDef joint = world.definition(world.find_joint("j"));
  EXPECT_EQ(joint.type, JointType::Rope);
  EXPECT_EQ(*joint.length, 4);
  EXPECT_EQ(*joint.break_force, 900);
}

TEST(ScenePlayer, DoesNotSettleWhileCommandsArePending) {
  const World world = play(scene_of(R"("bodies": [{"name": "a"}], "run": {"until_settled": true},
      "commands": [{"tick": 50, "do": "set_velocity", "body": "a", "value": [0, 0]}])"));
  EXPECT_EQ(world.tick(), 51U);
}

TEST(ScenePlayer, FollowsItsWorldThroughARestore) {
  const Scene scene = scene_of(R"("commands": [{"tick": 1, "do": "add_body", "body": {"name": "a"}},
                                               {"tick": 1, "do": "teleport", "body": "a", "position": [5, 0]}])");
  World world = make_world(scene);
  ScenePlayer player{scene};
  world.step();
  const std::vector<uint8_t> saved = save_snapshot(world);
  player.apply_due(world);

  load_snapshot(saved, world);
  const BodyId heir_to_the_handle = world.add({});
  player.apply_due(world);
  EXPECT_EQ(world.state(heir_to_the_handle).position, Vec2{});
  EXPECT_EQ(world.state(world.find_by_name("a")).position, (Vec2{5, 0}));
}

TEST(ScenePlayer, KeepsItsSceneAndTheRunThatItWasMadeWith) {
  Scene scene = scene_of(R"("run": {"ticks": 9})");
  World world = make_world(scene);
  const ScenePlayer player{scene};
  scene.set_run({.ticks = 4});
  EXPECT_EQ(play(scene).tick(), 4U);
  scene = scene_of(R"("run": {"ticks": 1})");
  while (!player.finished(world)) world.step();
  EXPECT_EQ(world.tick(), 9U);
}

}  // namespace
}  // namespace fixstep
