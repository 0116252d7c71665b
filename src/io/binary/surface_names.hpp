#pragma once

#include <set>
#include <utility>

#include "geometry3d/surface_facts.hpp"

namespace fixstep::detail {

/// For a file that gives each mesh and heightmap once, and elsewhere names it by its hash.
class SurfaceNames {
 public:
  SurfaceNames() = default;
  /// Takes the names that the file has already.
  explicit SurfaceNames(std::span<const uint64_t> given) : known_(given.begin(), given.end()) {}

  uint64_t name(const Geometry3D& surface) {
    const uint64_t hash = SurfaceFacts::of(surface).hash;
    if (known_.insert(hash).second) new_.push_back(surface);
    return hash;
  }

  /// Those that were named for the first time since the last call, which the file must now give.
  std::vector<Geometry3D> take_new() { return std::exchange(new_, {}); }

 private:
  std::set<uint64_t> known_;
  std::vector<Geometry3D> new_;
};

}  // namespace fixstep::detail
