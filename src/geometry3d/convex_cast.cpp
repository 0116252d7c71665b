#include "geometry3d/convex_cast.hpp"

#include "geometry3d/approach.hpp"
#include "geometry3d/penetration.hpp"
#include "geometry3d/portal.hpp"

namespace fixstep::detail::space {
namespace {

/// The part of a path that is near enough to the target to be scaled.
struct NearPath {
  const Path& whole;
  int64_t skipped;
  Raw3 start;  ///< Scaled.
};

std::optional<Contact3> cast_rounded(const Minkowski3& difference, const NearPath& path, int64_t limit) {
  const int64_t radius = difference.radius();
  const int64_t across = 2 * difference.bound();
  Approach approach(difference, path.start, path.whole.direction);
  if (!approach.advance(radius, difference.scaled(std::min(limit + 1 - path.skipped, across)))) return {};
  if (approach.distance() < radius - difference.slack()) return penetration(difference, path.whole.from, Wanted::Best);
  const int64_t closing = path.whole.closing(approach.normal());
  if (closing <= 0) return {};
  const Contact3 entry{path.skipped + difference.unscaled(approach.travelled()), approach.normal(),
                       difference.surface_point(approach.nearest_on_target(), approach.normal())};
  const int64_t height = portion(entry.distance, closing) + difference.unscaled(approach.distance() - radius);
  // The line is sure to go r closing^2 / 2 deep. If that is too little, it must reach a thinner shape too.
  const bool shallow = portion(radius, portion(closing, closing)) <= 2 * difference.slack();
  if (shallow && !approach.advance(radius - difference.slack(), difference.scaled(across))) return {};
  return clip_to_path(path.whole, entry, height);
}

std::optional<Contact3> cast_sharp(const Minkowski3& difference, const NearPath& path) {
  std::optional<Contact3> entry = entry_of_line(difference, path.start, path.whole.direction);
  if (!entry) return {};
  entry->distance = path.skipped + difference.unscaled(entry->distance);
  entry->point = difference.surface_point(entry->point, entry->normal);
  const int64_t height = portion(entry->distance, path.whole.closing(entry->normal));
  if (!is_overlap(height)) return clip_to_path(path.whole, *entry, height);
  // The line entered before the start, which is inside or has passed the target.
  return penetration(difference, path.whole.from, Wanted::Best);
}

}  // namespace

std::optional<Contact3> cast_probe(const Convex3& target, const Probe& probe, const Path& path, int64_t limit,
                                   Wanted wanted) {
  const Minkowski3 difference(target, probe);
  if (path.length == 0) return penetration(difference, path.from, wanted);
  const int64_t bound = difference.bound();
  const int64_t middle = -dot(path.from, path.direction);
  const Raw3 nearest = path.at(middle);
  if (middle < -bound || middle - bound > limit || dot_wide(nearest, nearest) > square(bound)) return {};
  const int64_t skipped = std::max<int64_t>(middle - bound, 0);
  const NearPath near{path, skipped, difference.scaled_at(path, skipped)};
  return difference.radius() != 0 ? cast_rounded(difference, near, limit) : cast_sharp(difference, near);
}

}  // namespace fixstep::detail::space
