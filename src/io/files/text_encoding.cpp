#include "io/files/text_encoding.hpp"

#include <cstdint>

#include "fixstep/error.hpp"

// The standard library converts only through <filesystem> or <locale>, which a WebAssembly module should not link.
namespace fixstep::detail {
namespace {

using namespace std::string_view_literals;

bool is_ascii_text(char byte) { return byte >= '\t' && byte <= '~'; }

bool is_utf32(std::string_view bytes) {
  if (bytes.size() < 4) return false;
  return bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv) ||
         (is_ascii_text(bytes[0]) && bytes.substr(1, 3) == "\0\0\0"sv) ||
         (is_ascii_text(bytes[3]) && bytes.starts_with("\0\0\0"sv));
}

void append_utf8(std::string& text, uint32_t code) {
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(more == 0 ? code : 0xFF80U >> more | code >> (6 * more));
  for (int shift = 6 * (more - 1); shift >= 0; shift -= 6) text += static_cast<char>(0x80 | (code >> shift & 63));
}

/// A character that is cut at the very end is left out, as the rest of a cut file is.
std::string from_utf16(std::string_view bytes, const std::string& source) {
  const size_t high = bytes[0] == '\xFE' || bytes[0] == '\0' ? 0 : 1;
  std::string text;
  text.reserve(bytes.size() / 2);
  uint32_t first_half = 0;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const uint32_t unit =
        uint32_t{static_cast<uint8_t>(bytes[at + high])} << 8 | static_cast<uint8_t>(bytes[at + 1 - high]);
    if ((unit >> 10 == 0x37) != (first_half != 0)) {
      throw Error(ErrorCode::BadFile, source, "starts as UTF-16 text, but is not at byte " + std::to_string(at));
    }
    if (unit >> 10 != 0x36)
      append_utf8(text, first_half == 0 ? unit : 0x10000 + ((first_half & 1023) << 10 | (unit & 1023)));
    first_half = unit >> 10 == 0x36 ? unit : 0;
  }
  return text;
}

}  // namespace

bool is_wide_text(std::string_view bytes) {
  if (bytes.size() < 2) return false;
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || is_utf32(bytes) ||
         (bytes[0] == '\0' && is_ascii_text(bytes[1])) || (bytes[1] == '\0' && is_ascii_text(bytes[0]));
}

std::string to_utf8(std::string bytes, const std::string& source) {
  if (is_utf32(bytes)) throw Error(ErrorCode::BadFile, source, "is UTF-32 text: save it as UTF-8");
  if (is_wide_text(bytes)) bytes = from_utf16(bytes, source);
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

}  // namespace fixstep::detail
