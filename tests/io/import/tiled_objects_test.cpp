#include "io/import/maps.hpp"

namespace fixstep::maps {
namespace {

using namespace literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(TiledObjects, EachKindHasItsShape) {
  const Level level{map_of(objects(R"(
    <object name="box" x="10" y="20" width="8" height="4" rotation="90"/>
    <object name="disc" x="10" y="20" width="6" height="6"><ellipse/></object>
    <object name="oval" width="20" height="10"><ellipse/></object>
    <object name="pill" width="4" height="10"><capsule/></object>
    <object name="ell" x="100"><polygon points="0,0 2,0 2,8 10,8 10,10 0,10"/></object>
    <object name="ring"><polyline points="0,0 4,0 4,3 0,0"/></object>
    <object name="flat" width="6"/>
    <object id="9" x="3" y="4"><point/></object>
    <object name="sign" width="50" height="10"><text>Hello</text></object>)"))};
  EXPECT_EQ(level["box"].position, (Vec2{8, -24}));
  EXPECT_EQ(level["box"].angle, -pi * 90 / 180);
  EXPECT_THAT(level.shapes("box"), ElementsAre(Shape{Box{8, 4}}));
  EXPECT_EQ(level["disc"].position, (Vec2{13, -23}));
  EXPECT_THAT(level.shapes("disc"), ElementsAre(Shape{Circle{3}}));
  EXPECT_EQ(bounding_box(level.shapes("oval").at(0).geometry, {}), (Aabb{{-10, -5}, {10, 5}}));
  EXPECT_THAT(level.shapes("pill"), ElementsAre(Shape{Capsule{10, 2}, {}, -half_pi}));
  EXPECT_EQ(ray_cast(level.world, {{105, 0}, {105, -20}}).value().point.y, -8);
  EXPECT_THAT(level.shapes("ring"), ElementsAre(Shape{Chain{{{0, 0}, {4, 0}, {4, -3}}, true}}));
  EXPECT_THAT(level.shapes("flat"), ElementsAre(Shape{Chain{{{-3, 0}, {3, 0}}}}));
  EXPECT_EQ(level["#9"].position, (Vec2{3, -4}));
  EXPECT_TRUE(level.shapes("#9").empty() && level.shapes("sign").empty());
}

TEST(TiledObjects, EveryBodyGetsANameOfItsOwn) {
  const Level level{map_of(objects(R"(<object id="1" name="C#"/><object id="2" name="C#"/><object id="3" type="Coin"/>
    <object/><object/>)"))};
  for (const char* name : {"C#", "C##2", "Coin#3", "#", "##2"}) EXPECT_TRUE(level.has(name)) << name;
}

TEST(TiledObjects, ATileObjectHasItsTilesClass) {
  const Level level{map_of(tileset("<tile id='3' type='Coin'>" + properties({{"sensor", "true"}}) + "</tile>") +
                           objects("<object id='7' gid='4'/><object id='8' gid='4' type='Gem'/>"))};
  EXPECT_TRUE(level.has("Coin#7") && level.has("Gem#8"));
}

TEST(TiledObjects, ASensorOfNoSizeGetsAWarning) {
  const Level level{map_of(objects("<object id='7' name='exit'>" + properties({{"sensor", "true"}}) +
                                   "</object><object id='8' name='start'/>"))};
  EXPECT_THAT(level.notes(), testing::AllOf(HasSubstr("exit#7"), testing::Not(HasSubstr("start"))));
}

TEST(TiledObjects, NumbersNeverPassThroughAFloat) {
  // A double has too few digits for the last of these.
  const Level level{map_of(objects(R"(<object name="a" x="9000000.00000000023" y="1e-1"><point/></object>)"))};
  EXPECT_EQ(level["a"].position, (Vec2{9'000'000 + Fixed::epsilon(), -0.1_fx}));
}

TEST(TiledObjects, GroupsOffsetsUnitsAndAxes) {
  const std::string map = map_of(R"(<group offsetx="8" visible="0"><objectgroup offsety="16">
    <object name="a" x="8" width="32" height="16" rotation="180" visible="0"/></objectgroup></group>)");
  EXPECT_EQ(Level{map}["a"].position, (Vec2{0, -8}));
  const Level scaled{map, {.pixels_per_unit = 16, .y_down = true}};
  EXPECT_EQ(scaled["a"].position, (Vec2{0, 0.5_fx}));
  EXPECT_THAT(scaled.shapes("a"), ElementsAre(Shape{Box{2, 1}}));
}

TEST(TiledObjects, TileObjectsAreAlignedScaledAndFlipped) {
  const Level level{map_of(tileset() + R"(<tileset firstgid="9" tilewidth="96" tileheight="48" objectalignment="top"
      fillmode="preserve-aspect-fit"><tileoffset x="6"/></tileset>)" +
                           objects(R"(<object name="a" gid="2147483651" x="100" y="100" width="32" height="32"/>
      <object name="wide" gid="1" width="100" height="7"/>
      <object name="tree" gid="2"/><object id="7" gid="2"/>
      <object name="fit" gid="9" width="48" height="48">)" +
                                   properties({{"solid", "true"}}) + "</object>"))};
  EXPECT_EQ(level["a"].position, (Vec2{116, -84}));
  EXPECT_THAT(level.shapes("a"), ElementsAre(Shape{Circle{2}, {12, 6}}));
  EXPECT_THAT(level.shapes("wide"), ElementsAre(Shape{Box{100, 7}}));
  EXPECT_EQ(level["fit"].position, (Vec2{3, -24}));
  EXPECT_THAT(level.shapes("fit"), ElementsAre(Shape{Box{48, 24}}));
  EXPECT_TRUE(level.shapes("tree").empty() && !level.has("#7"));
  EXPECT_THAT(level.notes(), HasSubstr("tile objects without collision shapes"));
}

TEST(TiledObjects, AnInstanceOverridesItsTemplate) {
  const Files files{{"things/crate.tj", R"({"type": "template", "tileset": {"firstgid": 5, "source": "../set.tsx"},
      "object": {"name": "crate", "gid": 5, "width": 8, "height": 8, "rotation": 90, "properties": [
        {"name": "bodyType", "value": "dynamic"}, {"name": "density", "type": "float", "value": 2}]}})"},
                    {"set.tsx", tileset()}};
  const Level level{map_of(objects(R"(<object id="1" template="../things/crate.tj"/>
      <object id="2" template="..\things\crate.tj" rotation="0" width="4" height="2">)" +
                                   properties({{"mass", "5"}}) + "</object>")),
                    {},
                    files};
  EXPECT_EQ(level["crate"].position, (Vec2{4, -4}));
  EXPECT_EQ(level.world.mass(level.world.find_by_name("crate")), 128);
  EXPECT_EQ(level["crate#2"].position, (Vec2{2, 1}));
  EXPECT_EQ(level["crate#2"].mass, 5);
  EXPECT_THAT(level.scene.files, ElementsAre("maps/a.tmx", "things/crate.tj", "set.tsx"));
}

TEST(TiledObjects, OneWayShapesCatchWhatFallsWhicheverWayYPoints) {
  const std::string one_way = properties({{"oneWay", "true"}});
  for (const std::string& platform : {objects("<object width='16' height='16'>" + one_way + "</object>"),
                                      objects("<object><polygon points='0,0 16,0 16,4'/>" + one_way + "</object>"),
                                      tileset() + row("p", 1, "1073741825", one_way)}) {
    for (const bool y_down : {false, true}) {
      Level level{map_of(platform), {.y_down = y_down}};
      const int down = y_down ? 1 : -1;
      const BodyId falling =
          level.world.add({.position = {4, -9 * down}, .velocity = {0, 60 * down}, .shape = Circle{1}});
      const BodyId rising =
          level.world.add({.position = {12, 30 * down}, .velocity = {0, -60 * down}, .shape = Circle{1}});
      for (int tick = 0; tick < 60; ++tick) level.world.step();
      EXPECT_NEAR(level.world.state(falling).position.y.to_double(), -down, 0.1) << platform;
      EXPECT_NEAR(level.world.state(rising).position.y.to_double(), -30 * down, 0.1) << platform;
    }
  }
}

TEST(TiledProperties, NearerOnesWin) {
  const Level level{
      map_of(properties({{"preset", "rigid"}, {"gravity", "[0, -900]"}, {"restitution", "0.5"}}) + "<group>" +
             properties({{"friction", "0.25"}, {"Linear damping", "3"}, {"type", "dynamic"}}) +
             objects("<object name='a' width='1' height='1'>" +
                     properties({{"friction", "2"}, {"mask", "-2"}, {"tag", "7"}, {"hp", "3"}, {"densty", "1"}}) +
                     "</object><object name='spawn'><point/></object>") +
             "</group>")};
  EXPECT_EQ(level.world.settings().gravity, (Vec2{0, -900}));
  const BodyDef body = level["a"];
  EXPECT_TRUE(body.restitution == 0.5_fx && body.friction == 2 && body.linear_damping == 3 && body.mask == 0xFFFFFFFE);
  EXPECT_EQ(body.type, BodyType::Dynamic);
  EXPECT_EQ(level.shapes("a").at(0).tag, 7U);
  EXPECT_EQ(level["spawn"].type, BodyType::Static);
  EXPECT_THAT(level.notes(), testing::AllOf(HasSubstr("hp"), HasSubstr("did you mean")));
}

TEST(TiledProperties, ClassesGiveDefaults) {
  const Files files{{"game.tiled-project", R"({"propertyTypes": [
    {"name": "Vector", "type": "class", "members": [{"name": "x", "value": 1}, {"name": "y", "value": 2}]},
    {"name": "Body", "type": "class", "members": [{"name": "type", "value": "dynamic"}, {"name": "mass", "value": 4},
      {"name": "velocity", "type": "class", "propertyType": "Vector", "value": {"x": 5}}]},
    {"name": "Ice", "type": "class", "members": [{"name": "friction", "value": 0.125}]}]})"}};
  const std::string xml = map_of(objects(R"(<object name="a" type="Ice" width="1" height="1"><properties>
    <property name="p" type="class" propertytype="Body"><properties><property name="mass" type="float" value="9"/>
    </properties></property></properties></object>)"));
  const std::string json = R"({"orientation": "orthogonal", "layers": [{"type": "objectgroup", "objects": [
    {"name": "a", "class": "Ice", "width": 1, "height": 1,
     "properties": [{"name": "p", "type": "class", "propertytype": "Body", "value": {"mass": 9}}]}]}]})";
  for (const std::string& map : {xml, json}) {
    const BodyDef body = Level{map, {.project = "game.tiled-project"}, files}["a"];
    EXPECT_TRUE(body.type == BodyType::Dynamic && body.mass == 9 && body.friction == 0.125_fx);
    EXPECT_EQ(body.velocity, (Vec2{5, 2}));
    EXPECT_THAT(Level{map}.notes(), HasSubstr("no project gives default values"));
  }
}

