#include "world/character3d/surroundings.hpp"

#include <algorithm>

#include "world/engine.hpp"

namespace fixstep::detail::character3d {
namespace {

/// A shape as a box, grown by a level disc and then by a ball.
struct Outline {
  Vec3 half;
  Fixed disc;
  Fixed ball;

  [[nodiscard]] Fixed extent_along(const Vec3& direction) const {
    return dot(half, {abs(direction.x), abs(direction.y), abs(direction.z)}) + disc * length(direction.xy()) + ball;
  }
};

Outline outline_of(const Geometry3D& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return {{}, 0, sphere->radius};
  if (const auto* box = std::get_if<Box3D>(&shape)) return {box->size / 2, 0, 0};
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) return {up * (cylinder->length / 2), cylinder->radius, 0};
  if (const auto* capsule = std::get_if<Capsule3D>(&shape))
    return {up * max(capsule->length / 2 - capsule->radius, 0), 0, capsule->radius};
  throw Error(ErrorCode::InvalidValue, "body", "a character's volume must be a capsule, a cylinder, a box or a sphere");
}

const Volume& first_solid_volume(const Traits& traits) {
  for (const Volume& volume : traits.volumes) {
    if (!volume.sensor.value_or(traits.sensor)) return volume;
  }
  throw Error(ErrorCode::InvalidValue, "body", "a character's body needs a volume that is not a sensor");
}

/// A character that falls for ever gets to the end of the range, where a query would be refused.
Vec3 in_range(const Vec3& point) {
  const auto part = [](Fixed value) { return clamp(value, -limits::coordinate, limits::coordinate); };
  return {part(point.x), part(point.y), part(point.z)};
}

std::vector<Hit3D> all_overlaps(const World& world, const Geometry3D& shape, const Transform3D& at,
                                const QueryFilter& filter) {
  std::vector<Hit3D> hits(16);
  const size_t total = overlap_3d(world, shape, at, hits, filter).total;
  const bool fitted = total <= hits.size();
  hits.resize(total);
  if (!fitted) overlap_3d(world, shape, at, hits, filter);
  return hits;
}

}  // namespace

Surroundings::Surroundings(const World& world, const Character3D& character)
    : world_(world),
      bodies_(engine_of(world).state.bodies),
      body_(character.body),
      step_height_(character.step_height),
      // Ground of just the steepest slope is walkable, however its normal was rounded.
      least_cosine_(cos(character.max_slope) - Fixed::ratio(1, 1 << 20)),
      steepest_(sin(character.max_slope) / least_cosine_) {
  const Volume& volume = first_solid_volume(traits_of(body_));
  const Outline outline = outline_of(volume.geometry);
  shape_ = volume.geometry;
  category_ = volume.category.value_or(traits_of(body_).category);
  const Transform3D body = transform_3d(world.state(body_));
  pose_ = {body.position + body.rotation.rotate(volume.offset), body.rotation * volume.rotation};
  size_ = min(min(outline.half.x, outline.half.y) + outline.disc, outline.half.z) + outline.ball;
  half_height_ = outline.extent_along(pose_.rotation.inverse().rotate(up));
  bound_ = length(outline.half) + outline.disc + outline.ball;
}

QueryFilter Surroundings::filter(std::function<bool(const ShapeRef&)> accept) const {
  const Traits& own = traits_of(body_);
  return {.mask = own.mask, .ignore = body_, .scope = own.scope, .sensors = false, .accept = std::move(accept)};
}

QueryFilter Surroundings::present() const {
  return filter([this](const ShapeRef& volume) { return blocks(volume.body); });
}

QueryFilter Surroundings::only(BodyId body) const {
  return filter([body](const ShapeRef& volume) { return volume.body == body; });
}

Transform3D Surroundings::pose_before(const Shift& shift, const Vec3& at) const {
  const Shift back = shift.inverse();
  return {in_range(back.apply(at)), back.angle == 0 ? pose_.rotation : back.rotation() * pose_.rotation};
}

bool Surroundings::blocks(BodyId body) const {
  const Traits& other = traits_of(body);
  if ((other.mask & category_) == 0 || (other.group != 0 && other.group == traits_of(body_).group)) return false;
  return std::find(passed_.begin(), passed_.end(), body) == passed_.end();
}

