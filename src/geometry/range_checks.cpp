#include "geometry/range_checks.hpp"

#include <bit>

#include "fixstep/decimal.hpp"
#include "fixstep/limits.hpp"

namespace fixstep::detail {
namespace {

[[noreturn]] void refuse(ErrorCode code, std::string_view field, const std::string& value, const std::string& low,
                         const std::string& high) {
  throw Error(code, std::string(field), "must be from " + low + " to " + high + ", not " + value);
}

}  // namespace

bool is_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<uint8_t>(text[at++]);
    if (lead < 0x80) continue;
    const int more = std::countl_one(lead) - 1;
    if (more < 1 || more > 3) return false;
    uint32_t code = lead & (0x3FU >> more);
    for (int taken = 0; taken < more; ++taken) {
      if (at == text.size() || (text[at] & 0xC0) != 0x80) return false;
      code = code << 6 | (static_cast<uint8_t>(text[at++]) & 0x3FU);
    }
    const uint32_t least = more == 1 ? 0x80 : more == 2 ? 0x800 : 0x10000;
    if (code < least || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return false;
  }
  return true;
}

void refuse_range(std::string_view field, Fixed value, Fixed low, Fixed high) {
  refuse(ErrorCode::OutOfRange, field, to_string(value), to_string(low), to_string(high));
}

void require_name(std::string_view name) {
  if (name.size() > limits::name_bytes)
    throw Error(ErrorCode::LimitExceeded, "name", "has more than " + std::to_string(limits::name_bytes) + " bytes");
  if (!is_utf8(name)) throw Error(ErrorCode::InvalidValue, "name", "is not UTF-8 text");
  // The C API takes names as C strings.
  if (name.find('\0') != std::string_view::npos) throw Error(ErrorCode::InvalidValue, "name", "holds a zero character");
}

void require_rotation(std::string_view field, const Quaternion& rotation) {
  if (rotation == Quaternion{0, 0, 0, 0})
    throw Error(ErrorCode::InvalidValue, std::string(field), "is all zeros, which is no rotation");
}

void require_count(std::string_view field, size_t count, size_t low, size_t high) {
  if (count >= low && count <= high) return;
  refuse(count > high ? ErrorCode::LimitExceeded : ErrorCode::OutOfRange, field, std::to_string(count),
         std::to_string(low), std::to_string(high));
}

}  // namespace fixstep::detail
