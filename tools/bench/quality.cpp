#include "bench/quality.hpp"

#include <algorithm>
#include <limits>

namespace fixstep::bench {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
// Depths below this are the rounding of shapes that exactly touch, and would water down the mean.
constexpr double touching = 1e-6;

struct Extent {
  Point min{endless, endless};
  Point max{-endless, -endless};

  void include(const Outline& outline) {
    for (const Point point : outline.core) {
      min = {std::min(min.x, point.x - outline.radius), std::min(min.y, point.y - outline.radius)};
      max = {std::max(max.x, point.x + outline.radius), std::max(max.y, point.y + outline.radius)};
    }
  }
  [[nodiscard]] bool holds(Point p) const { return p.x >= min.x && p.x <= max.x && p.y >= min.y && p.y <= max.y; }
};

Outline placed(const ModelBody& body, const Motion& motion) {
  Outline outline = body.outline;
  const Point x_axis{std::cos(motion.angle), std::sin(motion.angle)};
  for (Point& point : outline.core) point = motion.position + point.x * x_axis + point.y * Point{-x_axis.y, x_axis.x};
  return outline;
}

double gap_along(Point axis, const Outline& a, const Outline& b) {
  const auto lowest = [](const Outline& outline, Point direction) {
    double low = endless;
    for (const Point point : outline.core) low = std::min(low, dot(point, direction));
    return low;
  };
  return std::max(lowest(b, axis) + lowest(a, -1 * axis), lowest(a, axis) + lowest(b, -1 * axis));
}

// The widest gap between the cores across or along an edge of `a`. Along matters for capsules that lie on one line.
double widest_gap(const Outline& a, const Outline& b) {
  double widest = -endless;
  if (a.core.size() == 1) return widest;
  Point from = a.core.back();
  for (const Point to : a.core) {
    const Point along = (1 / length(to - from)) * (to - from);
    widest = std::max({widest, gap_along(along, a, b), gap_along({-along.y, along.x}, a, b)});
    from = to;
  }
  return widest;
}

double edge_to_corner_distance(const Outline& a, const Outline& b) {
  double nearest = endless;
  Point from = a.core.back();
  for (const Point to : a.core) {
    const Point edge = to - from;
    for (const Point corner : b.core) {
      const double share = a.core.size() == 1 ? 0 : std::clamp(dot(corner - from, edge) / dot(edge, edge), 0.0, 1.0);
      nearest = std::min(nearest, length(corner - from - share * edge));
    }
    from = to;
  }
  return nearest;
}

// Potential energy counts from the arena's lowest corner.
double energy(const Model& model, const Extent& arena, std::span<const Motion> motions) {
  const Point ground{model.gravity.x < 0 ? arena.min.x : arena.max.x, model.gravity.y < 0 ? arena.min.y : arena.max.y};
  double sum = 0;
  for (size_t i = 0; i < motions.size(); ++i) {
    const ModelBody& body = model.bodies[i];
    const Motion& motion = motions[i];
    if (!body.dynamic) continue;
    sum += (body.mass * dot(motion.velocity, motion.velocity) + body.inertia * motion.spin * motion.spin) / 2;
    sum += body.mass * dot(model.gravity, ground - motion.position);
  }
  return sum;
}

std::optional<double> top_drift(const Model& model, std::span<const Motion> end) {
  if (!model.has_gravity()) return {};
  const auto height = [&](const ModelBody& body) {
    return body.dynamic ? -dot(model.gravity, body.start.position) : -endless;
  };
  const auto top = std::max_element(model.bodies.begin(), model.bodies.end(),
                                    [&](const ModelBody& a, const ModelBody& b) { return height(a) < height(b); });
  for (const ModelBody& other : model.bodies) {
    if (&other != &*top && overlap_depth(placed(*top, top->start), placed(other, other.start)) > -touching) {
      return length(end[top - model.bodies.begin()].position - top->start.position);
    }
  }
  return {};
}

}  // namespace

double overlap_depth(const Outline& a, const Outline& b) {
  const double gap = std::max(widest_gap(a, b), widest_gap(b, a));
  const bool cores_cross = gap < 0 && gap > -endless;
  const double distance = cores_cross ? gap : std::min(edge_to_corner_distance(a, b), edge_to_corner_distance(b, a));
  return a.radius + b.radius - distance;
}

void Judge::sample_overlaps(std::span<const Motion> motions) {
  struct Entry {
    Extent extent;
    uint32_t body;
  };
  std::vector<Outline> outlines;
  std::vector<Entry> entries;
  for (uint32_t i = 0; i < motions.size(); ++i) {
    outlines.push_back(placed(model_.bodies[i], motions[i]));
    if (!std::isfinite(length(motions[i].position) + motions[i].angle)) continue;
    entries.push_back({.body = i});
    entries.back().extent.include(outlines[i]);
  }
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return a.extent.min.x < b.extent.min.x; });
  for (auto a = entries.begin(); a != entries.end(); ++a) {
    for (auto b = a + 1; b != entries.end() && b->extent.min.x < a->extent.max.x; ++b) {
      if (std::max(b->extent.min.y - a->extent.max.y, a->extent.min.y - b->extent.max.y) > 0) continue;
      if (!model_.bodies[a->body].dynamic && !model_.bodies[b->body].dynamic) continue;
      const double depth = overlap_depth(outlines[a->body], outlines[b->body]);
      if (depth <= touching) continue;
      ++overlaps_;
      summed_depth_ += depth;
      max_depth_ = std::max(max_depth_, depth);
    }
  }
}

Quality Judge::verdict(std::span<const Motion> end) const {
  Quality quality{.max_overlap = max_depth_, .top_drift = top_drift(model_, end)};
  if (overlaps_ > 0) quality.mean_overlap = summed_depth_ / static_cast<double>(overlaps_);

  Extent arena;
  std::vector<Motion> start;
  for (const ModelBody& body : model_.bodies) {
    arena.include(placed(body, body.start));
    start.push_back(body.start);
  }
  for (const Motion& motion : end) quality.escapes += arena.holds(motion.position) ? 0 : 1;
  const double start_energy = energy(model_, arena, start);
  if (model_.orders.empty() && start_energy > 0) quality.energy_drift = energy(model_, arena, end) / start_energy - 1;
  return quality;
}

}  // namespace fixstep::bench
