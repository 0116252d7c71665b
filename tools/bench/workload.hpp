#pragma once

#include <filesystem>
#include <string>

#include "bench/model.hpp"
#include "io/scene/scene_contents.hpp"

namespace fixstep::bench {

/// A scene file, for Fixstep and for everyone else.
struct Workload {
  std::string name;
  detail::SceneContents scene;  ///< Its bodies and joints have no names, as the peers' have none.
  Model model;
};

/// Throws if the scene holds something that the peers cannot be given.
Workload load_workload(const std::filesystem::path& file);

inline Point to_point(Vec2 vector) { return {vector.x.to_double(), vector.y.to_double()}; }
/// Gives back the scene's own bits for anything under 2^21, which a double holds exactly.
inline Vec2 to_vec2(Point point) { return {Fixed::from_double(point.x), Fixed::from_double(point.y)}; }

}  // namespace fixstep::bench
