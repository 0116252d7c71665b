#include "support/random_volumes.hpp"
#include "support/seeds.hpp"
#include "support/volume_printing.hpp"
#include "support/volume_scenery.hpp"

namespace fixstep::test::volume_queries {
namespace {

const Box3D crate{{2, 2, 2}};
const Ray3D from_above{{0, 0, 20}, {0, 0, -20}};
const Sphere ball{Fixed::ratio(1, 2)};

TEST(VolumeQueries, FindNothingInAWorldWithoutVolumes) {
  World world;
  world.add({.shape = Circle{1}});
  EXPECT_FALSE(ray_cast_3d(world, from_above));
  EXPECT_FALSE(ray_cast_any_3d(world, from_above));
  EXPECT_FALSE(shape_cast_3d(world, ball, {from_above.from}, from_above.to));
  EXPECT_FALSE(ground_under(world, from_above.from));
  EXPECT_EQ(overlap_3d(world, ball, {}, {}).total, 0U);
}

TEST(VolumeQueries, NameTheBodyTheVolumeAndTheTriangle) {
  World world;
  BodyDef def = standing({}, {-3, -3, 1});
  def.key = 7;
  def.volumes = std::vector<Volume>{{ball}, {.geometry = Heightmap{2, 3, std::vector<Fixed>(9, 1)}, .tag = 5}};
  const ShapeRef terrain{world.add(def), 7, 1, 5};
  // The point (1, 3.5) is over the diagonal of the cell at (0, 1).
  const Vec3 point{-2, Fixed::ratio(1, 2), 2};
  EXPECT_EQ(ray_cast_3d(world, {point + Vec3{0, 0, 1}, point - Vec3{0, 0, 3}}),
            (Hit3D{terrain, Fixed::ratio(1, 4), point, {0, 0, 1}, 0, 5}));
  EXPECT_EQ(ground_under(world, point + Vec3{0, 0, 1}), (GroundHit{terrain, 2, {0, 0, 1}, 5}));
  EXPECT_EQ(ground_under(world, point - Vec3{0, 0, 1}), std::nullopt);
}

TEST(VolumeQueries, RaysPassSensorsAndProbesReportThem) {
  World world;
  BodyDef zone = standing({crate}, {0, 0, 10});
  zone.sensor = true;
  const BodyId upper = world.add(zone);
  world.add(standing({.geometry = crate, .sensor = true}, {0, 0, 5}));
  zone.elevation = 0;
  zone.volumes->front().sensor = false;
  const BodyId solid = world.add(zone);
  EXPECT_EQ(ray_cast_3d(world, from_above).value().volume.body, solid);
  EXPECT_EQ(ray_cast_3d(world, from_above, {.sensors = true}).value().volume.body, upper);
  EXPECT_EQ(all_hits(world, from_above).size(), 1U);
  EXPECT_FALSE(ray_cast_any_3d(world, {{0, 0, 20}, {0, 0, 2}}));
  EXPECT_EQ(ground_under(world, from_above.from).value().volume.body, solid);
  EXPECT_EQ(shape_cast_3d(world, ball, {from_above.from}, from_above.to).value().volume.body, upper);
  EXPECT_EQ(shape_cast_3d(world, ball, {from_above.from}, from_above.to, {.sensors = false}).value().volume.body,
            solid);
  EXPECT_EQ(all_overlaps(world, Sphere{20}, {}).size(), 3U);
  EXPECT_EQ(all_overlaps(world, Sphere{20}, {}, {.sensors = false}).size(), 1U);
}

TEST(VolumeQueries, SeeWhatIsBehindAllThatAFilterRejects) {
  World world;
  const auto add = [&](Fixed elevation, auto change) {
    BodyDef def = standing({crate}, {0, 0, elevation});
    change(def);
    return world.add(def);
  };
  add(15, [](BodyDef& def) { def.category = 2; });
  add(12, [](BodyDef& def) { def.volumes->front().category = 4; });
  add(9, [](BodyDef& def) { def.scope = 3; });
  add(6, [](BodyDef& def) { def.enabled = false; });
  add(3, [](BodyDef& def) { def.volumes->front().tag = 9; });
  const BodyId ignored = add(0, [](BodyDef& /*def*/) {});
  const BodyId last = add(-3, [](BodyDef& def) { def.scope = 8; });
  const QueryFilter filter{
      .mask = 1, .ignore = ignored, .scope = 8, .accept = [](const ShapeRef& volume) { return volume.tag != 9; }};
  EXPECT_EQ(all_hits(world, from_above).size(), 6U);
  EXPECT_EQ(all_hits(world, from_above, filter).size(), 1U);
  EXPECT_EQ(ray_cast_3d(world, from_above, filter).value().volume.body, last);
  EXPECT_FALSE(ray_cast_any_3d(world, {from_above.from, {}}, filter));
  EXPECT_EQ(shape_cast_3d(world, ball, {from_above.from}, from_above.to, filter).value().volume.body, last);
  EXPECT_EQ(ground_under(world, from_above.from, filter).value().height, -2);
  EXPECT_EQ(all_overlaps(world, Sphere{20}, {}, filter).size(), 1U);
}

/// Every form has its top at the same height, which it reaches by a rounding of its own.
TEST(VolumeQueries, GiveATieToTheOlderBodyAndThenTheEarlierVolume) {
  const auto tenths = [](int count) { return Fixed::ratio(count, 10); };
  const Heightmap map{1, 3, std::vector<Fixed>(9, tenths(1))};
  std::vector<Volume> volumes{{Sphere{tenths(3)}, {0, 0, tenths(4)}},
                              {Box3D{{1, 1, tenths(2)}}, {0, 0, tenths(6)}},
                              {Capsule3D{tenths(6), tenths(1)}, {0, 0, tenths(4)}},
                              {Cylinder{1, tenths(9)}, {0, 0, -tenths(2)}, {1, 0, 0, 1}},
                              {ConvexHull{{{-1, -1, tenths(7)}, {1, -1, tenths(7)}, {0, 1, tenths(7)}, {}}}},
                              {map, {-1, -1, tenths(6)}},
                              {mesh_of(map), {-1, -1, tenths(6)}}};
  for (size_t round = 0; round < volumes.size(); ++round) {
    std::rotate(volumes.begin(), volumes.begin() + 1, volumes.end());
    World world;
    const BodyId gone = world.add(standing({ball}));
    BodyDef def = standing({});
    def.type = BodyType::Kinematic;
    def.volumes = volumes;
    const BodyId older = world.add(def);
    world.remove(gone);  // So that a younger body has the first slot.
    for (const Volume& volume : volumes) world.add(standing(volume));
    const ShapeRef first{older, world.key(older)};
    EXPECT_EQ(ray_cast_3d(world, from_above).value().volume, first);
    EXPECT_EQ(ground_under(world, from_above.from).value().volume, first);
    for (const Geometry3D& probe : std::vector<Geometry3D>{Point3D{}, ball, crate, Cylinder{1, 1}}) {
      EXPECT_EQ(shape_cast_3d(world, probe, {from_above.from}, from_above.to).value().volume, first);
    }
    const std::vector<BodyId> by_age = world.bodies();
    for (const std::vector<Hit3D>& hits : {all_hits(world, from_above), all_overlaps(world, crate, {})}) {
      ASSERT_EQ(hits.size(), 2 * volumes.size());
      for (size_t place = 0; place < volumes.size(); ++place) {
        EXPECT_EQ(hits[place].volume.shape, place);
        EXPECT_EQ(hits[volumes.size() + place].volume.body, by_age[1 + place]);
      }
    }
  }
}

TEST(VolumeQueries, GiveASmallBufferTheFirstAnswers) {
  World world;
  for (const int elevation : {3, 9, -6, 0}) world.add(standing({crate}, {0, 0, elevation}));
  const std::vector<Hit3D> hits = all_hits(world, from_above);
  const std::vector<Hit3D> overlaps = all_overlaps(world, Sphere{20}, {});
  EXPECT_EQ(hits.at(0).point.z, 10);
  EXPECT_EQ(hits.at(1).point.z, 4);
  std::vector<Hit3D> two(2);
  const Found found = ray_cast_all_3d(world, from_above, two);
  EXPECT_TRUE(found.count == 2 && found.total == 4 && found.truncated());
  EXPECT_TRUE(std::equal(two.begin(), two.end(), hits.begin()));
  EXPECT_EQ(overlap_3d(world, Sphere{20}, {}, two).total, 4U);
  EXPECT_TRUE(std::equal(two.begin(), two.end(), overlaps.begin()));
}

TEST(VolumeQueries, RefuseBadInputByNameAndChangeNothing) {
  World world;
  const BodyId body = world.add(standing({crate}));
  const BodyId gone = world.add(standing({crate}));
  world.remove(gone);
  const uint64_t hash = world.hash();
  const auto expect_refused = [&](const std::string& named, auto call) {
    try {
      call();
      ADD_FAILURE() << "not refused: " << named;
    } catch (const Error& error) {
      EXPECT_NE(std::string{error.what()}.find(named), std::string::npos) << error.what();
    }
    EXPECT_EQ(world.hash(), hash);
    EXPECT_EQ(all_hits(world, from_above).size(), 1U);
  };
  const Vec3 beyond{0, 0, limits::coordinate + 1};
  const Heightmap map{1, 2, {0, 0, 0, 0}};
  const Quaternion zero{0, 0, 0, 0};
  std::vector<std::optional<Hit3D>> answers(2);
  expect_refused("from", [&] { ray_cast_3d(world, {beyond, {}}); });
  expect_refused("to", [&] { ray_cast_any_3d(world, {{}, -beyond}); });
  expect_refused("point", [&] { ground_under(world, beyond); });
  expect_refused("rays[1]", [&] { ray_cast_batch_3d(world, std::vector<Ray3D>{from_above, {{}, beyond}}, answers); });
  expect_refused("out", [&] { ray_cast_batch_3d(world, std::vector{from_above}, answers); });
  EXPECT_FALSE(answers[0]);
  expect_refused("ignore", [&] { ray_cast_3d(world, from_above, {.ignore = gone}); });
  expect_refused("convex", [&] { overlap_3d(world, map, {}, {}); });
  expect_refused("convex", [&] { shape_cast_3d(world, mesh_of(map), {}, {}); });
  expect_refused("rotation", [&] { overlap_3d(world, ball, {{}, zero}, {}); });
  expect_refused("to", [&] { shape_cast_3d(world, ball, {}, beyond); });
  const std::vector<std::pair<std::string, Geometry3D>> impossible{
      {"radius", Sphere{0}},       {"size", Box3D{{1, -1, 1}}}, {"length", Cylinder{limits::max_size + 1, 1}},
      {"radius", Capsule3D{1, 0}}, {"points", ConvexHull{}},    {"points[1]", ConvexHull{{{}, beyond}}}};
  for (const auto& bad : impossible) {
    expect_refused(bad.first, [&] { overlap_3d(world, bad.second, {}, {}); });
    expect_refused(bad.first, [&] { world.set(body, standing({bad.second}, {9, 9, 9})); });
  }
  expect_refused("empty", [&] { world.add(standing({Mesh{}})); });
  expect_refused("rotation", [&] { world.add(standing({crate, {}, zero})); });
  expect_refused("offset", [&] { world.add(standing({crate, beyond})); });
  expect_refused("tilt", [&] { world.set(body, standing({crate}, {9, 9, 9}, zero)); });
  expect_refused("triangles[1]", [] { return Mesh{std::vector<Vec3>(3), {{0, 1, 2}, {0, 1, 3}}}; });
  expect_refused("row", [] { return Heightmap{1, 2, {0, 0, 0, 0, 0}}; });
}

TEST(VolumeQueries, TakeAQuaternionOfAnyLength) {
  const Capsule3D pole{6, 1};
  const Ray3D over_its_end{{2, 0, 9}, {2, 0, -9}};
  for (const Fixed part : {Fixed::from_raw(1), Fixed{3}, Fixed::max()}) {
    const Quaternion onto_its_side{0, part, 0, part};
    for (const BodyDef& def : {standing({pole}, {}, onto_its_side), standing({pole, {}, onto_its_side})}) {
      World world;
      world.add(def);
      EXPECT_EQ(ray_cast_3d(world, over_its_end).value().point, Vec3(2, 0, 1));
      EXPECT_EQ(overlap_3d(world, pole, {{6, 0, 0}, onto_its_side}, {}).total, 0U);
      EXPECT_EQ(overlap_3d(world, pole, {{5, 0, 0}, onto_its_side}, {}).total, 1U);
    }
  }
}

TEST(VolumeQueries, AgreeWithEachOtherAndKeepTheirBitsAfterAnOffset) {
  for_each_seed(40, [](const Seed& seed) {
    Dice dice(seed.salted);
    const Fixed unit = dice.anywhere(limits::min_size, 10'000);
    VolumeDice forms(dice, unit, 4 * unit, dice.one_in(2));
    const Vec3 offset = VolumeDice{dice, 1, 1}.direction() * 9'000'000;
    World world;
    World moved;
    for (int count = 0; count < 20; ++count) {
      const Volume volume{forms.any(), forms.point(), forms.rotation()};
      const Transform3D pose{forms.point(), forms.rotation()};
      world.add(standing(volume, pose.position, pose.rotation));
      moved.add(standing(volume, pose.position + offset, pose.rotation));
    }
    const auto moved_back = [&](std::optional<Hit3D> hit) {
      if (hit) hit->point -= offset;
      return hit;
    };
    std::vector<Ray3D> rays(30);
    for (Ray3D& ray : rays) ray = {3 * forms.point(), forms.point()};
    std::vector<std::optional<Hit3D>> batch(rays.size());
    ray_cast_batch_3d(world, rays, batch);
    for (size_t number = 0; number < rays.size(); ++number) {
      const auto [from, to] = rays[number];
      const std::optional<Hit3D> hit = ray_cast_3d(world, {from, to});
      const std::vector<Hit3D> hits = all_hits(world, {from, to});
      EXPECT_EQ(batch[number], hit);
      EXPECT_EQ(ray_cast_any_3d(world, {from, to}), hit.has_value());
      EXPECT_EQ(hits.empty() ? std::optional<Hit3D>{} : hits[0], hit);
      EXPECT_EQ(moved_back(ray_cast_3d(moved, {from + offset, to + offset})), hit);

      const Geometry3D probe = forms.convex();
      const Quaternion turn = forms.rotation();
      const std::optional<Hit3D> cast = shape_cast_3d(world, probe, {from, turn}, to);
      EXPECT_EQ(moved_back(shape_cast_3d(moved, probe, {from + offset, turn}, to + offset)), cast);
      // A probe that starts in overlap hits at 0, though an older volume that it drives into may take the tie.
      const std::vector<Hit3D> overlaps = all_overlaps(world, probe, {from, turn});
      if (!overlaps.empty()) {
        EXPECT_TRUE(cast && cast->fraction == 0) << probe << cast << overlaps[0].volume.body.index;
      }
      if (cast && cast->depth != 0) {
        EXPECT_EQ(overlaps.at(0).volume, cast->volume);
      }
    }
  });
}

}  // namespace
}  // namespace fixstep::test::volume_queries
