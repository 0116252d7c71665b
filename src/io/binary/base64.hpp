#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// RFC 4648, with padding.
namespace fixstep::detail {

std::string to_base64(std::span<const uint8_t> bytes);
/// Empty if the text is not base64.
std::optional<std::vector<uint8_t>> from_base64(std::string_view text);

}  // namespace fixstep::detail
