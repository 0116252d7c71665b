#pragma once

#include <variant>

#include "fixstep/volumes.hpp"
#include "geometry3d/convex.hpp"

namespace fixstep::detail::space {

/// Any geometry, made ready for queries, in a frame of its own. It is a view of a PreparedSolid.
using Solid = std::variant<Convex3, const MeshData*, const HeightmapData*>;

struct PreparedSolid {
  /// The geometry must be valid.
  PreparedSolid(const Geometry3D& geometry, HullData::Faces faces);

  Solid solid;
  Raw3 center;                        ///< The origin of the solid's frame, in the geometry's.
  std::shared_ptr<const void> owner;  ///< Of what `solid` points into.
};

Bounds3 bounds_of(const Solid& solid, const Frame& frame);

/// These two work in the target's frame, and may give up on a contact that is farther along than `limit`.
std::optional<Contact3> cast_ray(const Solid& target, const Path& ray, int64_t limit, Grazes grazes, Wanted wanted);
/// A path of no length finds only an overlap.
std::optional<Contact3> cast_probe(const Solid& target, const Probe& probe, const Path& path, int64_t limit,
                                   Wanted wanted);

}  // namespace fixstep::detail::space
