#include "geometry3d/oracle.hpp"
#include "support/random_volumes.hpp"
#include "support/seeds.hpp"
#include "support/volume_printing.hpp"
#include "support/volume_scenery.hpp"

namespace fixstep::test {
namespace {

/// A lumpy closed surface, all of which faces away from its origin: an octahedron whose faces are split in four.
Mesh boulder(Dice& dice, Fixed size) {
  std::vector<Vec3> points;
  const auto index_of = [&](const Vec3& point) {
    const auto place = static_cast<uint32_t>(std::find(points.begin(), points.end(), point) - points.begin());
    if (place == points.size()) points.push_back(point);
    return place;
  };
  std::vector<MeshTriangle> triangles;
  for (int octant = 0; octant < 8; ++octant) {
    Vec3 a{(octant & 1) * 2 - 1, 0, 0};
    Vec3 b{0, (octant & 2) - 1, 0};
    const Vec3 c{0, 0, (octant & 4) / 2 - 1};
    if (dot(cross(a, b), c) < 0) std::swap(a, b);
    const MeshTriangle middle{index_of(b + c), index_of(c + a), index_of(a + b)};
    triangles.insert(triangles.end(), {middle,
                                       {index_of(2 * a), middle[2], middle[1]},
                                       {index_of(2 * b), middle[0], middle[2]},
                                       {index_of(2 * c), middle[1], middle[0]}});
  }
  const bool smooth = dice.one_in(3);
  for (Vec3& point : points) point *= size * (smooth ? Fixed::ratio(1, 2) : dice.between(Fixed::ratio(1, 4), 1) / 2);
  return {points, triangles};
}

/// A corner of a triangle or a point of an edge, and at times a few steps beside it.
Precise3 on_an_edge(Dice& dice, const ConvexSet& triangle) {
  const uint32_t first = dice.from(0, 2);
  const Precise3& from = triangle.polytopes[0][first];
  const Precise3& to = triangle.polytopes[0][(first + 1) % 3];
  const Fixed share = dice.among<Fixed>({0, Fixed::ratio(1, 2), dice.between(0, 1), dice.log_uniform(0, 1)});
  const Fixed astray = Fixed::from_raw(dice.among({0, 0, 2, 20}));
  return from + (to - from) * share + VolumeDice{dice, 1, 1}.within(Vec3{astray, astray, astray});
}

/// The oracle's only part here is to say where the edges are.
void expect_no_leak(const World& world, const Precise3& spot, const Precise3& outward) {
  const Ray3D ray{(spot + outward).rounded(), (spot - outward * Fixed::ratio(1, 2)).rounded()};
  SCOPED_TRACE(testing::Message() << ray.from << " to " << ray.to);
  const std::optional<Hit3D> hit = ray_cast_3d(world, ray);
  ASSERT_TRUE(hit);
  EXPECT_LE(spot.steps_to(hit->point), 4000);
  EXPECT_TRUE(ray_cast_any_3d(world, ray));
  EXPECT_TRUE(shape_cast_3d(world, Point3D{}, {ray.from}, ray.to));
  EXPECT_TRUE(shape_cast_3d(world, Sphere{limits::min_size}, {ray.from}, ray.to));
  // From the very point of the hit, it is stopped going in and is free going out.
  EXPECT_TRUE(ray_cast_3d(world, {hit->point, ray.to})) << hit;
  EXPECT_EQ(ray_cast_3d(world, {hit->point, ray.from}), std::nullopt) << hit;
}

Transform3D any_pose(Dice& dice) {
  VolumeDice forms(dice, 1, 100, dice.one_in(2));
  return {dice.one_in(4) ? Vec3{-9'000'000, 9'000'000, 9'000'000} : forms.point(), forms.rotation().normalized()};
}

TEST(Watertight, NoRayLeaksIntoAClosedMesh) {
  for_each_seed(60, [](const Seed& seed) {
    Dice dice(seed.salted);
    const Mesh mesh = boulder(dice, dice.anywhere(Fixed::ratio(1, 100), limits::max_size));
    const Transform3D pose = any_pose(dice);
    World world;
    world.add(standing({mesh, {}, pose.rotation}, pose.position));
    for (const ConvexSet& triangle : parts_of(mesh, PrecisePose::of(pose))) {
      const Precise3 spot = on_an_edge(dice, triangle);
      expect_no_leak(world, spot, spot - pose.position);
      EXPECT_EQ(ray_cast_3d(world, {pose.position, spot.rounded()}), std::nullopt);
    }
  });
}

TEST(Watertight, NoRayLeaksThroughATerrainOrBetweenTwo) {
  for_each_seed(60, [](const Seed& seed) {
    Dice dice(seed.salted);
    const Fixed cell = dice.among<Fixed>({Fixed::ratio(1, 100), Fixed::ratio(7, 10), 1, 64, 10'000});
    VolumeDice forms(dice, cell / 2, cell, dice.one_in(2));
    std::vector<Fixed> heights(size_t{9} * 9);
    for (Fixed& height : heights) height = forms.within(cell);
    const Transform3D pose = any_pose(dice);
    const PrecisePose frame = PrecisePose::of(pose);
    // Four bodies, each rounded in its own way, and some of them meshes.
    World world;
    for (int quarter = 0; quarter < 4; ++quarter) {
      const int x = quarter % 2 * 4;
      const int y = quarter / 2 * 4;
      std::vector<Fixed> part;
      part.reserve(25);
      for (int place = 0; place < 25; ++place) part.push_back(heights[(y + place / 5) * 9 + x + place % 5]);
      const Heightmap map{cell, 5, part};
      const Geometry3D geometry = dice.one_in(3) ? Geometry3D{mesh_of(map)} : map;
      world.add(standing({geometry, {}, pose.rotation}, frame(Vec3{x, y, 0} * cell).rounded()));
    }
    const std::vector<ConvexSet> triangles = parts_of(Heightmap{cell, 9, heights}, frame);
    for (int count = 0; count < 36; ++count) {
      const Precise3 spot = on_an_edge(dice, triangles[2 * (9 + count / 6 * 8 + count % 6) + dice.from(0, 1)]);
      const Vec3 slant = dice.one_in(2) ? Vec3{} : forms.direction() / 5;
      expect_no_leak(world, spot, frame.turn(Vec3{slant.x, slant.y, 1}) * forms.length());
    }
  });
}

TEST(Watertight, TheGroundHoldsOnEverySeam) {
  for_each_seed(60, [](const Seed& seed) {
    Dice dice(seed.salted);
    const Fixed cell = dice.among<Fixed>({Fixed::ratio(1, 10), Fixed::ratio(7, 10), 1, 64});
    const Fixed half = cell / 2;
    const Heightmap map{cell, 2, {0, 0, 0, 0}};
    const std::vector<Vec3> square{{0, 0, 0}, {cell, 0, 0}, {0, cell, 0}, {cell, cell, 0}};
    std::vector<Vec3> cube = square;
    for (const Vec3& point : square) cube.push_back(point - Vec3{0, 0, cell});
    const std::vector<Volume> tiles{{Box3D{{cell, cell, cell}}, {half, half, -half}},
                                    {ConvexHull{square}},
                                    {ConvexHull{cube}},
                                    {map},
                                    {mesh_of(map)}};
    const Fixed angle = dice.one_in(2) ? Fixed{} : dice.between(-pi, pi);
    const PreciseTurn turn = PreciseTurn::about(Vec3{0, 0, 1}, angle);
    World world;
    for (int place = 0; place < 9; ++place) {
      BodyDef body = standing(tiles[dice.one_in(4) ? dice.from(0, 4) : seed.number % 5],
                              turn(Vec3{place % 3, place / 3, 1} * cell).rounded());
      body.angle = angle;
      world.add(body);
    }
    for (int place = 0; place < 25; ++place) {
      const Fixed above = dice.among<Fixed>({0, 1, 9'000'000});
      const Vec3 point = turn(Vec3{(1 + place % 5) * half, (1 + place / 5) * half, cell + above}).rounded();
      const std::optional<GroundHit> ground = ground_under(world, point);
      ASSERT_TRUE(ground) << point;
      EXPECT_LE(abs(ground->height - cell).raw(), 4) << point;
      EXPECT_EQ(ground->normal, Vec3(0, 0, 1)) << point;
    }
  });
}

/// Each triangle as a mesh of its own is a search of all of them.
TEST(SurfaceTrees, MissNoTriangle) {
  for_each_seed(30, [](const Seed& seed) {
    Dice dice(seed.salted);
    const Fixed unit = dice.anywhere(limits::min_size, 500);
    VolumeDice forms(dice, unit, 4 * unit, dice.one_in(2));
    const uint32_t columns = dice.from(2, 20);
    const Heightmap map = forms.terrain(columns, dice.among<uint32_t>({2, 3, 9, 18}));
    const Mesh mesh = mesh_of(map);
    std::array<World, 3> worlds;
    worlds[0].add(standing({map}));
    worlds[1].add(standing({mesh}));
    for (const auto& [a, b, c] : mesh.triangles())
      worlds[2].add(standing({Mesh{{mesh.points()[a], mesh.points()[b], mesh.points()[c]}, {{0, 1, 2}}}}));
    const auto spot = [&] {
      const Vec3 corner = mesh.points()[dice.from(0, static_cast<uint32_t>(mesh.points().size()) - 1)];
      return corner + forms.point();
    };
    for (int count = 0; count < 40; ++count) {
      const Vec3 aim = spot();
      const Ray3D path{dice.one_in(4) ? aim + forms.direction() * 9'000'000 : spot(), aim};
      const Geometry3D probe = forms.form(dice.from(1, 4));
      const Transform3D from{path.from, forms.rotation()};
      SCOPED_TRACE(testing::Message() << probe << " from " << from << " to " << path.to);
      const auto answers = [&](const World& world) {
        return std::array{ray_cast_3d(world, path), shape_cast_3d(world, probe, from, path.to)};
      };
      const auto searched = answers(worlds[2]);
      for (const auto& found : {answers(worlds[0]), answers(worlds[1])}) {
        for (size_t query = 0; query < 2; ++query) {
          // Only a whole surface knows that a ray from one of its ridges leaves it.
          if (query == 0 && searched[0] && searched[0]->fraction == 0) continue;
          ASSERT_EQ(found[query].has_value(), searched[query].has_value()) << found[query] << searched[query];
          if (!found[query]) continue;
          const Fixed apart = abs(found[query]->fraction - searched[query]->fraction);
          EXPECT_LE(((apart - Fixed::epsilon()) * distance(path.from, path.to)).raw(), 32)
              << found[query] << searched[query];
        }
      }
    }
  });
}

}  // namespace
}  // namespace fixstep::test
