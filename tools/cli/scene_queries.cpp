#include "cli/scene_queries.hpp"

#include <algorithm>

#include "fixstep/queries3d.hpp"

namespace fixstep::cli {
namespace {

using Clock = std::chrono::steady_clock;
using detail::SceneQuery;
using Type = SceneQuery::Type;

/// A list of shapes is an overlap's answer, in the plane or in space.
using Answer = std::variant<std::optional<Hit>, std::optional<Hit3D>, std::optional<GroundHit>, bool,
                            std::vector<ShapeRef>, std::vector<Neighbor>, std::vector<Hit3D>>;

/// Asks again if the first buffer is too small.
template <class Item, class Ask>
std::vector<Item> all_answers(Ask ask) {
  std::array<Item, 16> first;
  const Found found = ask(std::span<Item>{first});
  std::vector<Item> items(first.begin(), first.begin() + found.count);
  items.resize(found.total);
  if (found.truncated()) ask(std::span<Item>{items});
  return items;
}

std::vector<Neighbor> closest(const World& world, const SceneQuery& query, const QueryFilter& filter) {
  constexpr Fixed everywhere = limits::coordinate * 4;
  std::vector<Neighbor> found(std::min(query.count, world.body_count()));
  found.resize(nearest(world, query.from, min(query.radius.value_or(everywhere), everywhere), found, filter));
  return found;
}

std::vector<ShapeRef> overlapping(const World& world, const detail::SpaceQuery& query, const QueryFilter& filter) {
  const auto ask = [&](std::span<Hit3D> out) {
    return overlap_3d(world, query.volume, {query.path.from, query.rotation}, out, filter);
  };
  std::vector<ShapeRef> volumes;
  for (const Hit3D& hit : all_answers<Hit3D>(ask)) volumes.push_back(hit.volume);
  return volumes;
}

Answer ask(const World& world, const SceneQuery& query) {
  const QueryFilter filter{.mask = query.mask};
  const detail::SpaceQuery* space = query.space.get();
  switch (query.type) {
    case Type::Raycast:
      return ray_cast(world, {query.from, query.to}, filter);
    case Type::ShapeCast:
      return shape_cast(world, query.shape, {query.from, query.angle}, query.to, filter);
    case Type::Overlap:
      return all_answers<ShapeRef>([&](std::span<ShapeRef> out) {
        return overlap_shape(world, query.shape, {query.from, query.angle}, out, filter);
      });
    case Type::Nearest:
      return closest(world, query, filter);
    case Type::Raycast3D:
      return ray_cast_3d(world, space->path, filter);
    case Type::RaycastAll3D:
      return all_answers<Hit3D>([&](std::span<Hit3D> out) { return ray_cast_all_3d(world, space->path, out, filter); });
    case Type::RaycastAny3D:
      return ray_cast_any_3d(world, space->path, filter);
    case Type::ShapeCast3D:
      return shape_cast_3d(world, space->volume, {space->path.from, space->rotation}, space->path.to, filter);
    case Type::Overlap3D:
      return overlapping(world, *space, filter);
    case Type::GroundUnder:
      break;
  }
  return ground_under(world, space->path.from, filter);
}

class AnswerWriter {
 public:
  AnswerWriter(Writer& out, const World& world) : out_(out), world_(world) {}

  void operator()(bool answer) { out_.value(answer); }

  void operator()(const Hit& hit) {
    open_with_body(hit.shape, "shape");
    out_.member("fraction", hit.fraction).member("point", hit.point).member("normal", hit.normal).close('}');
  }

  void operator()(const Hit3D& hit) {
    open_with_body(hit.volume, "volume");
    out_.member("triangle", hit.triangle).member("fraction", hit.fraction);
    out_.member("point", hit.point).member("normal", hit.normal);
    if (hit.depth != 0) out_.member("depth", hit.depth);
    out_.close('}');
  }

  void operator()(const GroundHit& hit) {
    open_with_body(hit.volume, "volume");
    out_.member("triangle", hit.triangle).member("height", hit.height).member("normal", hit.normal).close('}');
  }

  void operator()(const Neighbor& neighbor) {
    open_with_body(neighbor.shape, "shape");
    out_.member("distance", neighbor.distance).member("point", neighbor.point).close('}');
  }

  void operator()(const std::vector<ShapeRef>& shapes) {
    out_.open('[');
    for (size_t i = 0; i < shapes.size(); ++i) {
      if (i == 0 || shapes[i].body != shapes[i - 1].body) write_name(out_, world_.name(shapes[i].body));
    }
    out_.close(']');
  }

  template <class Item>
  void operator()(const std::vector<Item>& items) {
    out_.open('[');
    for (const Item& item : items) (*this)(item);
    out_.close(']');
  }

  template <class Item>
  void operator()(const std::optional<Item>& item) {
    item ? (*this)(*item) : void(out_.null());
  }

 private:
  void open_with_body(const ShapeRef& shape, std::string_view part) {
    write_name(out_.open('{').key("body"), world_.name(shape.body));
    if (shape.key != 0) out_.member("key", shape.key);
    out_.member(part, shape.shape).member("tag", shape.tag);
  }

  Writer& out_;
  const World& world_;
};

}  // namespace

std::chrono::nanoseconds answer_queries(Writer& out, const World& world,
                                        const std::vector<detail::SceneQuery>& queries) {
  // The clock is read twice for a batch, and not twice for each query.
  constexpr size_t batch_size = 4096;
  std::vector<Answer> answers;
  answers.reserve(batch_size);
  Clock::duration spent{};
  out.open('[');
  for (size_t next = 0; next < queries.size(); answers.clear()) {
    const Clock::time_point start = Clock::now();
    while (next < queries.size() && answers.size() < batch_size) answers.push_back(ask(world, queries[next++]));
    spent += Clock::now() - start;
    for (const Answer& answer : answers) std::visit(AnswerWriter{out, world}, answer);
  }
  out.close(']');
  return spent;
}

}  // namespace fixstep::cli
