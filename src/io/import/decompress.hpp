#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fixstep::detail {

enum class Compression : uint8_t {
  Deflate,  ///< In a zlib or a gzip wrapper.
  Zstd,
};

/// Throws Error, with no field, unless the bytes are whole and expand to exactly `size`. Memory grows with what they
/// really hold, so a file cannot claim much with few bytes.
std::vector<uint8_t> decompress(std::span<const uint8_t> bytes, Compression compression, size_t size);

}  // namespace fixstep::detail
