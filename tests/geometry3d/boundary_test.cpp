#include "geometry3d/oracle.hpp"
#include "support/random_volumes.hpp"
#include "support/seeds.hpp"
#include "support/volume_printing.hpp"
#include "support/volume_scenery.hpp"

// The table "At the boundary" of docs/queries.md, in three dimensions.
namespace fixstep::test {
namespace {

constexpr std::optional<Hit3D> no_hit;

/// A probe that rests on something, placed by the oracle and then rounded, as a game's decimals are.
struct Resting {
  const World& world;
  Geometry3D probe;
  Quaternion turn;
  Precise3 place;

  /// A point probe must answer as a ray does.
  [[nodiscard]] std::optional<Hit3D> cast(const Precise3& from, const Precise3& to) const {
    const Ray3D path{(place + from).rounded(), (place + to).rounded()};
    const std::optional<Hit3D> hit = shape_cast_3d(world, probe, {path.from, turn}, path.to);
    if (std::holds_alternative<Point3D>(probe) && rays_agree) {
      EXPECT_EQ(ray_cast_3d(world, path).has_value(), hit.has_value()) << path.from << " to " << path.to;
    }
    return hit;
  }

  void expect_free(const Precise3& normal, const Precise3& tangent) const {
    EXPECT_TRUE(all_overlaps(world, probe, {place.rounded(), turn}).empty());
    EXPECT_EQ(cast({}, {}), no_hit);
    EXPECT_EQ(cast({}, normal), no_hit);
    EXPECT_EQ(cast({}, tangent), no_hit);
    EXPECT_EQ(cast({}, tangent + normal), no_hit);
    EXPECT_EQ(cast(-tangent, tangent), no_hit);
  }

  void expect_stopped(const Precise3& inward) const {
    const std::optional<Hit3D> at_once = cast({}, inward);
    EXPECT_TRUE(at_once && (inward.length() * at_once->fraction).steps() <= 64 && at_once->depth == 0) << at_once;
    const std::optional<Hit3D> at_last = cast(-inward, {});
    EXPECT_TRUE(at_last && at_last->fraction > Fixed::ratio(999, 1000)) << at_last;
  }

  bool rays_agree = true;
};

TEST(Touching, BlocksOnlyInwardForEveryPairOfConvexForms) {
  for_each_seed(720, [](const Seed& seed) {
    Dice dice(seed.salted);
    const Fixed unit = dice.among<Fixed>({Fixed::ratio(1, 10), 1, 32});
    VolumeDice forms(dice, unit, 8 * unit, dice.one_in(2));
    const Volume target{forms.form(seed.number % 6), forms.point(), forms.rotation()};
    World world;
    world.add(standing(target));
    Resting resting{world, forms.form(seed.number / 6 % 6), forms.rotation(), {}};
    const ConvexSet set = parts_of(target.geometry, PrecisePose::of({target.offset, target.rotation}))[0] -
                          parts_of(resting.probe, PrecisePose::of({{}, resting.turn}))[0];
    const Precise3 normal = Precise3{forms.direction()}.unit();
    resting.place = set.farthest(normal);
    resting.rays_agree = !std::holds_alternative<ConvexHull>(target.geometry);  // A flat one's edges stop rays.
    SCOPED_TRACE(testing::Message() << resting.probe << " on " << target.geometry);
    const Vec3 lengths = forms.lengths();
    resting.expect_free(normal * lengths.x, normal.cross(forms.direction()) * lengths.y);
    Precise3 middle;
    for (const Precise3& way : {normal, normal.across()[0], normal.across()[1]})
      middle = middle + (set.farthest(way) + set.farthest(-way)) * Fixed::ratio(1, 6);
    // At a sharp corner, a step to the side is many along the path.
    const Precise3 inward = middle - resting.place;
    if (depth_of_origin(set - middle) > 1e7 + inward.length().steps() / 6) resting.expect_stopped(inward);
  });
}

/// A level floor of 6 by 6 cells, with a corner at the origin of a frame that may be tilted.
class Floor {
 public:
  enum class Kind { Slab, Drum, Tiles, HullTiles, FlatTiles, Triangles, Terrain, Terrains, Ramp, Count };

