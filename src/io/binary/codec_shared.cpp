#include "io/binary/codec_shared.hpp"

#include "io/binary/codec.hpp"

namespace fixstep::detail {
namespace {

template <class T>
void write_list(ByteWriter& out, std::span<const T> items) {
  const std::vector<T> list(items.begin(), items.end());
  write_value(out, ref_to(list));
}

template <class T>
T read_as(ByteReader& in) {
  T value{};
  read_value(in, ref_to(value));
  return value;
}

}  // namespace

void write_shared(ByteWriter& out, ConstRef value) {
  if (value.is<Mesh>()) {
    write_list(out, value.as<Mesh>().points());
    return write_list(out, value.as<Mesh>().triangles());
  }
  const auto& map = value.as<Heightmap>();
  write_value(out, ref_to(map.cell()));
  write_value(out, ref_to(map.columns()));
  write_list(out, map.heights());
}

void read_shared(ByteReader& in, Ref value) {
  if (value.is<Mesh>()) {
    auto points = read_as<std::vector<Vec3>>(in);
    value.as<Mesh>() = Mesh{std::move(points), read_as<std::vector<MeshTriangle>>(in)};
    return;
  }
  const auto cell = read_as<Fixed>(in);
  const auto columns = read_as<uint32_t>(in);
  value.as<Heightmap>() = Heightmap{cell, columns, read_as<std::vector<Fixed>>(in)};
}

}  // namespace fixstep::detail
