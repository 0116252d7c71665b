#pragma once

#include "io/binary/codec_bytes.hpp"
#include "io/binary/layout.hpp"

// Binary coding for any value that has a Schema. docs/snapshots.md gives the bytes.
namespace fixstep::detail {

void write_value(ByteWriter& out, ConstRef value);
/// `value` must be default-constructed, since the bytes leave out the fields that are at their defaults.
void read_value(ByteReader& in, Ref value);

template <class... T>
std::vector<uint8_t> encode(const T&... values) {
  ByteWriter out;
  (write_value(out, ref_to(values)), ...);
  return std::move(out).finish();
}

/// Reads into default values. Throws Error: UnsupportedVersion for what a newer format added, or else BadFile.
template <class... T>
void decode(std::span<const uint8_t> bytes, T&... values) {
  ByteReader in{bytes};
  (read_value(in, ref_to(values)), ...);
  in.finish();
}

}  // namespace fixstep::detail
