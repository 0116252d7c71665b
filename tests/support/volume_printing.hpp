#pragma once

#include <ostream>

#include "fixstep/decimal.hpp"
#include "fixstep/queries3d.hpp"

// For the messages of failed tests.
namespace fixstep {

inline std::ostream& operator<<(std::ostream& out, const Vec3& v) {
  return out << '{' << to_string(v.x) << ", " << to_string(v.y) << ", " << to_string(v.z) << '}';
}

inline std::ostream& operator<<(std::ostream& out, const Transform3D& pose) {
  const Quaternion& turn = pose.rotation;
  return out << pose.position << " turned by " << Vec3{turn.x, turn.y, turn.z} << ' ' << to_string(turn.w);
}

inline std::ostream& operator<<(std::ostream& out, const Geometry3D& geometry) {
  constexpr std::array names{"point", "sphere", "box", "capsule", "cylinder", "hull", "mesh", "heightmap"};
  out << names.at(geometry.index());
  const auto describe = [&](const auto& form) {
    if constexpr (requires { form.size; }) out << ' ' << form.size;
    if constexpr (requires { form.length; }) out << " length " << to_string(form.length);
    if constexpr (requires { form.radius; }) out << " radius " << to_string(form.radius);
    if constexpr (requires { form.points.size(); }) {
      for (const Vec3& point : form.points) out << ' ' << point;
    }
  };
  std::visit(describe, geometry);
  return out;
}

inline std::ostream& operator<<(std::ostream& out, const std::optional<Hit3D>& hit) {
  if (!hit) return out << "no hit";
  return out << "body " << hit->volume.body.index << " triangle " << hit->triangle << " fraction "
             << to_string(hit->fraction) << " point " << hit->point << " normal " << hit->normal << " depth "
             << to_string(hit->depth);
}

}  // namespace fixstep
