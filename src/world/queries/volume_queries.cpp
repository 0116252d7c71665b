#include "fixstep/queries3d.hpp"
#include "geometry/range_checks.hpp"
#include "world/commands/validate.hpp"
#include "world/queries/volume_search.hpp"

namespace fixstep {
namespace detail {
namespace {

space::Raw3 checked_position(std::string_view field, const Vec3& point) {
  require_within(field, point, limits::coordinate);
  return space::raw(point);
}

space::Path checked_ray(const Ray3D& ray) {
  const space::Raw3 from = checked_position("from", ray.from);
  return space::Path::between(from, checked_position("to", ray.to));
}

auto ray_caster(const space::Path& ray, space::Wanted wanted, space::Grazes grazes = space::Grazes::Miss) {
  return [&ray, wanted, grazes](const PlacedVolume& volume, int64_t limit) -> std::optional<space::Contact3> {
    if (ray.length == 0) return {};
    return cast_ray(volume.solid, ray.in_frame_of(volume.frame), limit, grazes, wanted);
  };
}

Hit3D hit_of(const VolumeContact& found, const space::Path& path, const space::Raw3& point) {
  const space::Contact3& contact = found.contact;
  const int64_t fraction = found.distance() == 0 ? 0 : quotient(found.distance(), path.length, Fixed::fraction_bits);
  return {found.volume->ref,
          fixed(std::min(fraction, Fixed::raw_one)),
          space::fixed(point),
          space::fixed(found.volume->frame.turn(contact.normal)),
          fixed(found.distance() - contact.distance),
          contact.triangle};
}

Hit3D ray_hit_of(const VolumeContact& found, const space::Path& ray) {
  return hit_of(found, ray, ray.at(found.distance()));
}

std::optional<Hit3D> closest_ray_hit(const VolumeSearch& search, const space::Path& ray) {
  const std::optional<VolumeContact> found = search.first({ray}, ray_caster(ray, space::Wanted::Best));
  if (!found) return {};
  return ray_hit_of(*found, ray);
}

/// A query's own convex volume, on its path.
class MovingProbe {
 public:
  MovingProbe(const Geometry3D& volume, const char* pose_field, const Transform3D& pose, const Vec3& to)
      : prepared_(checked(volume), space::HullData::Faces::Skipped) {
    within_field([&] { return pose_field; },
                 [&] {
                   checked_position("position", pose.position);
                   require_rotation("rotation", pose.rotation);
                 });
    turn_ = space::Frame::of({}, space::matrix_of(pose.rotation));
    const space::Raw3 center = turn_.turn(prepared_.center);
    path_ = space::Path::between(space::raw(pose.position) + center, checked_position("to", to) + center);
  }

  [[nodiscard]] space::BoxSweep sweep() const { return space::Probe{shape(), turn_}.sweep(path_); }

  [[nodiscard]] auto caster(space::Wanted wanted) const {
    return [this, wanted](const PlacedVolume& target, int64_t limit) {
      const space::Frame& frame = target.frame;
      const space::Frame turn = frame.turned ? space::Frame{{}, true, inverse(frame.rotation)} * turn_ : turn_;
      return cast_probe(target.solid, {shape(), turn}, path_.in_frame_of(frame), limit, wanted);
    };
  }

  [[nodiscard]] Hit3D hit(const VolumeContact& found) const {
    return hit_of(found, path_, found.volume->frame.to_world(found.contact.point));
  }

 private:
  static const Geometry3D& checked(const Geometry3D& volume) {
    if (std::holds_alternative<Mesh>(volume) || std::holds_alternative<Heightmap>(volume)) {
      throw Error(ErrorCode::InvalidValue, "volume",
                  "a probe must be convex, which a mesh or a heightmap need not be; use a hull of its points");
    }
    within_field([] { return "volume"; }, [&] { validate(volume); });
    return volume;
  }

  [[nodiscard]] const space::Convex3& shape() const { return *std::get_if<space::Convex3>(&prepared_.solid); }