  explicit Floor(const Seed& seed)
      : dice(seed.salted),
        kind(static_cast<Kind>(seed.number % static_cast<int>(Kind::Count))),
        cell(dice.among<Fixed>({Fixed::ratio(3, 10), 1, 32, 1000})),
        forms(dice, cell / 4, cell, dice.one_in(2)) {
    const Quaternion tilt = dice.one_in(3) ? Quaternion{} : VolumeDice{dice, 1, 1}.rotation().normalized();
    const Vec3 origin = dice.one_in(4) ? Vec3{9'000'000, 0, -9'000'000} : forms.point();
    BodyDef body = standing({}, origin, tilt);
    body.volumes = volumes();
    pose = PrecisePose::of({origin, world.state(world.add(body)).tilt});
    up = pose.turn(Precise3{Vec3{-slope(), 0, 1}}.unit());
    probe = forms.form(seed.number / static_cast<int>(Kind::Count) % VolumeDice::convex_forms);
    turn = dice.one_in(2) ? tilt : forms.rotation();
  }

  /// Where the probe's origin is when its lowest point is near the middle, and often on a seam.
  Precise3 resting_place() {
    const auto part = [&] { return dice.one_in(2) ? cell * forms.whole(4, 8) / 2 : dice.between(2 * cell, 4 * cell); };
    const Vec2 at{part(), part()};
    return pose({at.x, at.y, Precise{at.x} * slope()}) - parts_of(probe, PrecisePose::of({{}, turn}))[0].farthest(-up);
  }

  [[nodiscard]] bool has_seams() const {
    return kind == Kind::Tiles || kind == Kind::HullTiles || kind == Kind::FlatTiles;
  }
  [[nodiscard]] bool probe_is_flat() const {
    const ConvexSet set = parts_of(probe, {})[0];
    return depth_of_origin(set - set) < 1e5;
  }
  /// A probe with no thickness can slip into a seam between convex tiles, as a ray can.
  [[nodiscard]] bool may_slip() const { return has_seams() && probe_is_flat(); }

  Dice dice;
  Kind kind;
  Fixed cell;
  VolumeDice forms;
  World world;
  PrecisePose pose;
  Precise3 up;
  Geometry3D probe;
  Quaternion turn;

 private:
  [[nodiscard]] Fixed slope() const { return kind == Kind::Ramp ? Fixed::ratio(3, 10) : 0; }

  [[nodiscard]] Heightmap terrain(uint32_t side) const {
    std::vector<Fixed> heights;
    heights.reserve(size_t{side} * side);
    for (uint32_t place = 0; place < side * side; ++place)
      heights.push_back(cell * static_cast<int>(place % side) * slope());
    return {cell, side, heights};
  }

  [[nodiscard]] std::vector<Volume> tiled(const Geometry3D& tile, const Vec3& first) const {
    std::vector<Volume> tiles;
    tiles.reserve(36);
    for (int place = 0; place < 36; ++place) tiles.push_back({tile, first + Vec3{place % 6, place / 6, 0} * cell});
    return tiles;
  }