Shift Surroundings::shift_of(BodyId body) const {
  const Timing& timing = engine_of(world_).timing;
  const auto per_tick = [&](Fixed speed) { return fixed(timing.per_tick(speed.raw())); };
  const uint32_t slot = body.index;
  const Vec2 velocity = bodies_.velocity[slot];
  return {level(bodies_.center[slot]),
          {per_tick(velocity.x), per_tick(velocity.y), per_tick(bodies_.vertical_velocity[slot])},
          per_tick(bodies_.angular_velocity[slot])};
}

std::vector<BodyId> Surroundings::movers_near(const Vec3& at, Fixed reach) const {
  const QueryFilter moving =
      filter([this](const ShapeRef& volume) { return shift_of(volume.body).moves() && blocks(volume.body); });
  std::vector<BodyId> movers;
  for (const Hit3D& hit : all_overlaps(world_, Sphere{min(bound_ + reach, limits::max_size)}, {in_range(at)}, moving)) {
    if (movers.empty() || movers.back() != hit.volume.body) movers.push_back(hit.volume.body);
  }
  return movers;
}

std::optional<Hit3D> Surroundings::cast_at(const Foreseen& other, const Vec3& from, const Vec3& way) const {
  std::optional<Hit3D> hit = shape_cast_3d(world_, shape_, pose_before(other.shift, from),
                                           pose_before(other.shift, from + way).position, only(other.body));
  if (!hit) return {};
  hit->point = other.shift.apply(hit->point);
  hit->normal = other.shift.turn(hit->normal);
  // The body may never come, as when it is a character that has yet to be driven. So it only bars the way farther in.
  if (hit->depth > 0 && dot(hit->normal, way) > -skin() / 64) return {};
  return hit;
}

std::optional<Touch> Surroundings::cast(const Vec3& from, const Vec3& way) const {
  std::optional<Hit3D> first =
      shape_cast_3d(world_, shape_, {in_range(from), pose_.rotation}, in_range(from + way), present());
  for (const Foreseen& other : foreseen_) {
    const std::optional<Hit3D> hit = cast_at(other, from, way);
    if (hit && (!first || hit->fraction < first->fraction)) first = hit;
  }
  if (!first) return {};
  // On a long way, a fraction that was rounded up would end in overlap.
  const Fixed fraction = max(first->fraction - Fixed::from_raw(1), 0);
  return Touch{from + way * fraction, first->point, first->normal, first->volume.body};
}

std::vector<Touch> Surroundings::overlaps(const Vec3& at) const {
  std::vector<Touch> touches;
  for (const Hit3D& hit : all_overlaps(world_, shape_, {in_range(at), pose_.rotation}, present()))
    touches.push_back({at + hit.normal * hit.depth, hit.point, hit.normal, hit.volume.body});
  return touches;
}

bool Surroundings::is_leaving(BodyId body) const {
  return overlap_3d(world_, shape_, pose_before(shift_of(body), start()), {}, only(body)).total == 0;
}

bool Surroundings::crosses_surface(const Vec3& from, const Vec3& way) const {
  return ray_cast_any_3d(world_, {in_range(from), in_range(from + way)}, present());
}

bool Surroundings::is_in_solid(const Vec3& point) const {
  return overlap_3d(world_, Sphere{max(size_ / 16, limits::min_size)}, {in_range(point)}, {}, present()).total != 0;
}

std::optional<GroundHit> Surroundings::surface_under(const Vec3& point, Fixed depth) const {
  std::optional<GroundHit> surface;
  const auto look = [&](const Shift& shift, const QueryFilter& seen) {
    const Vec3 from = in_range(shift.inverse().apply(point));
    const std::optional<GroundHit> hit = ground_under(world_, from, seen);
    if (!hit || from.z - hit->height > depth) return;
    depth = from.z - hit->height;
    surface = GroundHit{hit->volume, point.z - depth, shift.turn(hit->normal)};
  };
  look({}, present());
  for (const Foreseen& other : foreseen_) look(other.shift, only(other.body));
  return surface;
}

}  // namespace fixstep::detail::character3d
