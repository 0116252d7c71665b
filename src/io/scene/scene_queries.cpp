#include "io/scene/scene_queries.hpp"

#include "geometry/range_checks.hpp"
#include "world/commands/validate.hpp"

namespace fixstep::detail {
namespace {

class QueryReader {
 public:
  explicit QueryReader(json::RecordReader& reader) : reader_(reader) {}

  SceneQuery read(json::Value item) {
    static constexpr auto names =
        std::to_array<std::string_view>({"raycast", "shape_cast", "overlap", "nearest", "raycast_3d", "raycast_all_3d",
                                         "raycast_any_3d", "shape_cast_3d", "overlap_3d", "ground_under"});
    json::Object object{item};
    SceneQuery query;
    query.type = static_cast<Type>(object.take_tag("type", names));
    query.type < Type::Raycast3D ? read_in_plane(object, query) : read_in_space(object, query);
    return query;
  }

 private:
  using Type = SceneQuery::Type;

  template <class T>
  void read_key(const std::optional<json::Value>& value, T& out) {
    if (value) reader_.read(*value, out);
  }

  void read_in_plane(json::Object& object, SceneQuery& query) {
    const bool moves = query.type == Type::Raycast || query.type == Type::ShapeCast;
    const bool has_shape = query.type == Type::ShapeCast || query.type == Type::Overlap;
    const std::string_view start = moves ? "from" : "position";
    read_key(object.need(start), query.from);
    if (moves) read_key(object.need("to"), query.to);
    if (has_shape) read_key(object.need("shape"), query.shape);
    if (has_shape) read_key(object.take("angle"), query.angle);
    if (query.type == Type::Nearest) read_key(object.take("count"), query.count);
    if (query.type == Type::Nearest) read_key(object.take("radius"), query.radius);
    read_key(object.take("mask"), query.mask);
    object.finish();

    json::check_at(object.value(), [&] {
      require_within(start, query.from, limits::coordinate);
      require_within("to", query.to, limits::coordinate);
      if (query.radius) require_range("radius", *query.radius, 0, Fixed::max());
      if (has_shape) validate(BodyDef{.type = BodyType::Static, .shape = query.shape});
    });
  }

  void read_in_space(json::Object& object, SceneQuery& query) {
    const bool moves = query.type != Type::Overlap3D && query.type != Type::GroundUnder;
    const bool has_probe = query.type == Type::ShapeCast3D || query.type == Type::Overlap3D;
    const std::string_view start = moves ? "from" : "position";
    SpaceQuery space;
    read_key(object.need(start), space.path.from);
    space.path.to = space.path.from;
    if (moves) read_key(object.need("to"), space.path.to);
    const std::optional<json::Value> probe = has_probe ? object.need("volume") : std::nullopt;
    read_key(object.take("mask"), query.mask);
    object.finish();
    if (probe) read_probe(*probe, space);

    json::check_at(object.value(), [&] {
      require_within(start, space.path.from, limits::coordinate);
      require_within("to", space.path.to, limits::coordinate);
      if (has_probe) overlap_3d(empty_world_, space.volume, {}, {});
    });
    query.space = std::make_shared<const SpaceQuery>(std::move(space));
  }

  void read_probe(json::Value value, SpaceQuery& space) {
    json::Object object{value};
    Vec3 offset;
    reader_.read_keys(object, space.volume);
    read_key(object.take("offset"), offset);
    read_key(object.take("rotation"), space.rotation);
    object.finish();
    json::check_at(value, [&] {
      require_within("offset", offset, limits::max_size);
      require_rotation("rotation", space.rotation);
    });
    space.path = {space.path.from + offset, space.path.to + offset};
  }

  json::RecordReader& reader_;
  World empty_world_;  ///< A query on it refuses the probes that any would.
};

}  // namespace

std::vector<SceneQuery> read_queries(json::RecordReader& reader, json::Value list) {
  std::vector<SceneQuery> queries;
  queries.reserve(json::read_list_size(list, limits::queries));
  QueryReader query_reader{reader};
  for (const json::Value item : list) queries.push_back(query_reader.read(item));
  return queries;
}

}  // namespace fixstep::detail
