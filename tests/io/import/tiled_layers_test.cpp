#include "io/import/maps.hpp"

namespace fixstep::maps {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The cells 1, 1, 0 and a flipped 3, by the name of their compression.
const Files packed_cells{{"", "AQAAAAEAAAAAAAAAAwAAgA=="},
                         {"zlib", "eJxjZGBgYGSAAGYGhgYAALgAhg=="},
                         {"gzip", "H4sIAAAAAAACA2NkYGBgZIAAZgaGBgBlunsmEAAAAA=="},
                         {"zstd", "KLUv/QRYgQAAAQAAAAEAAAAAAAAAAwAAgI/pUw4="}};

std::string xml_layer(const std::string& format, const std::string& data, int width = 2) {
  return map_of(tileset() + "<layer name='a' width='" + std::to_string(width) + "' height='2'><data " + format + ">" +
                data + "</data></layer>");
}

std::string json_layer(const std::string& keys) {
  return R"({"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "tilesets": [{"firstgid": 1, "source": "s.tsx"}],
    "layers": [{"type": "tilelayer", "name": "a", "width": 2, "height": 2, )" +
         keys + "}]}";
}

TEST(TiledLayers, EveryEncodingGivesTheSameScene) {
  std::vector<std::string> maps{
      xml_layer("encoding='csv'", "\r\n1,1,\r\n0, 2147483651\r\n"),
      xml_layer("", "<tile gid='1'/><tile gid='1'/><tile/><tile gid='2147483651'/>"),
      xml_layer("encoding='csv'",
                "<chunk x='1' y='0' width='1' height='2'>1,2147483651</chunk><chunk x='-1' y='0' width='2' "
                "height='1'>0,1</chunk>"),
      json_layer(R"("data": [1, 1, 0, 2147483651])"),
      json_layer(R"("chunks": [{"x": 0, "y": -1, "width": 2, "height": 3, "data": [0, 0, 1, 1, 0, 2147483651]}])")};
  for (const auto& [compression, data] : packed_cells) {
    maps.push_back(xml_layer("encoding='base64' compression='" + compression + "'", "\n  " + data + "\n"));
    maps.push_back(
        json_layer(R"("encoding": "base64", "compression": ")" + compression + R"(", "data": ")" + data + '"'));
  }
  for (const std::string& map : maps) {
    EXPECT_THAT((Level{map, {}, {{"maps/s.tsx", tileset()}}}.shapes("a")),
                ElementsAre(Shape{Circle{1}, {30, -21}}, Shape{Box{32, 16}, {16, -8}}))
        << map;
  }
}

TEST(TiledLayers, DamagedDataIsRefused) {
  for (const auto& [compression, data] : packed_cells) {
    const std::string format = "encoding='base64' compression='" + compression + "'";
    for (const std::string& map :
         {xml_layer(format, data, 1), xml_layer(format, data, 3), xml_layer(format, data.substr(0, data.size() - 8)),
          xml_layer(format, "!" + data.substr(1))})
      expect_refusal(map, "layer \"a\"");
  }
  expect_refusal(xml_layer("encoding='csv'", "1,1,0"), "has 3 cells, and its size needs 4");
  expect_refusal(xml_layer("encoding='csv'", "1,1,-1,0"), "cell 3 is not a tile's ID");
  expect_refusal(xml_layer("encoding='csv'", "1,1,9,0"),
                 "\"a\", column 0, row 1: no tileset has a tile with the global ID 9");
  expect_refusal(xml_layer("encoding='hex'", ""), "\"hex\" is unknown");
  expect_refusal(xml_layer("encoding='base64' compression='lzma'", ""), "\"lzma\" is unknown");
  expect_refusal(xml_layer("encoding='csv'", "", 1 << 26), "passes the limit");
}

TEST(TiledLayers, FlipsKeepAnOversizedTileOnItsCorner) {
  // The image is 20 by 40, and the disc's center is at (2, 5) in it.
  const std::string set = R"(<tileset firstgid="1" tilewidth="99" tileheight="99"><tileoffset x="100" y="200"/>
    <tile id="6"><image width="20" height="40"/><objectgroup><object x="1" y="4" width="2" height="2"><ellipse/></object>
    </objectgroup></tile></tileset>)";
  // By the flags horizontal (4), vertical (2) and diagonal (1), from the cell's bottom left.
  const std::vector<Vec2> centers{{2, -35}, {5, -18}, {2, -5}, {5, -2}, {18, -35}, {35, -18}, {18, -5}, {35, -2}};
  for (uint32_t flags = 0; flags < 8; ++flags) {
    const Level level{map_of(set + row("a", 1, std::to_string(flags << 29 | 7))), {.y_down = true}};
    EXPECT_THAT(level.shapes("a"), ElementsAre(Shape{Circle{1}, centers[flags] + Vec2{100, 216}})) << flags;
  }
  expect_refusal(map_of(set + row("a", 1, "1")), "global ID 1");
}

TEST(TiledLayers, WhichTilesAreSolid) {
  const std::string set = tileset("<tile id='3'>" + properties({{"collides", "true"}}) + "</tile><tile id='4'>" +
                                  properties({{"solid", "false"}}) + "</tile>");
  const std::string cells = "1,2,4,5";
  const Level level{
      map_of(set + row("plain", 4, cells) + row("Collisions", 4, cells) +
             row("marked", 4, cells, properties({{"solid", "true"}})) + "<group name='asked'>" +
             row("inner", 4, cells) + "</group>" + row("off", 4, cells, properties({{"solid", "false"}})) +
             row("skipped", 4, cells) + "<group parallaxx='0.5'>" + row("far", 4, cells) + "</group>" +
             row("grass", 1, "2") + "<imagelayer name='sky'/>"),
      {.solid_layers = {"asked"}, .skipped_layers = {"skipped"}}};
  EXPECT_THAT(level.shapes("plain"), ElementsAre(Shape{Box{16, 16}, {8, -8}}, Shape{Box{16, 16}, {40, -8}}));
  for (const char* name : {"Collisions", "marked", "inner"})
    EXPECT_THAT(level.shapes(name), ElementsAre(Shape{Box{48, 16}, {24, -8}}));
  EXPECT_EQ(level.scene.bodies, 4U);
  EXPECT_THAT(level.notes(), testing::AllOf(HasSubstr("far"), HasSubstr("grass"), HasSubstr("sky")));
  expect_refusal(map_of(row("Walls", 1, "0")), "did you mean \"Walls\"", {.solid_layers = {"walls"}});
}

TEST(TiledLayers, TilesSetKeysOfShapesAndOfBodies) {
  const auto tile = [](int id, const std::string& key, const std::string& value) {
    return "<tile id='" + std::to_string(id) + "'>" + properties({{key, value}, {"solid", "true"}}) + "</tile>";
  };
  const std::string set =
      tileset(tile(3, "friction", "3") + tile(4, "zone", R"({"linear_damping": 2})") + tile(5, "type", "dynamic"));
  const Level level{map_of(set + row("a", 4, "1,4,5,5"))};
  EXPECT_EQ(level.shapes("a").at(1).friction, 3);
  EXPECT_EQ(level["a#2"].zone->linear_damping, 2);
  EXPECT_THAT(level.shapes("a#2"), ElementsAre(Shape{Box{32, 16}, {48, -8}}));
  expect_refusal(map_of(set + row("a", 1, "6")), "tile 5 of \"set\" has another \"type\" than its layer");
}

TEST(TiledLayers, ATileCannotChangeHowItsLayerMoves) {
  const std::string set =
      tileset("<tile id='3'>" + properties({{"type", "static"}, {"solid", "true"}}) + "</tile><tile id='4'>" +
              properties({{"type", "kinematic"}, {"solid", "true"}}) + "</tile>");
  const std::string lift = properties({{"type", "kinematic"}});
  for (const char* cells : {"1,4", "4,1"}) expect_refusal(map_of(set + row("a", 2, cells, lift)), "another \"type\"");
  const Level level{map_of(set + row("a", 2, "5,1", lift))};
  EXPECT_EQ(level["a"].type, BodyType::Kinematic);
  EXPECT_THAT(level.shapes("a"), ElementsAre(Shape{Box{32, 16}, {16, -8}}));
}

TEST(TiledLayers, NoTileWithKeysIsDroppedInSilence) {
  const auto with = [](const std::string& key, const std::string& value) {
    return Level{map_of(tileset("<tile id='3'>" + properties({{key, value}}) + "</tile>") + row("a", 3, "1,2,4") +
                        objects("<object name='b' gid='4'/>"))};
  };
  for (const auto& [key, value] : Files{{"sensor", "true"}, {"oneWay", "true"}, {"zone", R"({"linear_damping": 2})"}}) {
    const Level level = with(key, value);
    EXPECT_EQ(level.scene.shapes, 3U) << key;
    EXPECT_EQ(level.shapes("b").size(), 1U) << key;
  }
  for (const auto& [key, value] : Files{{"sensor", "false"}, {"friction", "1"}, {"zone", "forest"}}) {
    const std::string tile = "<tile id='3'>" + properties({{key, value}}) + "</tile>";
    const Level level{map_of(tileset(tile) + row("a", 3, "1,2,4") + objects("<object gid='4'/>"))};
    EXPECT_EQ(level.scene.shapes, 1U) << key;
    EXPECT_THAT(level.notes(), testing::AllOf(HasSubstr("set#3"), testing::Not(HasSubstr("set#1"))));
  }
}

TEST(TiledLayers, TheSampleLevelPlays) {
  const fixstep::ImportedScene level = fixstep::import_tiled("examples/tiled/level.tmx", {.pixels_per_unit = 16});
  fixstep::World world = fixstep::make_world(fixstep::parse_scene(level.text));
  const fixstep::Vec2 start = world.state(world.find_by_name("start")).position;
  EXPECT_EQ(start, (Vec2{Fixed::ratio(5, 2), -7}));
  for (int tick = 0; tick < 120; ++tick) world.step();
  // It is 14 pixels high, and its platform is four cells down.
  EXPECT_NEAR(world.state(world.find_by_name("crate")).position.y.to_double(), -4 + 7.0 / 16, 0.01);
}

}  // namespace
}  // namespace fixstep::maps
