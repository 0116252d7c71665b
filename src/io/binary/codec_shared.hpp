#pragma once

#include "io/binary/codec_bytes.hpp"
#include "io/binary/layout.hpp"

// Binary coding for meshes and heightmaps.
namespace fixstep::detail {

void write_shared(ByteWriter& out, ConstRef value);
void read_shared(ByteReader& in, Ref value);

}  // namespace fixstep::detail
