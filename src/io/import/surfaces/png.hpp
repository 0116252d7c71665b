#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fixstep::detail {

struct GreyImage {
  uint32_t width = 0;
  std::vector<uint16_t> samples;  ///< In rows from the top. White is 65,535 at any depth.
};

/// Gives the samples as they are stored, with no gamma. Throws Error, with no field, for a file that is damaged, not
/// grey, or larger than a heightmap may be.
GreyImage read_grey_png(std::string_view bytes);

}  // namespace fixstep::detail
