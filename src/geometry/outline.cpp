#include "geometry/outline.hpp"

#include <algorithm>
#include <utility>

#include "fixstep/limits.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep::detail {
namespace {

struct Numbered {
  Vec point;
  size_t number;
};

std::string point_field(size_t number) { return "points[" + std::to_string(number) + "]"; }

/// Points this close are merged, and a point this close to a line counts as on it, so that the rounding of decimal
/// input makes no false corners.
constexpr int64_t weld_distance = 16;

std::vector<Numbered> distinct_points(const std::vector<Vec2>& points, bool closed) {
  require_count("points", points.size(), 0, limits::chain_points);
  std::vector<Numbered> kept;
  for (size_t number = 0; number < points.size(); ++number) {
    within_field([&] { return point_field(number); }, [&] { require_within("", points[number], limits::max_size); });
    const Vec point = raw(points[number]);
    if (kept.empty() || max_norm(point - kept.back().point) > weld_distance) kept.push_back({point, number});
  }
  while (closed && kept.size() > 1 && max_norm(kept.front().point - kept.back().point) <= weld_distance)
    kept.pop_back();
  return kept;
}

bool lies_between(Vec before, Vec point, Vec after) {
  const Polar line = polar(after - before);
  const int64_t offset = abs64(cross(point - before, line.direction));
  return offset <= weld_distance + (line.length >> 24) && dot_wide(point - before, after - point) >= 0;
}

std::vector<Numbered> true_corners(const std::vector<Numbered>& ring) {
  std::vector<Numbered> kept;
  for (size_t i = 0; i < ring.size(); ++i) {
    const Vec before = (kept.empty() ? ring.back() : kept.back()).point;
    const Vec after = (i + 1 < ring.size() || kept.empty() ? ring[(i + 1) % ring.size()] : kept.front()).point;
    if (!lies_between(before, ring[i].point, after)) kept.push_back(ring[i]);
  }
  return kept;
}

void require_convex(const std::vector<Numbered>& ring) {
  const size_t count = ring.size();
  const auto turns_left = [&](size_t edge, size_t corner) {
    return cross_wide(ring[(edge + 1) % count].point - ring[edge].point, ring[corner].point - ring[edge].point) > 0;
  };
  for (size_t i = 0; i < count; ++i) {
    if (turns_left(i, (i + 2) % count)) continue;
    throw Error(ErrorCode::InvalidValue, point_field(ring[(i + 1) % count].number),
                "the polygon is not convex at this vertex; split it into convex parts");
  }
  for (size_t i = 0; i < count; ++i) {
    for (size_t ahead = 3; ahead < count; ++ahead) {
      if (turns_left(i, (i + ahead) % count)) continue;
      throw Error(ErrorCode::InvalidValue, point_field(ring[i].number),
                  "the polygon is not convex: its outline crosses itself");
    }
  }
}

std::vector<Vec> without_numbers(const std::vector<Numbered>& ring) {
  std::vector<Vec> points(ring.size());
  std::transform(ring.begin(), ring.end(), points.begin(), [](const Numbered& each) { return each.point; });
  return points;
}

}  // namespace

std::vector<Vec> convex_outline(const std::vector<Vec2>& points) {
  std::vector<Numbered> ring = true_corners(distinct_points(points, true));
  if (ring.size() < 3) throw Error(ErrorCode::InvalidValue, "points", "the polygon has no area");
  if (ring.size() > limits::polygon_points) {
    throw Error(ErrorCode::LimitExceeded, "points",
                "a polygon has at most " + std::to_string(limits::polygon_points) + " corners");
  }
  Int128 twice_area = 0;
  for (size_t i = 0; i < ring.size(); ++i) twice_area += cross_wide(ring[i].point, ring[(i + 1) % ring.size()].point);
  if (twice_area < 0) std::reverse(ring.begin(), ring.end());
  require_convex(ring);
  const auto first = std::min_element(ring.begin(), ring.end(), [](const Numbered& a, const Numbered& b) {
    return std::pair{a.point.x, a.point.y} < std::pair{b.point.x, b.point.y};
  });
  std::rotate(ring.begin(), first, ring.end());
  return without_numbers(ring);
}

std::vector<Vec> chain_outline(const std::vector<Vec2>& points, bool loop) {
  const std::vector<Numbered> line = distinct_points(points, loop);
  if (line.size() < (loop ? 3U : 2U)) {
    throw Error(ErrorCode::InvalidValue, "points",
                loop ? "a looped chain needs three different points" : "a chain needs two different points");
  }
  return without_numbers(line);
}

std::vector<size_t> chain_segment_numbers(const std::vector<Vec2>& points, bool loop) {
  // Of a run of repeated points the first is kept, and the segment that ends there is the one that has a length.
  const std::vector<Numbered> open = distinct_points(points, false);
  const size_t count = loop ? distinct_points(points, true).size() : open.size() - 1;
  std::vector<size_t> numbers(count);
  for (size_t i = 0; i < count; ++i) numbers[i] = (i + 1 < open.size() ? open[i + 1].number : points.size()) - 1;
  return numbers;
}

}  // namespace fixstep::detail
