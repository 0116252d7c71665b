#include "cli/scene_queries.hpp"

#include <algorithm>

#include "fixstep/queries.hpp"

namespace fixstep::cli {
namespace {

using Clock = std::chrono::steady_clock;
using detail::SceneQuery;
using Type = SceneQuery::Type;

/// Answers are kept until all are in, so that the clock is read twice and not twice for each.
struct Answers {
  std::vector<std::optional<Hit>> hits;
  std::vector<std::vector<ShapeRef>> overlaps;
  std::vector<std::vector<Neighbor>> neighbors;
};

std::vector<ShapeRef> overlapping(const World& world, const SceneQuery& query, const QueryFilter& filter) {
  std::vector<ShapeRef> shapes(16);
  const auto ask = [&] { return overlap_shape(world, query.shape, {query.from, query.angle}, shapes, filter); };
  const Found found = ask();
  shapes.resize(found.total);
  if (found.truncated()) ask();
  return shapes;
}

std::vector<Neighbor> closest(const World& world, const SceneQuery& query, const QueryFilter& filter) {
  constexpr Fixed everywhere = limits::coordinate * 4;
  std::vector<Neighbor> found(std::min(query.count, world.body_count()));
  found.resize(nearest(world, query.from, min(query.radius.value_or(everywhere), everywhere), found, filter));
  return found;
}

void ask(const World& world, const SceneQuery& query, Answers& answers) {
  const QueryFilter filter{.mask = query.mask};
  switch (query.type) {
    case Type::Raycast:
      return answers.hits.push_back(ray_cast(world, {query.from, query.to}, filter));
    case Type::ShapeCast:
      return answers.hits.push_back(shape_cast(world, query.shape, {query.from, query.angle}, query.to, filter));
    case Type::Overlap:
      return answers.overlaps.push_back(overlapping(world, query, filter));
    case Type::Nearest:
      return answers.neighbors.push_back(closest(world, query, filter));
  }
}

void open_with_body(Writer& out, const World& world, const ShapeRef& shape) {
  write_name(out.open('{').key("body"), world.name(shape.body));
  if (shape.key != 0) out.member("key", shape.key);
  out.member("shape", shape.shape).member("tag", shape.tag);
}

void write_answer(Writer& out, const World& world, const std::optional<Hit>& hit) {
  if (!hit) {
    out.null();
    return;
  }
  open_with_body(out, world, hit->shape);
  out.member("fraction", hit->fraction).member("point", hit->point).member("normal", hit->normal).close('}');
}

void write_answer(Writer& out, const World& world, const std::vector<ShapeRef>& shapes) {
  out.open('[');
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (i == 0 || shapes[i].body != shapes[i - 1].body) write_name(out, world.name(shapes[i].body));
  }
  out.close(']');
}

void write_answer(Writer& out, const World& world, const std::vector<Neighbor>& neighbors) {
  out.open('[');
  for (const Neighbor& neighbor : neighbors) {
    open_with_body(out, world, neighbor.shape);
    out.member("distance", neighbor.distance).member("point", neighbor.point).close('}');
  }
  out.close(']');
}

}  // namespace

std::chrono::nanoseconds answer_queries(Writer& out, const World& world,
                                        const std::vector<detail::SceneQuery>& queries) {
  Answers answers;
  answers.hits.reserve(queries.size());
  const Clock::time_point start = Clock::now();
  for (const SceneQuery& query : queries) ask(world, query, answers);
  const Clock::duration spent = queries.empty() ? Clock::duration{} : Clock::now() - start;

  auto hit = answers.hits.begin();
  auto overlap = answers.overlaps.begin();
  auto neighbors = answers.neighbors.begin();
  out.open('[');
  for (const SceneQuery& query : queries) {
    if (query.type == Type::Overlap) {
      write_answer(out, world, *overlap++);
    } else if (query.type == Type::Nearest) {
      write_answer(out, world, *neighbors++);
    } else {
      write_answer(out, world, *hit++);
    }
  }
  out.close(']');
  return spent;
}

}  // namespace fixstep::cli
