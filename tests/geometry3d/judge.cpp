#include "geometry3d/judge.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <iostream>

#include "support/volume_printing.hpp"

namespace fixstep::test {
namespace {

/// Surfaces within 16 steps touch. The oracle may make that sqrt(3) times as much, and a few steps are rounding.
constexpr double touching = 36;
/// A ray's depth is taken at the middle of its chord, and may be twice that elsewhere.
constexpr double grazing = 2 * touching;

/// The part of a path between two fractions.
ConvexSet stretch(const Precise3& way, Fixed from, Fixed to) {
  return ConvexSet::hull_of({way * max(from, 0), way * max(to, 0)});
}

/// The part that must be clear. A fraction is rounded, and one step of it may be a long way.
ConvexSet clear_part(const Precise3& way, const std::optional<Hit3D>& hit) {
  return stretch(way, 0, hit ? hit->fraction - Fixed::epsilon() : 1);
}

/// The part in which a hit may lie.
ConvexSet moment_of(const Precise3& way, const Hit3D& hit) {
  return stretch(way, hit.fraction - Fixed::epsilon(), hit.fraction + Fixed::epsilon());
}

bool is_surface(const Geometry3D& geometry) {
  return std::holds_alternative<Mesh>(geometry) || std::holds_alternative<Heightmap>(geometry);
}

}  // namespace

WorstErrors::~WorstErrors() {
  for (const auto& [kind, worst] : worst_)
    std::cout << "  " << kind << ": at most " << worst.first << " steps in " << worst.second << " checks\n";
}

void WorstErrors::note(const std::string& kind, double steps, double limit) {
  auto& [worst, count] = worst_[kind];
  worst = std::max(worst, steps);
  ++count;
  EXPECT_LE(steps, limit) << kind;
}

Judge::Judge(WorstErrors& errors, const BodyDef& body) : errors_(errors), target_(body.volumes->front().geometry) {
  const BodyState state = world_.state(world_.add(body));
  const Volume& volume = body.volumes->front();
  const PrecisePose pose{Vec3{state.position.x, state.position.y, state.elevation},
                         PreciseTurn::about(Vec3{0, 0, 1}, state.angle) * PreciseTurn::of(state.tilt)};
  parts_ = parts_of(target_, pose * PrecisePose::of({volume.offset, volume.rotation}));
}

bool Judge::stops_rays(const ConvexSet& part, const Vec3& from, const Vec3& to) const {
  if (!is_surface(target_)) return depth_of_origin(part - from) < 14;
  const std::vector<Precise3>& corners = part.polytopes[0];
  return (corners[1] - corners[0]).cross(corners[2] - corners[0]).dot(to - from).sign() < 0;
}

std::optional<Hit3D> Judge::ray(const Vec3& from, const Vec3& to) {
  const std::optional<Hit3D> hit = ray_cast_3d(world_, {from, to});
  SCOPED_TRACE(testing::Message() << "a ray from " << from << " to " << to << " at " << target_ << ": " << hit);
  EXPECT_EQ(ray_cast_any_3d(world_, {from, to}), hit.has_value());
  for (const ConvexSet& part : parts_) {
    if (!stops_rays(part, from, to)) continue;
    errors_.note("ray, depth before the hit", depth_of_origin(part - from - clear_part(to - from, hit)), grazing);
  }
  if (hit) check_contact("ray", ConvexSet::hull_of({from}), to - from, *hit);
  return hit;
}

std::optional<Hit3D> Judge::cast(const Geometry3D& probe, const Transform3D& from, const Vec3& to) {
  const std::optional<Hit3D> hit = shape_cast_3d(world_, probe, from, to);
  SCOPED_TRACE(testing::Message() << probe << " from " << from << " to " << to << " at " << target_ << ": " << hit);
  const ConvexSet set = parts_of(probe, PrecisePose::of(from))[0];
  const Vec3 way = to - from.position;
  if (hit && hit->depth != 0) {
    EXPECT_EQ(hit->fraction, 0);
    check_way_out(set, *hit);
    return hit;
  }
  const bool is_ray = is_surface(target_) && set.size() == 0;
  for (const ConvexSet& part : parts_) {
    if (is_ray && !stops_rays(part, from.position, to)) continue;
    errors_.note("cast, depth before the hit", depth_of_origin(part - set - clear_part(way, hit)), touching);
  }
  if (!hit) return hit;
  // The corners of a flat probe are rays too, which meet a surface's edges where the probe would graze them.
  if (is_surface(target_) && std::holds_alternative<ConvexHull>(probe) && depth_of_origin(set - set) < 4 * touching) {
    for (const Precise3& corner : set.polytopes[0]) {
      if (depth_of_origin(moment_of(way, *hit) - (hit->point - corner)) < -touching) continue;
      check_contact("cast", ConvexSet::hull_of({corner}), way, *hit);
      return hit;
    }
  }
  check_contact("cast", set, way, *hit);
  return hit;
}

std::optional<Hit3D> Judge::overlap(const Geometry3D& probe, const Transform3D& at) {
  std::optional<Hit3D> hit{Hit3D{}};
  if (overlap_3d(world_, probe, at, {&*hit, 1}).total == 0) hit.reset();
  SCOPED_TRACE(testing::Message() << probe << " at " << at << " in " << target_ << ": " << hit);
  EXPECT_EQ(shape_cast_3d(world_, probe, at, at.position), hit);
  const ConvexSet set = parts_of(probe, PrecisePose::of(at))[0];
  if (hit) {
    check_way_out(set, *hit);
  } else {
    for (const ConvexSet& part : parts_) errors_.note("no overlap, depth", depth_of_origin(part - set), touching);
  }
  return hit;
}

void Judge::check_contact(const std::string& query, const ConvexSet& probe, const Precise3& way, const Hit3D& hit) {
  const ConvexSet& part = parts_.at(hit.triangle);
  const ConvexSet moment = moment_of(way, hit);
  const ConvexSet point = ConvexSet::hull_of({hit.point});
  errors_.note(query + ", point off the target", std::abs(depth_of_origin(part - point)), touching);
  errors_.note(query + ", point off the probe", -depth_of_origin(point - probe - moment), touching);
  const Precise3 normal = hit.normal;
  EXPECT_LE((normal.length() - 1).size(), 0x1p-31);
  EXPECT_LE(normal.dot(way.unit()).steps(), 2);
  // The plane across the normal must part the two. Its tilt is rounded, which counts for more the larger they are.
  const ConvexSet difference = part - probe - way * hit.fraction;
  const double rounding = difference.size() + way.length().size();
  errors_.note(query + ", depth along the normal", difference.reach(normal).steps() - rounding, touching);
}

void Judge::check_way_out(const ConvexSet& probe, const Hit3D& hit) {
  const ConvexSet& part = parts_.at(hit.triangle);
  ConvexSet difference = part - probe;
  const Precise3 normal = hit.normal;
  const double size = difference.size();
  EXPECT_GE(hit.depth.raw(), 16);
  errors_.note("overlap, left after the way out", std::abs((difference.reach(normal) - hit.depth).steps()) - size, 8);
  // Near a cylinder's axis all ways out are nearly alike, and the search ends before it has tried them all.
  const double unsearched = difference.discs.empty() ? 0 : 2e-4 * static_cast<double>(hit.depth.raw());
  const std::string kind = difference.discs.empty() ? "overlap" : "overlap with a cylinder";
  if (is_surface(target_) && parts_.size() > 1 && (part.reach(normal) + part.reach(-normal)).steps() <= size) {
    // Straight off a triangle's plane, where a shorter way might lead into the next triangle.
    errors_.note("overlap, point off the target", std::abs(depth_of_origin(part - hit.point)), touching);
    return;
  }
  if (difference.radius < hit.depth) {
    errors_.note(kind + ", too deep", (hit.depth - shortest_way_out(difference, normal)).steps(), 8 + unsearched);
  } else {
    difference.radius = difference.radius - hit.depth;
    errors_.note("overlap, too deep", -depth_of_origin(difference), 8);
  }
  errors_.note("overlap, point off the target", std::abs(depth_of_origin(part - hit.point)), touching);
  const ConvexSet freed = ConvexSet::hull_of({hit.point}) - probe - normal * hit.depth;
  errors_.note(kind + ", point off the freed probe", -depth_of_origin(freed) - size, touching + unsearched);
}

}  // namespace fixstep::test
