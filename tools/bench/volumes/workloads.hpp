#pragma once

#include <functional>

#include "bench/volumes/scenery.hpp"

namespace fixstep::bench {

/// One kind of query, as a game would make it.
struct QueryKind {
  std::string name;
  bool capsule = false;
  std::function<Move()> next;
};

struct SpaceWorkload {
  std::string name;
  Scenery scenery;
  std::vector<QueryKind> kinds;
};

/// Spheres, boxes, capsules, cylinders and hulls, each turned at random, one to every 9 square units.
SpaceWorkload primitives_workload(uint32_t count);
SpaceWorkload terrain_workload(uint32_t side);
/// A closed, lumpy ring, which hides parts of itself. It is the same surface at any number of triangles.
SpaceWorkload mesh_workload(uint32_t triangles);

}  // namespace fixstep::bench
