#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "fixstep/geometry.hpp"

namespace fixstep {

/// The engine's spatial hash, for a game's own objects. It holds boxes of any mix of sizes under keys of the game's
/// choosing, and needs no tuning.
///
/// Answers depend only on what it holds, not on the order of the edits. Each query replaces the contents of `out`, and
/// const
/// calls are safe from many threads at once. A call that throws Error leaves it unchanged.
class SpatialIndex {
 public:
  SpatialIndex();
  SpatialIndex(const SpatialIndex& other);
  SpatialIndex& operator=(const SpatialIndex& other);
  /// A moved-from index is empty.
  SpatialIndex(SpatialIndex&& other) noexcept;
  SpatialIndex& operator=(SpatialIndex&& other) noexcept;
  ~SpatialIndex();

  /// Adds a box, or moves the one that has this key. It must be within `limits::coordinate`.
  void set(uint64_t key, const Aabb& box);
  /// Returns whether the key was there.
  bool remove(uint64_t key);
  void clear();

  [[nodiscard]] size_t size() const;
  [[nodiscard]] std::optional<Aabb> find(uint64_t key) const;

  /// The keys of the boxes that overlap or touch `area`, in increasing order.
  void query(const Aabb& area, std::vector<uint64_t>& out) const;
  /// The keys of the boxes that the ray meets, if only at an edge or at its start, in increasing order.
  void query_ray(const Ray& ray, std::vector<uint64_t>& out) const;
  /// The keys of the boxes no farther than `radius` from `point`, in increasing order.
  void query_radius(Vec2 point, Fixed radius, std::vector<uint64_t>& out) const;
  /// The pairs of boxes that overlap or touch, each with its lesser key first, in increasing order.
  void pairs(std::vector<std::pair<uint64_t, uint64_t>>& out) const;

 private:
  struct Contents;
  [[nodiscard]] const Contents& contents() const;

  std::unique_ptr<Contents> contents_;  ///< Null until the first `set`.
};

}  // namespace fixstep
