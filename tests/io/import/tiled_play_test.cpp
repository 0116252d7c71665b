#include "fixstep/character.hpp"
#include "io/import/maps.hpp"

// Bodies cross the seams between merged boxes and the tiles of slopes.
namespace fixstep::maps {
namespace {

using namespace literals;

struct Setting {
  int pixels_per_unit;
  int tick_rate;
  bool y_down;
};

class TiledPlay : public testing::TestWithParam<Setting> {
 protected:
  /// A hill on a floor 5 cells down. Its slopes are at 45 degrees, from column 4 to 7 and from 10 to 13.
  static std::string hill() {
    const std::string slope =
        "<tile id='3'><objectgroup><object><polygon points='0,16 16,0 16,16'/></object></objectgroup></tile>";
    std::string cells;
    for (const char each : std::string_view{"                    "
                                            "                    "
                                            "      /###%         "
                                            "     /#####%        "
                                            "    /#######%       "
                                            "####################"})
      cells += each == '#' ? "1," : each == '/' ? "4," : each == '%' ? "2147483652," : "0,";
    const std::string gravity =
        "[0, " + std::to_string((GetParam().y_down ? 160 : -160) / GetParam().pixels_per_unit) + "]";
    return map_of(properties({{"tick_rate", std::to_string(GetParam().tick_rate)}, {"gravity", gravity}}) +
                  tileset(slope) + "<layer width='20' height='6'><data encoding='csv'>" + cells + "</data></layer>");
  }

  /// From cells, with y down, to the scene's units.
  [[nodiscard]] Vec2 at(Fixed x, Fixed y) const { return Vec2{x, y * down} * cell; }
  [[nodiscard]] double column(BodyId body) const { return (world.state(body).position.x / cell).to_double(); }
  [[nodiscard]] double depth(BodyId body) const { return (world.state(body).position.y / cell * down).to_double(); }

  int rate = GetParam().tick_rate;
  int down = GetParam().y_down ? 1 : -1;
  Fixed cell = 16 / GetParam().pixels_per_unit;
  World world = Level{hill(), {.pixels_per_unit = GetParam().pixels_per_unit, .y_down = GetParam().y_down}}.world;
};

TEST_P(TiledPlay, ABoxSlidesDownASlopeAsOnOnePlane) {
  // It lies on the slope, with its center a quarter of a cell from it.
  const Fixed lift = sqrt(2_fx) / 8;
  const BodyId box =
      world.add({.position = at(10.3_fx + lift, 2.3_fx - lift), .angle = pi / 4, .shape = Box{cell / 2, cell / 2}});
  const double start = column(box);
  for (int tick = 0; tick < rate * 9 / 10; ++tick) world.step();
  // With no friction it gains g / 2 along x, for 0.9 s.
  EXPECT_NEAR(column(box) - start, 5 * 0.9 * 0.9 / 2, 0.06);
  EXPECT_NEAR((world.state(box).velocity.x / cell).to_double(), 5 * 0.9, 0.02);
  EXPECT_NEAR(world.state(box).angle.to_double(), pi.to_double() / 4, 0.01);
}

TEST_P(TiledPlay, ACharacterWalksOverTheHillAndBack) {
  for (const Geometry& form : {Geometry{Box{cell / 2, cell}}, Geometry{Circle{cell / 2}}}) {
    Character hero{.body = world.add({.position = at(2, 4.5_fx), .shape = form, .response = Response::Slide})};
    world.step();
    for (const int way : {1, -1}) {
      for (int tick = 1; tick <= 4 * rate; ++tick) {
        drive_character(world, hero, {.walk = cell * 4 * way * -down});
        world.step();
        find_ground(world, hero);
        ASSERT_TRUE(hero.grounded()) << column(hero.body);
        if (std::abs(column(hero.body) - 8.5) < 1) {
          ASSERT_NEAR(depth(hero.body), 1.5, 0.01);
        }
      }
      EXPECT_NEAR(column(hero.body), way == 1 ? 18 : 2, 0.05);
      EXPECT_NEAR(depth(hero.body), 4.5, 0.01);
    }
    world.remove(hero.body);
  }
}

INSTANTIATE_TEST_SUITE_P(InPixelsAndCells, TiledPlay,
                         testing::Values(Setting{1, 60, false}, Setting{1, 20, true}, Setting{16, 20, false},
                                         Setting{16, 60, true}));

}  // namespace
}  // namespace fixstep::maps
