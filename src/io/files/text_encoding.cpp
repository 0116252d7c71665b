#include "io/files/text_encoding.hpp"

#include <cstdint>
#include <filesystem>
#include <stdexcept>

#include "fixstep/error.hpp"

namespace fixstep::detail {
namespace {

std::u16string utf16_units(std::string_view bytes) {
  const size_t high = bytes[0] == '\xFE' || bytes[0] == '\0' ? 0 : 1;
  std::u16string units(bytes.size() / 2, u'\0');
  for (size_t at = 0; at < units.size(); ++at) {
    units[at] = static_cast<char16_t>(static_cast<uint8_t>(bytes[2 * at + high]) << 8 |
                                      static_cast<uint8_t>(bytes[2 * at + 1 - high]));
  }
  // A replay that was cut short may end in the first half of a surrogate pair.
  if (units.back() >= 0xD800 && units.back() < 0xDC00) units.pop_back();
  return units;
}

std::string from_utf16(std::string_view bytes, const std::string& source) {
  const std::u16string units = utf16_units(bytes);
  if (units.find(u'\0') < 2) throw Error(ErrorCode::BadFile, source, "is UTF-32 text: save it as UTF-8");
  try {
    // This is the standard library's only conversion between the two that is not deprecated.
    const std::u8string text = std::filesystem::path(units).u8string();
    return {text.begin(), text.end()};
  } catch (const std::runtime_error&) {
    throw Error(ErrorCode::BadFile, source, "is not valid UTF-16, though it starts as such: save it as UTF-8");
  }
}

}  // namespace

bool is_wide_text(std::string_view bytes) {
  if (bytes.size() < 2) return false;
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
         (bytes.substr(0, 2).find('\0') != std::string_view::npos && bytes.find_first_not_of('\0') < 4);
}

std::string to_utf8(std::string bytes, const std::string& source) {
  if (is_wide_text(bytes)) bytes = from_utf16(bytes, source);
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

}  // namespace fixstep::detail
