#include "geometry3d/convex_cast.hpp"

#include <utility>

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
  if (shallow) {
    if (!approach.advance(radius - difference.slack(), difference.scaled(across))) return {};
    // It may do so only past the path's end, under a face that the path slides along.
    const int64_t sinking = path.whole.closing(approach.normal());
    const int64_t sunk_at = path.skipped + difference.unscaled(approach.travelled());
    if (path.whole.grazes(portion(sunk_at, sinking) + difference.unscaled(approach.distance() - radius), sinking))
      return {};
  }
  return clip_to_path(path.whole, entry, height);
}

/// For a start that the line has entered before: it is inside, or touches, or has passed the target.
std::optional<Contact3> contact_at_start(const Minkowski3& difference, const Path& path) {
  std::optional<Contact3> contact = touch_or_penetration(difference, path.from);
  if (!contact || is_overlap(contact->distance)) return contact;
  const int64_t height = clamp_abs(std::exchange(contact->distance, 0), touch_slack);
  return clip_to_path(path, *contact, height);
}

/// Whether a path slides along the face that its line runs just under, once it has entered by another. So it does from
/// one tile to the next, when it is sunk by a rounding error.
bool slides_past(const Minkowski3& difference, const Path& whole, const Contact3& entry) {
  const int64_t closing = std::max<int64_t>(whole.closing(entry.normal), 1);
  // Near a corner the nearest face may be a third one, so look ever farther along the line.
  for (int64_t farther = quotient(2 * touch_slack, closing, unit_bits); farther < 2 * difference.bound();
       farther *= 4) {
    const int64_t distance = entry.distance + farther;
    const WayOut face = way_out(difference, difference.scaled_at(whole, distance));
    const int64_t sinking = whole.closing(face.normal);
    if (whole.grazes(portion(distance, sinking) - difference.unscaled(face.depth), sinking)) return true;
    if (abs64(face.depth) > difference.slack()) break;
  }
  return false;
}

/// Whether a start also touches the far side, as a point on a flat hull does. It then leaves freely to either.
bool touches_back(const Minkowski3& difference, const Path& path, const Unit3& normal) {
  return dot(path.from, normal) - difference.unscaled(dot(difference.support(-normal).point, normal)) <= touch_slack;
}

std::optional<Contact3> cast_sharp(const Minkowski3& difference, const NearPath& path) {
  const Path& whole = path.whole;
  // The line of a path that stays within the slack of a face gets no deeper than this, all across the target.
  const int64_t sliding_depth =
      std::min(2 * touch_slack * (2 * difference.bound() / whole.length + 2), difference.bound());
  const std::optional<LineEntry> line =
      entry_of_line(difference, path.start, whole.direction, difference.scaled(sliding_depth));
  if (!line) return {};
  const Unit3& normal = line->contact.normal;
  const Contact3 entry{path.skipped + difference.unscaled(line->contact.distance), normal,
                       difference.surface_point(line->contact.point, normal)};
  const int64_t closing = whole.closing(normal);
  if (whole.grazes(portion(entry.distance, closing), closing)) return {};
  const std::optional<Contact3> hit =
      entry.distance < -touch_slack ? contact_at_start(difference, whole) : clip_to_path(whole, entry);
  if (!hit || hit->distance < 0) return hit;
  if (difference.may_be_flat() && touches_back(difference, whole, hit->normal)) return {};
  if (!line->deep && slides_past(difference, whole, *hit)) return {};
  return hit;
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
