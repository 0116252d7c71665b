#pragma once

#include <map>
#include <mutex>

#include "fixstep/volumes.hpp"

namespace fixstep::detail {

/// The meshes and heightmaps that a replay has given so far. Each is built when it is first asked for. A reader shares
/// its store with the keyframes that it gives out, so it is safe from many threads.
class SurfaceStore {
 public:
  /// `bytes` are from `encode_surface`, and `offset` is where their line starts.
  void add(uint64_t name, std::vector<uint8_t> bytes, uint64_t offset);
  [[nodiscard]] bool has(uint64_t name) const;
  /// Throws Error if it was not given, or is damaged.
  Geometry3D find(uint64_t name);
  [[nodiscard]] std::vector<uint64_t> names_before(uint64_t offset) const;

 private:
  struct Given {
    std::vector<uint8_t> bytes;
    uint64_t offset;
  };

  mutable std::mutex mutex_;
  std::map<uint64_t, Given> given_;
  std::map<uint64_t, Geometry3D> built_;
  uint64_t built_numbers_ = 0;
};

}  // namespace fixstep::detail
