#include "io/binary/surface_store.hpp"

#include "geometry3d/surface_facts.hpp"
#include "io/binary/codec_surfaces.hpp"

namespace fixstep::detail {

void SurfaceStore::add(uint64_t name, std::vector<uint8_t> bytes, uint64_t offset) {
  const std::lock_guard lock{mutex_};
  given_.emplace(name, Given{std::move(bytes), offset});
}

bool SurfaceStore::has(uint64_t name) const {
  const std::lock_guard lock{mutex_};
  return given_.contains(name);
}

Geometry3D SurfaceStore::find(uint64_t name) {
  const std::lock_guard lock{mutex_};
  if (const auto built = built_.find(name); built != built_.end()) return built->second;
  const auto given = given_.find(name);
  if (given == given_.end())
    throw Error(ErrorCode::BadFile, "", "names a mesh or a heightmap that the replay has not given");
  Geometry3D surface = decode_surface(given->second.bytes);
  // A game that reshapes its terrain gives one after another, and they need not all stay built.
  if (built_numbers_ > 2 * uint64_t{limits::surface_numbers}) {
    built_.clear();
    built_numbers_ = 0;
  }
  built_numbers_ += SurfaceFacts::of(surface).numbers;
  return built_[name] = std::move(surface);
}

std::vector<uint64_t> SurfaceStore::names_before(uint64_t offset) const {
  const std::lock_guard lock{mutex_};
  std::vector<uint64_t> names;
  for (const auto& [name, given] : given_) {
    if (given.offset < offset) names.push_back(name);
  }
  return names;
}

}  // namespace fixstep::detail
