#pragma once

#include "capi/boundary.hpp"
#include "fixstep/geometry.hpp"
#include "fixstep/joint.hpp"
#include "fixstep/quaternion.hpp"

// Small values, between their C and C++ forms.
namespace fixstep::detail::capi {

inline Fixed from_c(fxs_fixed value) { return Fixed::from_raw(value); }
inline Vec2 from_c(const fxs_vec2& value) { return {from_c(value.x), from_c(value.y)}; }
inline Vec3 from_c(const fxs_vec3& value) { return {from_c(value.x), from_c(value.y), from_c(value.z)}; }
inline Quaternion from_c(const fxs_quaternion& value) {
  return {from_c(value.x), from_c(value.y), from_c(value.z), from_c(value.w)};
}
inline Transform from_c(const fxs_transform& value) { return {from_c(value.position), from_c(value.angle)}; }
inline Transform3D from_c(const fxs_transform3& value) { return {from_c(value.position), from_c(value.rotation)}; }

inline fxs_fixed to_c(Fixed value) { return value.raw(); }
inline fxs_vec2 to_c(Vec2 value) { return {value.x.raw(), value.y.raw()}; }
inline fxs_vec3 to_c(const Vec3& value) { return {value.x.raw(), value.y.raw(), value.z.raw()}; }
inline fxs_quaternion to_c(const Quaternion& value) {
  return {value.x.raw(), value.y.raw(), value.z.raw(), value.w.raw()};
}

template <class T>
concept GenerationalId = requires(T id) {
  id.generation;
};

template <GenerationalId Id>
Id id_from_c(uint64_t handle) {
  return {static_cast<uint32_t>(handle), static_cast<uint32_t>(handle >> 32)};
}

template <GenerationalId Id>
uint64_t to_c(Id id) {
  return uint64_t{id.generation} << 32 | id.index;
}

inline BodyId body_id(fxs_body body) { return id_from_c<BodyId>(body); }
inline JointId joint_id(fxs_joint joint) { return id_from_c<JointId>(joint); }

}  // namespace fixstep::detail::capi
