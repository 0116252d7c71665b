#include "capi/shared_values.hpp"

#include "capi/field_readers.hpp"
#include "capi/field_writers.hpp"

namespace fixstep::detail::capi {
namespace {

std::vector<MeshTriangle> read_triangles(const uint32_t* indices, uint32_t count) {
  if (count % 3 != 0) refuse(ErrorCode::InvalidValue, "indices", "must hold three for each triangle");
  require_count("triangles", count / 3, 1, limits::mesh_triangles);
  const std::span<const uint32_t> given = items(indices, count, "indices");
  std::vector<MeshTriangle> triangles(count / 3);
  for (size_t i = 0; i < count; ++i) triangles[i / 3][i % 3] = given[i];
  return triangles;
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_mesh_create(const fxs_vec3* points, uint32_t point_count, const uint32_t* indices, uint32_t index_count,
                           fxs_mesh* out) {
  return guarded([&] {
    fxs_mesh& handle = required(out, "out");
    std::vector<Vec3> corners = read_list<Vec3>("points", points, point_count, limits::mesh_points);
    handle = issue_shared(Mesh{std::move(corners), read_triangles(indices, index_count)});
  });
}

fxs_status fxs_mesh_points(fxs_mesh mesh, fxs_vec3* out, uint32_t capacity, uint32_t* total) {
  return guarded([&] { write_list(Output{out, sizeof *out, capacity}, total, read_shared<Mesh>(mesh).points()); });
}

fxs_status fxs_mesh_indices(fxs_mesh mesh, uint32_t* out, uint32_t capacity, uint32_t* total) {
  return guarded([&] {
    const Mesh source = read_shared<Mesh>(mesh);
    const std::span<const MeshTriangle> triangles = source.triangles();
    const std::span<uint32_t> room = items(out, capacity, "out");
    const auto count = static_cast<uint32_t>(3 * triangles.size());
    required(total, "total") = count;
    for (size_t i = 0; i < std::min(capacity, count); ++i) room[i] = triangles[i / 3][i % 3];
  });
}

fxs_status fxs_heightmap_create(fxs_fixed cell, uint32_t columns, const fxs_fixed* heights, uint32_t count,
                                fxs_heightmap* out) {
  return guarded([&] {
    fxs_heightmap& handle = required(out, "out");
    std::vector<Fixed> samples = read_list<Fixed>("heights", heights, count, limits::heightmap_samples);
    handle = issue_shared(Heightmap{from_c(cell), columns, std::move(samples)});
  });
}

fxs_status fxs_heightmap_grid(fxs_heightmap heightmap, fxs_fixed* cell, uint32_t* columns, uint32_t* rows) {
  return guarded([&] {
    const auto source = read_shared<Heightmap>(heightmap);
    required(columns, "columns");
    required(rows, "rows");
    required(cell, "cell") = to_c(source.cell());
    *columns = source.columns();
    *rows = source.rows();
  });
}

fxs_status fxs_heightmap_heights(fxs_heightmap heightmap, fxs_fixed* out, uint32_t capacity, uint32_t* total) {
  return guarded([&] {
    const std::span<fxs_fixed> room = items(out, capacity, "out");
    const auto source = read_shared<Heightmap>(heightmap);
    const std::span<const Fixed> heights = source.heights();
    required(total, "total") = static_cast<uint32_t>(heights.size());
    for (size_t i = 0; i < std::min(room.size(), heights.size()); ++i) room[i] = to_c(heights[i]);
  });
}

fxs_status fxs_share(uint64_t object, uint64_t* out) {
  return guarded([&] {
    uint64_t& handle = required(out, "out");
    handle = issue_handle(find_object<SharedObject>(object));
  });
}

fxs_status fxs_content_hash(uint64_t object, uint64_t* out) {
  return guarded([&] { required(out, "out") = find_object<SharedObject>(object)->hash; });
}
