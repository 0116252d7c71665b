#pragma once

#include "geometry3d/triangle.hpp"

// Casts at a surface of triangles: a MeshData or a HeightmapData.
namespace fixstep::detail::space {

/// The first contact that `cast(corners, limit)` finds among the triangles along a sweep. In overlap it is the deepest,
/// and a tie goes to the earlier triangle.
template <class Surface, class Cast>
std::optional<Contact3> first_contact(const Surface& surface, const BoxSweep& sweep, int64_t limit, Wanted wanted,
                                      Cast cast) {
  std::optional<Contact3> first;
  surface.trace(sweep, limit, [&](const Corners& triangle, uint32_t number) {
    const std::optional<Contact3> contact = cast(triangle, limit);
    if (!contact || !sweep.meets(bounds_of(triangle), contact->distance)) return true;
    if (first && std::pair{first->distance, first->triangle} < std::pair{contact->distance, number}) return true;
    first = contact;
    first->triangle = number;
    // A contact is moved to an end of the path from up to the slack away.
    limit = std::min(limit, std::max<int64_t>(first->distance, 0) + 2 * touch_slack);
    return wanted == Wanted::Best || first->distance == 0;
  });
  return first;
}

/// It passes by those that are nearer than `least`.
template <class Surface>
std::optional<Contact3> first_crossing(const Surface& surface, const Path& ray, int64_t limit, Wanted wanted,
                                       int64_t least = 0) {
  const TriangleRay sheared(ray);
  return first_contact(surface, {ray}, limit, wanted, [&](const Corners& triangle, int64_t /*limit*/) {
    std::optional<Contact3> contact = sheared.cast(triangle);
    if (contact && contact->distance < least) contact.reset();
    return contact;
  });
}

template <class Surface>
std::optional<Contact3> cast_ray_at_surface(const Surface& surface, const Path& ray, int64_t limit, Grazes grazes,
                                            Wanted wanted) {
  const std::optional<Contact3> first = first_crossing(surface, ray, limit, wanted);
  if (!first || first->distance != 0 || grazes == Grazes::Hit) return first;
  // A ray that starts on an edge may enter one face's plane as it leaves another's. It drives into a valley, but leaves
  // a ridge. A ray from just outside the edge tells which.
  constexpr int64_t near = 1 << 20;
  const Path back{ray.at(near), -ray.direction, 2 * near};
  const std::optional<Contact3> left = first_crossing(surface, back, back.reach(), Wanted::Best);
  if (!left || abs64(left->distance - near) > near / 2) return first;
  const Raw3 outward = components(first->normal) / 4 + components(left->normal) / 4;
  const Unit3 lift = max_norm(outward) < near ? left->normal : polar(outward).direction;
  const Path lifted{ray.from + along(lift, 8 * touch_slack), ray.direction, std::max(ray.length, near)};
  const std::optional<Contact3> next = first_crossing(surface, lifted, near, Wanted::Best);
  return next && next->distance <= near ? first : first_crossing(surface, ray, limit, wanted, 1);
}

template <class Surface>
std::optional<Contact3> first_touch(const Surface& surface, const Probe& probe, const Path& path, int64_t limit,
                                    Wanted wanted) {
  const ProbeTunnel tunnel(probe, path);
  return first_contact(surface, probe.sweep(path), limit, wanted, [&](const Corners& triangle, int64_t within) {
    return tunnel.may_meet(triangle, within) ? cast_probe(triangle, probe, path, within, wanted) : std::nullopt;
  });
}

/// A core that pierces a triangle may be nearest to leaving it by an edge. If that is an inner edge, it only gets into
/// the next triangle. So such a way out is followed, and gives way to the plane's if it proves longer.
template <class Surface>
Contact3 way_off_surface(const Surface& surface, const Probe& probe, const Raw3& position, const Contact3& deepest) {
  std::optional<Contact3> off_plane;
  surface.trace(probe.sweep({position}), touch_slack, [&](const Corners& triangle, uint32_t number) {
    if (number == deepest.triangle) off_plane = way_off_plane(triangle, probe, position, deepest);
    return number != deepest.triangle;
  });
  if (!off_plane || off_plane->distance >= deepest.distance - touch_slack) return deepest;
  const auto overlap_at = [&](const Raw3& place) {
    return first_touch(surface, probe, {place}, touch_slack, Wanted::Best);
  };
  constexpr int most_pushes = 8;
  Raw3 place = position;
  int64_t room = deepest.distance - off_plane->distance;
  std::optional<Contact3> left = deepest;
  for (int push = 0; push < most_pushes && room > 0; ++push) {
    place = place - along(left->normal, left->distance);
    left = overlap_at(place);
    if (!left) return deepest;
    room += left->distance;
  }
  left = overlap_at(position - along(off_plane->normal, off_plane->distance));
  return !left || left->distance > deepest.distance ? *off_plane : deepest;
}

template <class Surface>
std::optional<Contact3> cast_probe_at_surface(const Surface& surface, const Probe& probe, const Path& path,
                                              int64_t limit, Wanted wanted) {
  const Convex3& shape = probe.shape;
  const bool is_point = shape.flat && is_zero(shape.half);
  std::optional<Contact3> first = is_point ? std::nullopt : first_touch(surface, probe, path, limit, wanted);
  if (first && wanted == Wanted::Best && is_overlap(first->distance) && -first->distance >= shape.radius)
    return way_off_surface(surface, probe, path.from, *first);
  if (!shape.flat || path.length == 0) return first;
  // A probe with no thickness could graze the triangles on both sides of an edge, so its corners are cast as rays.
  const Raw3 origin;
  for (const Raw3& corner : is_point ? std::span{&origin, 1} : shape.points) {
    const Path ray{path.from + probe.turn.turn(corner), path.direction, path.length};
    const std::optional<Contact3> hit = cast_ray_at_surface(surface, ray, limit, Grazes::Miss, wanted);
    if (!hit || (first && first->distance <= hit->distance + touch_slack)) continue;
    first = hit;
    first->point = ray.at(hit->distance);
  }
  return first;
}

}  // namespace fixstep::detail::space
