#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/render_trails.hpp"

namespace fixstep::cli {

/// A rectangle of the world.
struct View {
  Point min;
  Point max;
};

struct SvgOptions {
  std::string title;
  std::optional<View> view;  ///< Left out: all that is drawn.
  int size = 900;            ///< The longer side, in pixels.
  bool labels = false;
};

/// A whole SVG document of the world as it stands, over its trails.
std::string draw_svg(const World& world, std::span<const Trail> trails, const SvgOptions& options);

}  // namespace fixstep::cli