  [[nodiscard]] std::vector<Volume> volumes() const {
    std::vector<Vec3> square{{0, 0, 0}, {cell, 0, 0}, {0, cell, 0}, {cell, cell, 0}};
    const Vec3 middle{3 * cell, 3 * cell, -cell / 2};
    switch (kind) {
      case Kind::Slab:
        return {{Box3D{{6 * cell, 6 * cell, cell}}, middle}};
      case Kind::Drum:
        return {{Cylinder{cell, 3 * cell}, middle}};
      case Kind::Tiles:
        return tiled(Box3D{{cell, cell, cell}}, {cell / 2, cell / 2, -cell / 2});
      case Kind::HullTiles:
        square.emplace_back(0, 0, -cell);
        return tiled(ConvexHull{square}, {});
      case Kind::FlatTiles:
        return tiled(ConvexHull{square}, {});
      case Kind::Triangles:
        return {{mesh_of(terrain(7))}};
      case Kind::Terrains:
        return tiled(terrain(2), {});
      default:
        return {{terrain(7)}};
    }
  }
};

TEST(Touching, BlocksOnlyInwardOnEveryFloor) {
  for_each_seed(540, [](const Seed& seed) {
    Floor floor(seed);
    Resting resting{floor.world, floor.probe, floor.turn, floor.resting_place()};
    resting.rays_agree = floor.kind != Floor::Kind::FlatTiles;
    SCOPED_TRACE(testing::Message() << floor.probe << " on floor " << static_cast<int>(floor.kind));
    const Precise3 tangent = floor.resting_place() - resting.place;
    const Precise3 lift = floor.up * floor.forms.length();
    resting.expect_free(lift, tangent);
    if (floor.may_slip()) return;
    resting.expect_stopped(-lift);
    resting.expect_stopped(tangent * Fixed::ratio(1, 4) - lift);
    // It lands with the floor's normal, whichever inner edge or seam is under it.
    const std::optional<Hit3D> landing = resting.cast(lift - tangent, tangent - lift);
    ASSERT_TRUE(landing);
    EXPECT_NEAR(landing->fraction.to_double(), 0.5, 1e-6);
    if (!floor.has_seams()) {
      EXPECT_LE(floor.up.steps_to(landing->normal), 1e-3 * 0x1p32) << landing;
    }
  });
}

TEST(Touching, LiftsASunkProbeOffAFloorOfTrianglesWhateverInnerEdgeItIsOn) {
  for_each_seed(540, [](const Seed& seed) {
    Floor floor(seed);
    if (floor.kind < Floor::Kind::Triangles || floor.kind == Floor::Kind::Terrains) return;
    const ConvexSet probe = parts_of(floor.probe, PrecisePose::of({{}, floor.turn}))[0];
    const Precise height = probe.reach(floor.up) + probe.reach(-floor.up);
    if (floor.probe_is_flat()) return;
    const Precise depth = height * floor.dice.log_uniform(Fixed::ratio(1, 1000), Fixed::ratio(49, 100));
    const Transform3D sunk{(floor.resting_place() - floor.up * depth).rounded(), floor.turn};
    const std::optional<Hit3D> hit = shape_cast_3d(floor.world, floor.probe, sunk, sunk.position + Vec3{1, 0, 0});
    ASSERT_TRUE(hit) << floor.probe;
    EXPECT_LE(floor.up.steps_to(hit->normal), 1e-3 * 0x1p32) << floor.probe << hit;
    EXPECT_LE(depth.steps_to(hit->depth), 32) << floor.probe << hit;
  });
}

TEST(Touching, LetsAProbeWanderOverAFloorWithoutCatchingOrSinking) {
  for_each_seed(216, [](const Seed& seed) {
    Floor floor(seed);
    SCOPED_TRACE(testing::Message() << floor.probe << " on floor " << static_cast<int>(floor.kind));
    const Precise3 level = floor.resting_place();
    Vec3 at = level.rounded();
    const int32_t astray = std::holds_alternative<ConvexHull>(floor.probe) && floor.probe_is_flat() ? 0 : 7;
    for (int move = 0; move < 20; ++move) {
      // Short moves point most astray, and either end may be sunk by half the slack.
      const Precise3 goal = floor.resting_place();
      const Precise3 here = at - floor.up * (at - level).dot(floor.up);
      const Precise3 spot = floor.dice.one_in(2) ? goal : goal + (here - goal) * floor.dice.log_uniform(0, 1);
      const Vec3 to = (spot - floor.up * Fixed::from_raw(floor.forms.whole(-astray, astray))).rounded();
      ASSERT_EQ(shape_cast_3d(floor.world, floor.probe, {at, floor.turn}, to), no_hit) << at << " to " << to;
      at = to;
    }
    if (floor.may_slip() || floor.cell > 32) return;  // A step of the fraction is then more than the slack.
    for (int fall = 0; fall < 20; ++fall) {
      const Vec3 to = (at + (floor.resting_place() - at) * Fixed::ratio(1, 8) - floor.up * (floor.cell / 8)).rounded();
      const std::optional<Hit3D> hit = shape_cast_3d(floor.world, floor.probe, {at, floor.turn}, to);
      ASSERT_TRUE(hit && hit->depth == 0) << hit;
      at = lerp(at, to, hit->fraction);
    }
    // A sharp corner gets a little deeper than the slack, where it stands on a seam.
    EXPECT_LE(std::abs((at - level).dot(floor.up).steps()), 64);
  });
}

TEST(Touching, LetsARayStartWhereTheLastOneHit) {
  for_each_seed(800, [](const Seed& seed) {
    Dice dice(seed.salted);
    VolumeDice forms(dice, Fixed::ratio(1, 10), 100);
    const Volume target{forms.form(1 + seed.number % 7), {}, forms.rotation()};
    World world;
    world.add(standing(target));
    const Vec3 from = forms.direction() * 300;
    const std::optional<Hit3D> hit = ray_cast_3d(world, {from, forms.point() / 20});
    if (!hit) return;
    const Vec3 way = normalize(hit->point - from);
    const Vec3 bounced = way - hit->normal * (2 * dot(way, hit->normal));
    for (const Vec3& to : {from, hit->point + bounced}) {
      const std::optional<Hit3D> next = ray_cast_3d(world, {hit->point, to});
      EXPECT_TRUE(!next || next->triangle != hit->triangle) << target.geometry << next;
    }
  });
}

/// A world of 2D shapes that also stand as prisms, on a lattice, so that most rays and casts touch, graze or tie.
TEST(Touching, IsAsInTwoDimensions) {
  for_each_seed(150, [](const Seed& seed) {
    Dice dice(seed.salted);
    const Fixed unit = dice.among<Fixed>({Fixed::ratio(1, 10), Fixed::ratio(1, 2), 16});
    VolumeDice forms(dice, unit, unit, true);
    const auto prism = [&]() -> std::pair<Geometry, Geometry3D> {
      const Vec3 size = forms.lengths();
      const Fixed radius = min(size.x, 2 * unit);
      switch (dice.from(0, 3)) {
        case 0:
          return {Circle{radius}, Sphere{radius}};
        case 1:
          return {Circle{radius}, Cylinder{8 * unit, radius}};
        case 2:
          return {Circle{radius}, Capsule3D{8 * unit, radius}};
        default:
          return {Box{size.x, size.y}, Box3D{{size.x, size.y, 8 * unit}}};
      }
    };
    const auto spot = [&] { return Vec3{unit * forms.whole(-5, 5), unit * forms.whole(-5, 5), 0}; };
    World world;
    for (int count = 0; count < 4; ++count) {
      const auto [shape, volume] = prism();
      BodyDef body = standing({volume}, spot());
      body.shape = shape;
      body.sensor = dice.one_in(5);
      world.add(body);
    }
    const auto expect_alike = [](const std::optional<Hit>& flat, const std::optional<Hit3D>& solid) {
      ASSERT_EQ(flat.has_value(), solid.has_value()) << solid;
      if (!flat) return;
      // In 2D, rounding may give a tie to the younger.
      EXPECT_LE(solid->volume.body.index, flat->shape.body.index) << solid;
      EXPECT_NEAR(flat->fraction.to_double(), solid->fraction.to_double(), 1e-7);
    };
    for (int count = 0; count < 20; ++count) {
      const Ray3D path{spot(), spot()};
      const auto [shape, volume] = prism();
      SCOPED_TRACE(testing::Message() << volume << " from " << path.from << " to " << path.to);
      expect_alike(ray_cast(world, {path.from.xy(), path.to.xy()}), ray_cast_3d(world, path));
      expect_alike(shape_cast(world, shape, {path.from.xy()}, path.to.xy()),
                   shape_cast_3d(world, volume, {path.from}, path.to));
      EXPECT_EQ(overlap_shape(world, shape, {path.from.xy()}, {}).total,
                overlap_3d(world, volume, {path.from}, {}).total);
    }
  });
}

}  // namespace
}  // namespace fixstep::test
