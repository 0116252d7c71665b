#include "geometry/mass.hpp"

#include "geometry/random_hulls.hpp"

namespace fixstep::test::hulls {
namespace {

using Wide = long double;

TEST(Mass, CenterAndInertiaAgreeWithAGridOfSpecks) {
  Random random{5};
  for (int kind = 0; kind < shape_kinds; ++kind) {
    Sample shape = sample(random, kind);
    shape.position = {};
    shape.angle = 0;
    double area = 0;
    double inertia = 0;
    Point moment;
    for (int cell = 0; cell < 100 * 100; ++cell) {
      const int row = cell / 100;
      const Point place = Point{cell % 100 - 49.5, row - 49.5} * 0.05;
      const double cover = std::clamp(0.5 - true_gap(shape, speck(place)) / 0.05, 0.0, 1.0) * 0.0025;
      area += cover;
      moment += place * cover;
      inertia += std::norm(place) * cover;
    }
    const MassData found = mass_data_of(shape.hull);
    EXPECT_NEAR(real(found.root_area), std::sqrt(area), 2e-3) << kind;
    EXPECT_NEAR(std::abs(point_of(found.center) - moment / area), 0, 2e-3) << kind;
    EXPECT_NEAR(real(found.gyration), std::sqrt(inertia / area - std::norm(moment / area)), 2e-3) << kind;
  }
}

TEST(Mass, SeveralShapesShareItByArea) {
  // Areas of 1 and 3 at 0 and 4 balance at 3, where the inertia of a unit mass is (1/6 + 9) / 4 + 3 (10/12 + 1) / 4.
  const double inertia = 11.0 / 3;
  for (const double scale : {0.01, 1.0, 1000.0}) {
    World world;
    const BodyId body = world.add({.shapes = std::vector<Shape>{{Box{fx(scale), fx(scale)}},
                                                                {Box{fx(scale), fx(3 * scale)}, xy(4 * scale, 0), 1}}});
    EXPECT_NEAR(world.columns().center[body.index].x.to_double() / scale, 3, 1e-6);
    world.apply(ApplyAngularImpulse{body, fx(scale * scale)});
    EXPECT_NEAR(look(world, body).spin, 1 / inertia, 1e-5);
  }
}

}  // namespace
}  // namespace fixstep::test::hulls
