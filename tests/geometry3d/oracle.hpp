#pragma once

#include <vector>

#include "fixstep/volumes.hpp"
#include "math/real3.hpp"

// An oracle for 3D queries that shares no method with the engine. The engine searches among points. This searches among
// directions, for the one in which a convex set reaches least far: that is convex on any plane of directions, so
// cutting planes find its true minimum, in 127 bits.
namespace fixstep::test {

struct PrecisePose {
  Precise3 origin;
  PreciseTurn turn;

  static PrecisePose of(const Transform3D& pose) { return {pose.position, PreciseTurn::of(pose.rotation)}; }
  Precise3 operator()(const Precise3& local) const { return origin + turn(local); }
  PrecisePose operator*(const PrecisePose& inner) const { return {(*this)(inner.origin), turn * inner.turn}; }
};

/// A Minkowski sum of polytopes, discs and a ball. A box is three segments, and a cylinder a segment and a disc.
struct ConvexSet {
  std::vector<std::vector<Precise3>> polytopes;
  std::vector<std::array<Precise3, 2>> discs;  ///< Each is two radii at right angles.
  Precise radius;

  static ConvexSet hull_of(std::vector<Precise3> points) { return {{std::move(points)}, {}, 0}; }

  /// Where `b` can be moved to so that it meets `a`.
  friend ConvexSet operator-(ConvexSet a, const ConvexSet& b);
  ConvexSet operator-(const Precise3& point) const { return *this - hull_of({point}); }

  Precise3 farthest(const Precise3& direction) const;
  Precise reach(const Precise3& direction) const { return farthest(direction).dot(direction) / direction.length(); }
  /// No two of its points are farther apart.
  double size() const;
};

/// One set for a convex geometry, or one for each triangle.
std::vector<ConvexSet> parts_of(const Geometry3D& geometry, const PrecisePose& pose);

/// How deep the origin is in a set, in steps of a `Fixed`; negative outside. The sign is exact, and the size is right
/// within a factor of sqrt(3), since the search is over the faces of a cube.
double depth_of_origin(const ConvexSet& set);

struct Entry {
  Precise distance;
  Precise3 normal;
};

/// Where the line from the origin along a unit vector enters a set that it passes through.
Entry entry_of_line(const ConvexSet& set, const Precise3& direction);

/// The shortest way out for an origin inside a set, among its separating axes. It is exact for polytopes. For a set
/// with discs it also climbs from the best axes and from `hint`, and may then be too long but never too short.
Precise shortest_way_out(const ConvexSet& set, const Precise3& hint);

}  // namespace fixstep::test
