#pragma once

#include <memory>

#include "fixstep/queries3d.hpp"
#include "io/json/json_records.hpp"

namespace fixstep::detail {

/// What a query in three dimensions has.
struct SpaceQuery {
  Ray3D path;  ///< With the probe's offset added. A `position` is both ends.
  Geometry3D volume;
  Quaternion rotation;
};

struct SceneQuery {
  enum class Type : uint8_t {
    Raycast,
    ShapeCast,
    Overlap,
    Nearest,
    Raycast3D,
    RaycastAll3D,
    RaycastAny3D,
    ShapeCast3D,
    Overlap3D,
    GroundUnder,
  };

  Type type = Type::Raycast;
  Vec2 from;  ///< The `position` of an overlap or a nearest query.
  Vec2 to;
  Geometry shape;
  Fixed angle;
  uint32_t count = 1;
  Setting<Fixed> radius;
  uint32_t mask = UINT32_MAX;
  std::shared_ptr<const SpaceQuery> space;  ///< Null for a query in the plane.
};

/// Reads and checks a scene's `queries`.
std::vector<SceneQuery> read_queries(json::RecordReader& reader, json::Value list);

}  // namespace fixstep::detail
