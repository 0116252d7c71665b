#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "fixstep/error.hpp"

namespace fixstep::detail::lockstep {

/// LEB128: seven bits a byte, the lowest first.
inline void put_varint(std::vector<uint8_t>& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<uint8_t>(value | 0x80));
  out.push_back(static_cast<uint8_t>(value));
}

inline void put_fixed_width(std::vector<uint8_t>& out, uint64_t value, size_t width) {
  out.resize(out.size() + width);
  for (size_t at = 0; at < width; ++at) out[out.size() - width + at] = static_cast<uint8_t>(value >> 8 * at);
}

inline void put_sized(std::vector<uint8_t>& out, std::span<const uint8_t> bytes) {
  put_varint(out, bytes.size());
  out.insert(out.end(), bytes.begin(), bytes.end());
}

inline void put_text(std::vector<uint8_t>& out, std::string_view text) {
  put_sized(out, {reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

/// Zigzag coding keeps small negative numbers short.
inline uint64_t to_zigzag(int64_t value) {
  return static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63);
}
inline int64_t from_zigzag(uint64_t value) { return static_cast<int64_t>(value >> 1 ^ (0 - (value & 1))); }

/// Reads untrusted bytes. Every method throws Error rather than pass their end.
class ByteCursor {
 public:
  explicit ByteCursor(std::span<const uint8_t> bytes) : rest_(bytes) {}

  [[nodiscard]] size_t left() const { return rest_.size(); }

  std::span<const uint8_t> take(uint64_t count) {
    if (count > rest_.size()) throw Error(ErrorCode::BadFile, "", "the data ends early");
    const std::span<const uint8_t> taken = rest_.first(static_cast<size_t>(count));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  std::span<const uint8_t> sized() { return take(varint()); }
  std::string_view text() {
    const std::span<const uint8_t> bytes = sized();
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  uint64_t fixed_width(size_t width) {
    const std::span<const uint8_t> bytes = take(width);
    uint64_t value = 0;
    for (size_t at = 0; at < width; ++at) value |= uint64_t{bytes[at]} << 8 * at;
    return value;
  }

  uint64_t varint(uint64_t most = UINT64_MAX) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = take(1)[0];
      value |= (byte & 0x7F) << shift;
      if (value > most || (shift == 63 && byte > 1)) break;
      if (byte < 0x80) return value;
    }
    throw Error(ErrorCode::BadFile, "", "a number is out of range");
  }

 private:
  std::span<const uint8_t> rest_;
};

}  // namespace fixstep::detail::lockstep
