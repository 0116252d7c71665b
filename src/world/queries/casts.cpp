#include "world/queries/search.hpp"

namespace fixstep {
namespace detail {
namespace {

Hit to_hit(const ChildSearch& search, const MeasuredChild& hit) {
  return {search.ref(hit.found), fixed(hit.measure), fixed(hit.point), fixed(hit.normal)};
}

MeasuredChild measured(const FoundChild& found, const CastPath& path, const TargetPoint& contact) {
  return {found, path.fraction(contact.distance), contact.point, contact.normal};
}

/// Lowers `first` to the earliest hit that `cast(candidate)` finds along a beam.
template <class Cast>
void find_first(const ChildSearch& search, Beam beam, const CastPath& path, std::optional<MeasuredChild>& first,
                Cast cast) {
  if (first) beam.shorten(first->measure);
  search.along(beam, [&](const FoundChild& found) {
    const std::optional<TargetPoint> contact = cast(found);
    if (!contact) return true;
    const MeasuredChild hit = measured(found, path, *contact);
    if (!first || hit.precedes(*first, search)) {
      first = hit;
      beam.shorten(hit.measure);
    }
    return true;
  });
}

Beam beam_of(const Ray& ray) { return {raw(ray.from), raw(ray.to) - raw(ray.from)}; }

std::optional<Hit> closest_hit(const ChildSearch& search, const Ray& ray) {
  const CastPath path = checked_path(ray);
  std::optional<MeasuredChild> first;
  find_first(search, beam_of(ray), path, first,
             [&](const FoundChild& found) { return cast_ray(path, found.child->hull, search.pose(found)); });
  if (!first) return {};
  return to_hit(search, *first);
}

}  // namespace
}  // namespace detail

using namespace detail;

std::optional<Hit> ray_cast(const World& world, const Ray& ray, const QueryFilter& filter) {
  return closest_hit({world, filter, ChildSearch::Sensors::Skipped}, ray);
}

bool ray_cast_any(const World& world, const Ray& ray, const QueryFilter& filter) {
  const ChildSearch search(world, filter, ChildSearch::Sensors::Skipped);
  const CastPath path = checked_path(ray);
  bool hit = false;
  search.along(beam_of(ray), [&](const FoundChild& found) {
    hit = cast_ray(path, found.child->hull, search.pose(found)).has_value();
    return !hit;
  });
  return hit;
}

Found ray_cast_all(const World& world, const Ray& ray, std::span<Hit> out, const QueryFilter& filter) {
  const ChildSearch search(world, filter, ChildSearch::Sensors::Skipped);
  const CastPath path = checked_path(ray);
  std::vector<MeasuredChild> hits;
  search.along(beam_of(ray), [&](const FoundChild& found) {
    if (const auto contact = cast_ray(path, found.child->hull, search.pose(found))) {
      hits.push_back(measured(found, path, *contact));
    }
    return true;
  });
  keep_first_of_each(hits, search, [&](const FoundChild& found) { return search.shape_rank(found); });
  return deliver(hits, out, [&](const MeasuredChild& hit) { return to_hit(search, hit); });
}

void ray_cast_batch(const World& world, std::span<const Ray> rays, std::span<std::optional<Hit>> out,
                    const QueryFilter& filter) {
  if (out.size() != rays.size()) throw Error(ErrorCode::InvalidValue, "out", "must be as long as the rays");
  const ChildSearch search(world, filter, ChildSearch::Sensors::Skipped);
  for (size_t i = 0; i < rays.size(); ++i) {
    within_field([&] { return "rays[" + std::to_string(i) + "]"; },
                 [&] {
                   checked_point("from", rays[i].from);
                   checked_point("to", rays[i].to);
                 });
  }
  for (size_t i = 0; i < rays.size(); ++i) out[i] = closest_hit(search, rays[i]);
}

std::optional<Hit> shape_cast(const World& world, const Geometry& shape, const Transform& from, Vec2 to,
                              const QueryFilter& filter) {
  const ChildSearch search(world, filter, ChildSearch::Sensors::Reported);
  const PlacedShape probe("shape", shape, "from", from);
  const CastPath path = checked_path({from.position, to});
  std::optional<MeasuredChild> first;
  for (const Hull& hull : probe.hulls) {
    const Aabb box = bounding_box(hull, probe.pose);
    const Vec half_size = (raw(box.max) - raw(box.min)) / 2;
    find_first(search, {raw(box.min) + half_size, raw(to) - path.from, half_size}, path, first,
               [&](const FoundChild& found) {
                 return cast_probe(hull, probe.pose.rotation, path, found.child->hull, search.pose(found));
               });
  }
  if (!first) return {};
  return to_hit(search, *first);
}

}  // namespace fixstep
