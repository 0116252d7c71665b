#pragma once

#include "base/reflect/schema.hpp"
#include "fixstep/limits.hpp"
#include "fixstep/volumes.hpp"

// The field lists of fixstep/volumes.hpp.
namespace fixstep::detail {

// clang-format off
FIXSTEP_RECORD(Point3D, "point", );

FIXSTEP_RECORD(Sphere, "sphere", FIXSTEP_FIELD(radius).between(limits::min_size, limits::max_size).required());

FIXSTEP_RECORD(Box3D, "box", FIXSTEP_FIELD(size).between(limits::min_size, limits::max_size).required());

FIXSTEP_RECORD(Capsule3D, "capsule",
  FIXSTEP_FIELD(length).between(limits::min_size, limits::max_size).required(),
  FIXSTEP_FIELD(radius).between(limits::min_size, limits::max_size).required());

FIXSTEP_RECORD(Cylinder, "cylinder",
  FIXSTEP_FIELD(length).between(limits::min_size, limits::max_size).required(),
  FIXSTEP_FIELD(radius).between(limits::min_size, limits::max_size).required());

FIXSTEP_RECORD(ConvexHull, "hull", FIXSTEP_FIELD(points).between(1, limits::hull_points).required());

FIXSTEP_SHARED(Mesh, "mesh");
FIXSTEP_SHARED(Heightmap, "heightmap");

FIXSTEP_RECORD(Volume, "volume",
  FIXSTEP_FIELD(geometry).inlined(),
  FIXSTEP_FIELD(offset).within(limits::max_size),
  FIXSTEP_FIELD(rotation),
  FIXSTEP_FIELD(sensor),
  FIXSTEP_FIELD(category),
  FIXSTEP_FIELD(tag));
// clang-format on

}  // namespace fixstep::detail