TEST(TiledProperties, ReferencesAndColorsAreTheGamesOwn) {
  const Level level{map_of(objects(R"(<object name="door" width="1" height="1"><properties>
    <property name="group" type="object" value="7"/><property name="mask" type="color" value="#ff00ff00"/>
    <property name="type" type="file" value="oak.png"/></properties></object>)"))};
  EXPECT_EQ(level["door"].group.value_or(0), 0U);
  EXPECT_THAT(level.notes(), testing::AllOf(HasSubstr("left to the game"), HasSubstr("group")));
}

TEST(TiledProperties, APrefixKeepsTheGamesOwnApart) {
  const auto with = [](const std::string& name) {
    return map_of(objects("<object name='a' width='1' height='1'>" + properties({{"type", "coin"}, {name, "true"}}) +
                          "</object>"));
  };
  expect_refusal(with("sensor"), "or import with a property prefix");
  EXPECT_EQ((Level{with("fx_sensor"), {.property_prefix = "fx_"}}["a"].sensor), true);
  expect_refusal(with("fx_sensr"), "did you mean \"sensor\"", {.property_prefix = "fx_"});
}

TEST(TiledObjects, WhatCannotBeTakenIsRefusedByName) {
  const auto refused = [](const std::string& rest, const std::string& text) {
    expect_refusal(map_of(objects("\n<object id='4' name='x' " + rest + "</object>")), text);
  };
  refused("><polygon points='0,0 4,4 4,0 0,4'/>", "maps/a.tmx:2:1: object 4 \"x\": outline: it crosses");
  refused("><polygon points='0,0 4;4'/>", "\"4;4\" is not a point");
  refused("><spline/>", "\"spline\" is no kind of object");
  refused("x='1,5'>", "\"x\" must be a number");
  refused("x='2e7'>", "object 4 \"x\": position");
  refused("width='-1'>", "negative size");
  refused("gid='3'>", "no tileset has a tile with the global ID 3");
  refused("template='gone.tx'>", "there is no file \"maps/gone.tx\"");
  refused("template='a.tmx'>", "is not a Tiled template");
  refused("><polyline points='0,0 4,4'/>" + properties({{"type", "dynamic"}}),
          "object 4 \"x\": shape: a chain has no area");
  refused(">" + properties({{"friction", "0,5"}}), "the property \"friction\": must be a number");
  refused(">" + properties({{"one_way", "true"}, {"OneWay", "false"}}), "two properties set \"one_way\"");
  expect_refusal(map_of(properties({{"tick_rate", "0"}})), "world.tick_rate");
  expect_refusal("<map orientation='hexagonal'/>", "\"hexagonal\"");
  expect_refusal(map_of("<videolayer/>"), "\"videolayer\" is no kind of layer");
  expect_refusal(map_of("<objectgroup>"), "broken XML");
  expect_refusal(R"({"orientation": "orthogonal", "layers": [], "properties": {"a": 1}})", "Tiled 1.1 or older");
}

}  // namespace
}  // namespace fixstep::maps
