#pragma once

#include "fixstep/volumes.hpp"

#include <string>

// Puts an imported mesh or heightmap into the text of a scene.
namespace fixstep::cli {

/// A scene with one static body that has it. The body takes the same name.
std::string scene_of_surface(const std::string& name, const Geometry3D& surface);

/// The scene in `file` with this entry of `surfaces` added or replaced, and all other text as it was. Throws Error if
/// the result is no valid scene.
std::string scene_with_surface(const std::string& file, const std::string& name, const Geometry3D& surface);

}  // namespace fixstep::cli
