#include "bench/quality.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numbers>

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

std::vector<ModelShape> placed_parts(const ModelBody& body, const Motion& motion) {
  std::vector<ModelShape> parts = body.convex_parts();
  for (ModelShape& part : parts) part.outline = part.outline.placed(motion.placement());
  return parts;
}

// The box round the scene at its start, and round all that a kinematic body or a motor's body covers as it moves.
Extent arena_of(const Model& model, std::span<const Motion> end) {
  Extent arena;
  for (size_t i = 0; i < end.size(); ++i) {
    const ModelBody& body = model.bodies[i];
    const auto include_at = [&](const Motion& motion) {
      const bool turns = body.mobility == Mobility::Kinematic && motion.spin != 0;
      arena.include({{motion.position}, turns ? body.reach() : 0});
      for (const ModelShape& part : placed_parts(body, motion)) arena.include(part.outline);
    };
    include_at(body.start);
    if (body.mobility == Mobility::Kinematic) include_at(end[i]);
  }
  const auto include_turn = [&](const ModelBody& body, Point anchor) {
    if (body.is_dynamic()) arena.include({{body.start.placement()(anchor)}, length(anchor) + body.reach()});
  };
  for (const ModelHinge& hinge : model.hinges) {
    if (!hinge.drives()) continue;
    include_turn(model.bodies[hinge.a], hinge.anchor_a);
    include_turn(model.bodies[hinge.b], hinge.anchor_b);
  }
  return arena;
}

// A wall is a solid body that does not give way: it is not dynamic, or a motor turns it.
bool has_walls(const Model& model) {
  const auto is_solid = [](const ModelBody& body) {
    const std::vector<ModelShape> parts = body.convex_parts();
    return std::any_of(parts.begin(), parts.end(), [](const ModelShape& part) { return part.surface.mask != 0; });
  };
  const auto is_wall = [&](const ModelBody& body) { return !body.is_dynamic() && is_solid(body); };
  const auto turns_a_wall = [&](const ModelHinge& hinge) {
    return hinge.drives() && (is_solid(model.bodies[hinge.a]) || is_solid(model.bodies[hinge.b]));
  };
  return std::any_of(model.bodies.begin(), model.bodies.end(), is_wall) ||
         std::any_of(model.hinges.begin(), model.hinges.end(), turns_a_wall);
}

bool has_energy_source(const Model& model) {
  const auto pushes = [](const ModelBody& body) {
    return body.mobility == Mobility::Kinematic && (length(body.start.velocity) > 0 || body.start.spin != 0);
  };
  return !model.orders.empty() || std::any_of(model.bodies.begin(), model.bodies.end(), pushes) ||
         std::any_of(model.hinges.begin(), model.hinges.end(), [](const ModelHinge& hinge) { return hinge.drives(); });
}

// Potential energy counts from the arena's lowest corner.
double energy(const Model& model, const Extent& arena, std::span<const Motion> motions) {
  const Point ground{model.gravity.x < 0 ? arena.min.x : arena.max.x, model.gravity.y < 0 ? arena.min.y : arena.max.y};
  double sum = 0;
  for (size_t i = 0; i < motions.size(); ++i) {
    const ModelBody& body = model.bodies[i];
    const Motion& motion = motions[i];
    if (!body.is_dynamic()) continue;
    sum += (body.mass * dot(motion.velocity, motion.velocity) + body.inertia * motion.spin * motion.spin) / 2;
    sum += body.mass * dot(model.gravity, ground - motion.position);
  }
  return sum;
}

// Engines give angles with or without whole turns, so the angle is taken within half a turn of the limits' middle.
double past(AngleLimits limits, double angle) {
  const double from_middle = std::remainder(angle - (limits.lower + limits.upper) / 2, 2 * std::numbers::pi);
  return std::max(std::abs(from_middle) - (limits.upper - limits.lower) / 2, 0.0);
}

}  // namespace

void Tally::add(double error) {
  ++count_;
  sum_ += error;
  max_ = std::max(max_, error);
}

Judge::Judge(const Model& model) : model_(model) {
  for (const ModelHinge& hinge : model.hinges) {
    if (!hinge.collide_connected) hinged_without_collision_.insert(std::minmax(hinge.a, hinge.b));
  }
}

void Judge::sample(std::span<const Motion> motions) {
  sample_overlaps(motions);
  sample_hinges(motions);
}

