#pragma once

#include "io/binary/codec_bytes.hpp"
#include "io/binary/layout.hpp"

// Binary coding for meshes and heightmaps. The same bytes never hold one twice.
namespace fixstep::detail {

void write_surface(ByteWriter& out, ConstRef value);
void read_surface(ByteReader& in, Ref value);

/// One that stands alone, with a checksum. `decode_surface` throws Error for bad bytes.
std::vector<uint8_t> encode_surface(const Geometry3D& surface);
Geometry3D decode_surface(std::span<const uint8_t> bytes);

}  // namespace fixstep::detail
