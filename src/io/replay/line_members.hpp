#pragma once

#include <array>

#include "io/binary/base64.hpp"

// Appends members to the JSON object that a line has open. No key needs escaping.
namespace fixstep::detail {

inline std::string& append_key(std::string& line, std::string_view key) {
  if (line.back() != '{') line += ',';
  return ((line += '"') += key) += "\":";
}

inline void append_hash(std::string& line, std::string_view key, uint64_t hash) {
  std::array<char, 18> text{};
  text.front() = text.back() = '"';
  for (size_t at = 16; at > 0; --at, hash >>= 4) text[at] = "0123456789abcdef"[hash & 15];
  append_key(line, key).append(text.data(), text.size());
}

inline void append_bytes(std::string& line, std::string_view key, std::span<const uint8_t> bytes) {
  ((append_key(line, key) += '"') += to_base64(bytes)) += '"';
}

/// `list` is JSON without its brackets. An empty one is left out.
inline void append_list(std::string& line, std::string_view key, const std::string& list) {
  if (!list.empty()) ((append_key(line, key) += '[') += list) += ']';
}

}  // namespace fixstep::detail
