#include "io/binary/codec_surfaces.hpp"

#include "base/reflect/digest.hpp"
#include "io/binary/codec.hpp"
#include "io/binary/surface_names.hpp"
#include "io/binary/surface_store.hpp"

namespace fixstep::detail {
namespace {

// What a surface starts with. Later codes stand for the surfaces that the bytes have held before, in their order.
constexpr uint64_t empty_surface = 0;
constexpr uint64_t surface_follows = 1;
constexpr uint64_t named_surface = 2;
constexpr uint64_t earlier_surfaces = 3;

/// Far more than its indices take, for the memory and the time that its place in the tree costs.
constexpr uint64_t words_per_triangle = 16;
constexpr size_t surface_checksum_size = 8;
constexpr std::array axes{&Vec3::x, &Vec3::y, &Vec3::z};

template <class Item, class Part>
void write_parts(ByteWriter& out, std::span<const Item> items, Part part) {
  std::vector<int64_t> column;
  column.reserve(items.size());
  for (const Item& item : items) column.push_back(part(item));
  out.column(column);
}

void write_contents(ByteWriter& out, const Mesh& mesh) {
  out.varint(mesh.points().size());
  out.varint(mesh.triangles().size());
  out.charge(3 * mesh.points().size() + words_per_triangle * mesh.triangles().size());
  for (const auto axis : axes) write_parts(out, mesh.points(), [&](const Vec3& point) { return (point.*axis).raw(); });
  for (size_t corner = 0; corner < 3; ++corner)
    write_parts(out, mesh.triangles(), [&](const MeshTriangle& triangle) { return triangle[corner]; });
}

void write_contents(ByteWriter& out, const Heightmap& map) {
  out.varint(static_cast<uint64_t>(map.cell().raw()));
  out.varint(map.columns());
  out.varint(map.heights().size());
  out.charge(map.heights().size());
  write_parts(out, map.heights(), [](Fixed height) { return height.raw(); });
}

uint32_t read_count(ByteReader& in, uint32_t most) {
  const uint64_t count = in.varint();
  if (count > most) in.damaged("a count of " + std::to_string(count) + " is past the limit of " + std::to_string(most));
  return static_cast<uint32_t>(count);
}

void charge_numbers(ByteReader& in, uint64_t numbers) {
  if (numbers > in.surface_numbers_left) in.damaged("the meshes and heightmaps together are past the limit");
  in.surface_numbers_left -= numbers;
}

/// Rethrows an Error as one of the bytes.
template <class Make>
Geometry3D checked_surface(const ByteReader& in, Make make) {
  try {
    return make();
  } catch (const Error& error) {
    in.damaged(error.what());
  }
}

Geometry3D read_mesh_contents(ByteReader& in) {
  const uint32_t point_count = read_count(in, limits::mesh_points);
  const uint32_t triangle_count = read_count(in, limits::mesh_triangles);
  in.charge(point_count, 3);
  in.charge(triangle_count, words_per_triangle);
  charge_numbers(in, 3 * (uint64_t{point_count} + triangle_count));
  std::vector<Vec3> points(point_count);
  for (const auto axis : axes) {
    auto next = points.begin();
    for (const int64_t raw : in.column(point_count)) (*next++).*axis = Fixed::from_raw(raw);
  }
  std::vector<MeshTriangle> triangles(triangle_count);
  for (size_t corner = 0; corner < 3; ++corner) {
    auto next = triangles.begin();
    for (const int64_t index : in.column(triangle_count)) {
      if (index < 0 || index > UINT32_MAX) in.damaged("a number is out of range");
      (*next++)[corner] = static_cast<uint32_t>(index);
    }
  }
  return checked_surface(in, [&] { return Mesh{std::move(points), std::move(triangles)}; });
}

Geometry3D read_heightmap_contents(ByteReader& in) {
  const Fixed cell = Fixed::from_raw(static_cast<int64_t>(in.varint()));
  const uint32_t columns = read_count(in, limits::heightmap_side);
  const uint32_t count = read_count(in, limits::heightmap_samples);
  in.charge(count, 1);
  charge_numbers(in, count);
  std::vector<Fixed> heights;
  heights.reserve(count);
  for (const int64_t raw : in.column(count)) heights.push_back(Fixed::from_raw(raw));
  return checked_surface(in, [&] { return Heightmap{cell, columns, std::move(heights)}; });
}

Geometry3D read_named_surface(ByteReader& in) {
  const uint64_t name = in.little_endian(8);
  if (in.surface_store == nullptr)
    in.damaged("it is part of a replay, which holds its meshes and heightmaps: open it with load_keyframe");
  Geometry3D surface = checked_surface(in, [&] { return in.surface_store->find(name); });
  charge_numbers(in, SurfaceFacts::of(surface).numbers);
  return surface;
}

uint64_t surface_checksum(std::span<const uint8_t> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace

void write_surface(ByteWriter& out, ConstRef value) {
  const Geometry3D surface = load_surface(value);
  const void* identity = SurfaceFacts::of(surface).identity;
  if (identity == nullptr) return out.varint(empty_surface);
  const auto [place, is_new] = out.surface_places.try_emplace(identity, out.surface_places.size());
  if (!is_new) return out.varint(earlier_surfaces + place->second);
  if (out.surface_names != nullptr) {
    out.varint(named_surface);
    return out.little_endian(out.surface_names->name(surface), 8);
  }
  out.varint(surface_follows);
  value.is<Mesh>() ? write_contents(out, value.as<Mesh>()) : write_contents(out, value.as<Heightmap>());
}

void read_surface(ByteReader& in, Ref value) {
  const uint64_t code = in.varint();
  if (code == empty_surface) return;
  if (code == named_surface) in.surfaces.push_back(read_named_surface(in));
  if (code == surface_follows)
    in.surfaces.push_back(value.is<Mesh>() ? read_mesh_contents(in) : read_heightmap_contents(in));
  const uint64_t place = code < earlier_surfaces ? in.surfaces.size() - 1 : code - earlier_surfaces;
  if (place >= in.surfaces.size() || !store_surface(value, in.surfaces[static_cast<size_t>(place)]))
    in.damaged("refers to a " + std::string(value.layout.name) + " that does not exist");
}

std::vector<uint8_t> encode_surface(const Geometry3D& surface) {
  const std::vector<uint8_t> contents = encode(surface);
  ByteWriter out;
  out.little_endian(surface_checksum(contents), surface_checksum_size);
  out.raw(contents);
  return std::move(out).finish();
}

Geometry3D decode_surface(std::span<const uint8_t> bytes) {
  const uint64_t checksum = ByteReader{bytes}.little_endian(surface_checksum_size);
  const std::span<const uint8_t> contents = bytes.subspan(surface_checksum_size);
  if (checksum != surface_checksum(contents))
    throw Error(ErrorCode::BadFile, "", "its mesh or heightmap is damaged: the checksum does not match");
  Geometry3D surface;
  decode(contents, surface);
  return surface;
}

}  // namespace fixstep::detail