Quality Judge::verdict(std::span<const Motion> end) const {
  Quality quality = sampled_;
  quality.top_drift = top_drift(end);

  const Extent arena = arena_of(model_, end);
  std::vector<Motion> start;
  uint32_t outside = 0;
  for (size_t i = 0; i < end.size(); ++i) {
    start.push_back(model_.bodies[i].start);
    if (model_.bodies[i].is_dynamic() && !arena.holds(end[i].position)) ++outside;
  }
  if (has_walls(model_)) quality.escapes = outside;
  const double start_energy = energy(model_, arena, start);
  if (!has_energy_source(model_) && start_energy > 0) {
    quality.energy_drift = energy(model_, arena, end) / start_energy - 1;
  }
  return quality;
}

void Judge::sample_overlaps(std::span<const Motion> motions) {
  struct Entry {
    Extent extent;
    uint32_t body;
    ModelShape part;
  };
  std::vector<Entry> entries;
  for (uint32_t i = 0; i < motions.size(); ++i) {
    if (!std::isfinite(length(motions[i].position) + motions[i].angle)) continue;
    for (ModelShape& part : placed_parts(model_.bodies[i], motions[i])) {
      Extent extent;
      extent.include(part.outline);
      entries.push_back({extent, i, std::move(part)});
    }
  }
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return a.extent.min.x < b.extent.min.x; });

  std::map<BodyPair, double> deepest;
  for (auto a = entries.begin(); a != entries.end(); ++a) {
    for (auto b = a + 1; b != entries.end() && b->extent.min.x < a->extent.max.x; ++b) {
      if (std::max(b->extent.min.y - a->extent.max.y, a->extent.min.y - b->extent.max.y) > 0) continue;
      const BodyPair pair = std::minmax(a->body, b->body);
      if (!a->part.surface.meets(b->part.surface) || !may_collide(pair)) continue;
      const double depth = overlap_depth(a->part.outline, b->part.outline);
      if (depth > touching) deepest[pair] = std::max(deepest[pair], depth);
    }
  }
  for (const auto& [pair, depth] : deepest) sampled_.overlap.add(depth);
}

void Judge::sample_hinges(std::span<const Motion> motions) {
  for (const ModelHinge& hinge : model_.hinges) {
    const Motion& a = motions[hinge.a];
    const Motion& b = motions[hinge.b];
    sampled_.joint_gap.add(length(b.placement()(hinge.anchor_b) - a.placement()(hinge.anchor_a)));
    if (hinge.limits) sampled_.past_limit.add(past(*hinge.limits, b.angle - a.angle - hinge.reference_angle));
    if (hinge.drives()) sampled_.motor_error.add(std::abs((b.spin - a.spin) / hinge.motor_speed - 1));
  }
}

bool Judge::may_collide(BodyPair pair) const {
  const bool one_moves = model_.bodies[pair.first].is_dynamic() || model_.bodies[pair.second].is_dynamic();
  return pair.first != pair.second && one_moves && !hinged_without_collision_.contains(pair);
}

// It touches a body that it collides with, or is hinged to one that cannot fall.
bool Judge::starts_on_support(uint32_t body) const {
  const std::vector<ModelBody>& bodies = model_.bodies;
  for (const ModelHinge& hinge : model_.hinges) {
    const bool anchored = !bodies[hinge.a].is_dynamic() || !bodies[hinge.b].is_dynamic();
    if (anchored && (hinge.a == body || hinge.b == body)) return true;
  }
  const std::vector<ModelShape> own_parts = placed_parts(bodies[body], bodies[body].start);
  for (uint32_t other = 0; other < bodies.size(); ++other) {
    if (!may_collide(std::minmax(body, other))) continue;
    for (const ModelShape& part : placed_parts(bodies[other], bodies[other].start)) {
      const auto touches = [&](const ModelShape& own) {
        return own.surface.meets(part.surface) && overlap_depth(own.outline, part.outline) > -touching;
      };
      if (std::any_of(own_parts.begin(), own_parts.end(), touches)) return true;
    }
  }
  return false;
}

std::optional<double> Judge::top_drift(std::span<const Motion> end) const {
  if (!model_.has_gravity()) return {};
  const auto height = [&](const ModelBody& body) {
    return body.is_dynamic() ? -dot(model_.gravity, body.start.position) : -endless;
  };
  const auto top = std::max_element(model_.bodies.begin(), model_.bodies.end(),
                                    [&](const ModelBody& a, const ModelBody& b) { return height(a) < height(b); });
  const auto index = static_cast<uint32_t>(top - model_.bodies.begin());
  if (!starts_on_support(index)) return {};
  return length(end[index].position - top->start.position);
}

}  // namespace fixstep::bench
