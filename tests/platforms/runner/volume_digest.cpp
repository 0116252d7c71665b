#include "runner.hpp"
#include "support/random_volumes.hpp"
#include "support/volume_scenery.hpp"

// Random numbers are drawn inside braces or one to a statement, as compilers differ in the order of a function's
// arguments.
namespace fixstep::platform {
namespace {

class SpaceDigest : public Digest {
 public:
  using Digest::add;

  void add(const Vec3& v) {
    add(v.xy());
    add(v.z);
  }
  void add(const Quaternion& q) {
    add(Vec3{q.x, q.y, q.z});
    add(q.w);
  }
  void add(const Hit3D& hit) {
    for (const uint32_t number : {hit.volume.body.index, hit.volume.shape, hit.triangle}) add_bits(number);
    for (const Vec3& v : {hit.point, hit.normal}) add(v);
    add(Vec2{hit.fraction, hit.depth});
  }
  /// Misses count for nothing, so the number of values shows that there were hits.
  void add(const std::optional<Hit3D>& hit) {
    if (hit) add(*hit);
  }
};

struct VolumeDigests {
  SpaceDigest math;
  SpaceDigest rays;
  SpaceDigest casts;
  SpaceDigest overlaps;
  SpaceDigest ground;

  void add_math(test::Dice& dice) {
    test::VolumeDice any(dice, Fixed::epsilon(), Fixed::max());
    const std::array<Vec3, 2> v{any.point(), any.point()};
    const std::array<Quaternion, 2> q{any.rotation(), Quaternion::between(v[0], v[1])};
    math.add(Vec2{dot(v[0], v[1]), length(v[0])});
    for (const Vec3& each : {cross(v[0], v[1]), normalize(v[0]), q[0].rotate(v[1])}) math.add(each);
    for (const Quaternion& each : {q[0].normalized(), q[0] * q[1], Quaternion::from_axis_angle(v[0], v[1].x),
                                   slerp(q[0], q[1], dice.between(0, 1))}) {
      math.add(each);
    }
  }

  void add_queries(const World& world, test::VolumeDice& forms, const Vec3& center) {
    const std::array<Ray3D, 1> path{{{center + 4 * forms.point(), center + forms.point()}}};
    const auto& [from, to] = path[0];
    std::array<std::optional<Hit3D>, 1> batch;
    ray_cast_batch_3d(world, path, batch);
    rays.add(batch[0]);
    rays.add(ray_cast_3d(world, {to, from}));
    rays.add_bits(ray_cast_any_3d(world, {to, from}) ? 1 : 0);
    for (const Hit3D& hit : test::all_hits(world, {from, to})) rays.add(hit);

    const Geometry3D probe = forms.convex();
    const Quaternion turn = forms.rotation();
    if (const std::optional<Hit3D> hit = shape_cast_3d(world, probe, {from, turn}, to)) {
      casts.add(hit);
      const Vec3 touching = lerp(from, to, hit->fraction);
      casts.add(shape_cast_3d(world, probe, {touching, turn}, touching + cross(hit->normal, to - from)));
    }
    for (const Hit3D& hit : test::all_overlaps(world, probe, {to, turn})) overlaps.add(hit);
    if (const std::optional<GroundHit> hit = ground_under(world, to))
      ground.add(Hit3D{hit->volume, hit->height, {}, hit->normal, 0, hit->triangle});
  }

  void add_world(test::Dice& dice, bool lattice) {
    const Fixed unit = dice.anywhere(limits::min_size, 4000);
    test::VolumeDice forms(dice, unit, 4 * unit, lattice);
    const Fixed away = dice.among<Fixed>({0, 9'000'000});
    const Vec3 center = forms.direction() * away;
    World world;
    const Heightmap terrain = forms.terrain(6, 5);
    world.add(test::standing({lattice ? Geometry3D{terrain} : test::mesh_of(terrain)}, center));
    for (uint32_t kind = 0; kind < test::VolumeDice::forms; ++kind) {
      const Volume volume{forms.form(kind), forms.point(), forms.rotation()};
      const Transform3D pose{center + forms.point(), forms.rotation()};
      BodyDef body = test::standing(volume, pose.position, pose.rotation);
      body.type = BodyType::Kinematic;
      body.angular_velocity = dice.between(-9, 9);
      world.add(body);
    }
    for (int count = 0; count < 24; ++count) {
      if (count >= 16) world.step();
      add_queries(world, forms, center);
    }
    math.add(transform_3d(world.state(world.bodies().back())).rotation);
    math.add_bits(world.hash());
  }
};

}  // namespace

void digest_volumes() {
  test::Dice dice{4};
  VolumeDigests digests;
  for (int count = 0; count < 1000; ++count) digests.add_math(dice);
  for (int count = 0; count < 24; ++count) digests.add_world(dice, count % 2 == 0);
  say("3D math and state", digests.math.text());
  say("3D rays", digests.rays.text());
  say("3D casts", digests.casts.text());
  say("3D overlaps", digests.overlaps.text());
  say("3D ground", digests.ground.text());
}

}  // namespace fixstep::platform
