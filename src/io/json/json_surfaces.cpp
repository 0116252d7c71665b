#include "io/json/json_surfaces.hpp"

#include "fixstep/limits.hpp"

namespace fixstep::detail::json {
namespace {

MeshTriangle read_triangle(Value value) {
  value.expect(Kind::Array, "three indices");
  if (value.size() != 3)
    value.fail("must be three indices, not " + std::to_string(value.size()), ErrorCode::InvalidValue);
  MeshTriangle triangle;
  auto next = triangle.begin();
  for (const Value index : value) *next++ = static_cast<uint32_t>(read_unsigned(index, UINT32_MAX));
  return triangle;
}

template <class T>
void write_list(Writer& out, std::span<const T> items) {
  out.open('[');
  for (const T& item : items) out.value(item);
  out.close(']');
}

}  // namespace

Mesh read_mesh(Object& object) {
  const std::optional<Value> point_list = object.need("points");
  const std::optional<Value> triangle_list = object.need("triangles");
  if (!point_list || !triangle_list) return {};
  std::vector<Vec3> points;
  std::vector<MeshTriangle> triangles;
  points.reserve(read_list_size(*point_list, limits::mesh_points));
  triangles.reserve(read_list_size(*triangle_list, limits::mesh_triangles));
  for (const Value point : *point_list) points.push_back(read_vec3(point));
  for (const Value triangle : *triangle_list) triangles.push_back(read_triangle(triangle));
  return check_at(object.value(), [&] { return Mesh{std::move(points), std::move(triangles)}; });
}

Heightmap read_heightmap(Object& object) {
  const std::optional<Value> cell = object.need("cell");
  const std::optional<Value> rows = object.need("heights");
  if (!cell || !rows) return {};
  const size_t row_count = read_list_size(*rows, limits::heightmap_side);
  const size_t columns = row_count == 0 ? 0 : read_list_size(*rows->begin(), limits::heightmap_side);
  if (row_count * columns > limits::heightmap_samples) {
    rows->fail("has " + std::to_string(row_count) + " rows of " + std::to_string(columns) +
                   " samples, past the limit of " + std::to_string(limits::heightmap_samples) + " in all",
               ErrorCode::LimitExceeded);
  }
  std::vector<Fixed> heights;
  heights.reserve(row_count * columns);
  for (const Value row : *rows) {
    row.expect(Kind::Array, "a row of heights");
    if (row.size() != columns) {
      row.fail("has " + std::to_string(row.size()) + " samples, but the first row has " + std::to_string(columns),
               ErrorCode::InvalidValue);
    }
    for (const Value height : row) heights.push_back(read_fixed(height));
  }
  const Fixed cell_size = read_fixed(*cell);
  return check_at(object.value(), [&] {
    return Heightmap{cell_size, static_cast<uint32_t>(columns), std::move(heights)};
  });
}

void write_mesh(Writer& out, const Mesh& mesh) {
  write_list(out.key("points"), mesh.points());
  write_list(out.key("triangles"), mesh.triangles());
}

void write_heightmap(Writer& out, const Heightmap& heightmap) {
  out.member("cell", heightmap.cell()).key("heights").open('[');
  const size_t columns = heightmap.columns();
  for (size_t row = 0; row < heightmap.rows(); ++row)
    write_list(out, heightmap.heights().subspan(row * columns, columns));
  out.close(']');
}

}  // namespace fixstep::detail::json
