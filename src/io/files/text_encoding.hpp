#pragma once

#include <string>
#include <string_view>

namespace fixstep::detail {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// Whether a text starts as UTF-16 or UTF-32 does: with a byte-order mark, or with an ASCII character padded by zeros.
bool is_wide_text(std::string_view bytes);

/// Drops a byte-order mark, and converts UTF-16. Throws Error for UTF-32 and for UTF-16 that is broken.
std::string to_utf8(std::string bytes, const std::string& source);

}  // namespace fixstep::detail