  space::PreparedSolid prepared_;
  space::Frame turn_;
  space::Path path_;
};

}  // namespace
}  // namespace detail

using namespace detail;

std::optional<Hit3D> ray_cast_3d(const World& world, const Ray3D& ray, const QueryFilter& filter) {
  return closest_ray_hit({world, filter, ChildFilter::Sensors::Skipped}, checked_ray(ray));
}

bool ray_cast_any_3d(const World& world, const Ray3D& ray, const QueryFilter& filter) {
  const VolumeSearch search(world, filter, ChildFilter::Sensors::Skipped);
  const space::Path path = checked_ray(ray);
  bool hit = false;
  search.along({path}, path.reach(), ray_caster(path, space::Wanted::Any), [&](const VolumeContact& /*found*/) {
    hit = true;
    return false;
  });
  return hit;
}

Found ray_cast_all_3d(const World& world, const Ray3D& ray, std::span<Hit3D> out, const QueryFilter& filter) {
  const VolumeSearch search(world, filter, ChildFilter::Sensors::Skipped);
  const space::Path path = checked_ray(ray);
  return deliver(search.all({path}, ray_caster(path, space::Wanted::Best)), out,
                 [&](const VolumeContact& found) { return ray_hit_of(found, path); });
}

void ray_cast_batch_3d(const World& world, std::span<const Ray3D> rays, std::span<std::optional<Hit3D>> out,
                       const QueryFilter& filter) {
  if (out.size() != rays.size()) throw Error(ErrorCode::InvalidValue, "out", "must be as long as the rays");
  const VolumeSearch search(world, filter, ChildFilter::Sensors::Skipped);
  for_each_named("rays", rays, [](const Ray3D& ray) {
    checked_position("from", ray.from);
    checked_position("to", ray.to);
  });
  for (size_t number = 0; number < rays.size(); ++number)
    out[number] = closest_ray_hit(search, checked_ray(rays[number]));
}

std::optional<Hit3D> shape_cast_3d(const World& world, const Geometry3D& volume, const Transform3D& from,
                                   const Vec3& to, const QueryFilter& filter) {
  const VolumeSearch search(world, filter, ChildFilter::Sensors::Reported);
  const MovingProbe probe(volume, "from", from, to);
  const std::optional<VolumeContact> found = search.first(probe.sweep(), probe.caster(space::Wanted::Best));
  if (!found) return {};
  return probe.hit(*found);
}

Found overlap_3d(const World& world, const Geometry3D& volume, const Transform3D& at, std::span<Hit3D> out,
                 const QueryFilter& filter) {
  const VolumeSearch search(world, filter, ChildFilter::Sensors::Reported);
  const MovingProbe probe(volume, "at", at, at.position);
  // Only the answers that fit pay for their way out.
  return deliver(search.all(probe.sweep(), probe.caster(space::Wanted::Any)), out, [&](VolumeContact found) {
    found.contact = probe.caster(space::Wanted::Best)(*found.volume, touch_slack).value_or(found.contact);
    return probe.hit(found);
  });
}

std::optional<GroundHit> ground_under(const World& world, const Vec3& point, const QueryFilter& filter) {
  const VolumeSearch search(world, filter, ChildFilter::Sensors::Skipped);
  const space::Path down{checked_position("point", point), {0, 0, -unit_one}, beyond_everything.raw()};
  // A unit that stands on the seam between two tiles has ground under it.
  const std::optional<VolumeContact> found =
      search.first({down}, ray_caster(down, space::Wanted::Best, space::Grazes::Hit));
  if (!found) return {};
  const Hit3D hit = ray_hit_of(*found, down);
  return GroundHit{hit.volume, hit.point.z, hit.normal, hit.triangle};
}

Transform3D transform_3d(const BodyState& state) {
  return {{state.position.x, state.position.y, state.elevation},
          Quaternion::from_axis_angle({0, 0, 1}, state.angle) * state.tilt};
}

}  // namespace fixstep
