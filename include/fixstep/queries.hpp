#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "fixstep/geometry.hpp"
#include "fixstep/world.hpp"

// Questions about a world. They change nothing, are safe from many threads at once, and see every edit at once.
// Ties go to the older body, then to its earlier shape. Bad input throws Error. See docs/queries.md.
namespace fixstep {

/// Which shapes a query sees. It never sees a disabled body or a shape that is off.
struct QueryFilter {
  uint32_t mask = UINT32_MAX;  ///< Only shapes whose category shares a bit with it.
  BodyId ignore{};             ///< A stale handle is an error.
  uint32_t scope = 0;          ///< Unless 0, only bodies of this scope or of scope 0.
  Setting<bool> sensors{};     ///< Left out, rays pass through sensors and every other query reports them.
  /// Asked before the exact test, in no set order and perhaps more than once. It may query the world, but not change
  /// it.
  std::function<bool(const ShapeRef&)> accept{};
};

/// Where a ray or a moving shape meets a shape of the world.
struct Hit {
  ShapeRef shape{};  ///< The shape that is hit.
  Fixed fraction{};  ///< Of the path's length, from 0 to 1.
  Vec2 point{};      ///< On the surface of `shape`.
  Vec2 normal{};     ///< Out of `shape`.
  bool operator==(const Hit&) const = default;
};

/// A body near a point.
struct Neighbor {
  ShapeRef shape{};  ///< The body's nearest shape.
  Fixed distance{};  ///< To its surface; 0 from inside.
  Vec2 point{};      ///< Its nearest point.
  bool operator==(const Neighbor&) const = default;
};

/// One search of a batch.
struct NearestSearch {
  Vec2 point{};
  Fixed radius{};
  BodyId ignore{};  ///< A body that this search does not see, such as the one that is searching.
  bool operator==(const NearestSearch&) const = default;
};

/// Two shapes that may be touching.
struct ShapePair {
  ShapeRef a{};  ///< Of the older body.
  ShapeRef b{};  ///< Of the younger body.
  bool operator==(const ShapePair&) const = default;
};

/// How a query filled the caller's buffer. One that is too small gets the first answers.
struct Found {
  size_t count = 0;  ///< The answers written.
  size_t total = 0;  ///< All the answers, including those that did not fit.
  [[nodiscard]] bool truncated() const { return total > count; }
  bool operator==(const Found&) const = default;
};

/// The closest hit. A ray passes out of a shape that it starts inside, and one of no length misses.
std::optional<Hit> ray_cast(const World& world, const Ray& ray, const QueryFilter& filter = {});
/// Whether there is a hit at all, as for a line of sight.
bool ray_cast_any(const World& world, const Ray& ray, const QueryFilter& filter = {});
/// The first hit on each shape, nearest first.
Found ray_cast_all(const World& world, const Ray& ray, std::span<Hit> out, const QueryFilter& filter = {});
/// The closest hit of each ray. `out` must be as long as `rays`.
void ray_cast_batch(const World& world, std::span<const Ray> rays, std::span<std::optional<Hit>> out,
                    const QueryFilter& filter = {});

/// Moves `shape` from `from` to `to` without turning it, and gives the first hit. A start in overlap hits at 0; a start
/// that only touches hits only if it moves inward.
std::optional<Hit> shape_cast(const World& world, const Geometry& shape, const Transform& from, Vec2 to,
                              const QueryFilter& filter = {});

/// These three give each shape once, in the order of creation. Shapes that only touch do not overlap.
Found overlap_shape(const World& world, const Geometry& shape, const Transform& at, std::span<ShapeRef> out,
                    const QueryFilter& filter = {});
Found overlap_aabb(const World& world, const Aabb& box, std::span<ShapeRef> out, const QueryFilter& filter = {});
Found overlap_point(const World& world, Vec2 point, std::span<ShapeRef> out, const QueryFilter& filter = {});

/// The `out.size()` bodies nearest to `point` and no farther than `radius`, nearest first. Returns how many there were.
size_t nearest(const World& world, Vec2 point, Fixed radius, std::span<Neighbor> out, const QueryFilter& filter = {});
/// `nearest` for each search. They share `out` equally, in order, so its length must be a multiple of their number. A
/// search that finds fewer bodies than its share fills the rest with `Neighbor{}`, whose body is null.
void nearest_batch(const World& world, std::span<const NearestSearch> searches, std::span<Neighbor> out,
                   const QueryFilter& filter = {});
/// Every body no farther than `radius` from `point`, nearest first.
Found within_radius(const World& world, Vec2 point, Fixed radius, std::span<Neighbor> out,
                    const QueryFilter& filter = {});

/// The pairs of shapes whose bounding boxes overlap or touch and whose categories, masks, groups and scopes let them
/// meet, in the order of creation. Both must pass `filter`, and one at least must be on a body that is not static.
Found candidate_pairs(const World& world, std::span<ShapePair> out, const QueryFilter& filter = {});

}  // namespace fixstep
