#include "world/engine.hpp"
#include "world/queries/search.hpp"

namespace fixstep {
namespace detail {
namespace {

/// A search in a tree keeps its answers sorted by insertion, which suits only this many.
constexpr size_t most_tree_answers = 64;

Aabb box_around(Vec point, int64_t radius) {
  const Vec reach{radius + touch_slack, radius + touch_slack};
  return {fixed(point - reach), fixed(point + reach)};
}

/// Its measure is the distance to the child's surface, or 0 from inside.
FIXSTEP_SHORT MeasuredChild measured_from(Vec point, const FoundChild& found, const Pose& pose) {
  const SurfacePoint place =
      nearest_on(found.child->hull, pose.rotation == Unit{} ? point - pose.position : to_local(pose, point));
  return {found, place.distance <= touch_slack ? 0 : place.distance, point, place.normal};
}

/// The point on the surface is worked out only here, as most candidates never become answers.
Neighbor neighbor_of(const ChildFilter& filter, const MeasuredChild& each) {
  const Unit rotation = filter.pose(each.found).rotation;
  const Unit normal = rotation == Unit{} ? each.normal : rotate(rotation, each.normal);
  return {filter.ref(each.found), fixed(each.measure), fixed(each.point - along(normal, each.measure))};
}

/// Fills `all` with the nearest convex child of each body within the radius, nearest first.
void find_neighbors(const ChildSearch& search, Vec point, int64_t radius, uint32_t ignored,
                    std::vector<MeasuredChild>& all) {
  all.clear();
  search.near(box_around(point, radius), [&](const FoundChild& found) {
    if (found.slot == ignored) return;
    const MeasuredChild measured = measured_from(point, found, search.pose(found));
    if (measured.measure <= radius) all.push_back(measured);
  });
  keep_first_of_each(all, search, [](const FoundChild& found) { return found.slot; });
}

/// Pads the radius, so that rounding cannot exclude a surface that lies exactly at it.
int64_t padded_radius(Fixed radius) { return min(radius, beyond_everything).raw() + touch_slack; }

void check_search(std::string_view point_field, Vec2 point, Fixed radius) {
  checked_point(point_field, point);
  require_range("radius", radius, 0, Fixed::max());
}

/// Answers searches that share a filter: from the tree of its mask if that is worth building, or else from the indexes.
class NeighborFinder {
 public:
  NeighborFinder(const Engine& engine, const QueryFilter& filter, size_t searches, size_t wanted)
      : engine_(engine), given_(filter), filter_(engine, filter, ChildFilter::Sensors::Reported), wanted_(wanted) {
    const size_t indexed = engine.non_moving.boxes().size();
    if (wanted <= most_tree_answers)
      tree_ = engine.query_cache.tree_for(filter_.bodies(), indexed, filter.mask, searches);
  }

  /// Writes up to `wanted` answers, and returns how many.
  size_t find(const NearestSearch& search, std::span<Neighbor> out) {
    best_.clear();
    const uint32_t ignored = search.ignore ? search.ignore.index : none;
    if (tree_ != nullptr) {
      search_tree(raw(search.point), padded_radius(search.radius), ignored);
    } else {
      search_indexes(raw(search.point), padded_radius(search.radius), ignored);
    }
    return deliver(best_, out, [&](const MeasuredChild& each) { return neighbor_of(filter_, each); }).count;
  }

 private:
  void search_tree(Vec point, int64_t reach, uint32_t ignored) {
    tree_->near(point, reach, [&](uint32_t slot, const ConvexChild& child) {
      const FoundChild found{slot, &child};
      if (slot == ignored || !filter_.sees(found)) return;
      const MeasuredChild measured = measured_from(point, found, filter_.pose(found));
      if (measured.measure > reach) return;
      offer(measured);
      if (best_.size() == wanted_) reach = best_.back().measure;
    });
  }

  /// Keeps `best_` sorted and no longer than wanted, with one child for each body.
  void offer(const MeasuredChild& measured) {
    size_t place = 0;
    while (place < best_.size() && best_[place].found.slot != measured.found.slot) ++place;
    if (place == wanted_) --place;
    if (place == best_.size()) {
      best_.push_back(measured);
    } else if (!measured.precedes(best_[place], filter_)) {
      return;
    }
    for (; place != 0 && measured.precedes(best_[place - 1], filter_); --place) best_[place] = best_[place - 1];
    best_[place] = measured;
  }

  /// Searches in growing circles and stops once it has enough, so a large radius costs nothing extra.
  void search_indexes(Vec point, int64_t limit, uint32_t ignored) {
    const ChildSearch search(engine_, given_, ChildSearch::Sensors::Reported);
    for (int64_t reach = search.spacing(); best_.size() < wanted_; reach *= 2) {
      if (reach > limit || search.lies_within(box_around(point, reach))) reach = limit;
      find_neighbors(search, point, reach, ignored, best_);
      if (reach == limit) break;
    }
  }

  const Engine& engine_;
  const QueryFilter& given_;
  ChildFilter filter_;
  size_t wanted_;
  const CategoryTree* tree_ = nullptr;
  std::vector<MeasuredChild> best_;
};

}  // namespace
}  // namespace detail

using namespace detail;

size_t nearest(const World& world, Vec2 point, Fixed radius, std::span<Neighbor> out, const QueryFilter& filter) {
  NeighborFinder finder{engine_of(world), filter, 1, out.size()};
  check_search("position", point, radius);
  return out.empty() ? 0 : finder.find({point, radius}, out);
}

void nearest_batch(const World& world, std::span<const NearestSearch> searches, std::span<Neighbor> out,
                   const QueryFilter& filter) {
  const size_t share = searches.empty() ? 0 : out.size() / searches.size();
  if (share * searches.size() != out.size())
    throw Error(ErrorCode::InvalidValue, "out", "its length must be a multiple of the number of searches");
  const Engine& engine = engine_of(world);
  for_each_named("searches", searches, [&](const NearestSearch& search) {
    check_search("point", search.point, search.radius);
    if (search.ignore && !engine.state.bodies.contains(search.ignore))
      throw Error(ErrorCode::StaleHandle, "ignore", "there is no such body");
  });
  NeighborFinder finder{engine, filter, searches.size(), share};
  for (size_t i = 0; share != 0 && i < searches.size(); ++i) {
    const std::span<Neighbor> own = out.subspan(i * share, share);
    for (Neighbor& unused : own.subspan(finder.find(searches[i], own))) unused = {};
  }
}

Found within_radius(const World& world, Vec2 point, Fixed radius, std::span<Neighbor> out, const QueryFilter& filter) {
  const ChildSearch search(world, filter, ChildSearch::Sensors::Reported);
  check_search("position", point, radius);
  std::vector<MeasuredChild> all;
  find_neighbors(search, raw(point), padded_radius(radius), none, all);
  return deliver(all, out, [&](const MeasuredChild& each) { return neighbor_of(search, each); });
}

}  // namespace fixstep
