#pragma once

#include "fixstep/volumes.hpp"
#include "io/binary/layout.hpp"

namespace fixstep::test {

/// Makes a mesh or a heightmap the smallest of its kind, with one corner at this height.
inline void set_surface(detail::Ref surface, Fixed height) {
  if (surface.is<Mesh>()) {
    surface.as<Mesh>() = {{{0, 0, height}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  } else {
    surface.as<Heightmap>() = {1, 2, {height, 0, 0, 0}};
  }
}

}  // namespace fixstep::test
