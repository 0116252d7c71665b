#pragma once

#include "capi/boundary.hpp"
#include "fixstep/events.hpp"

// Small values, between their C and C++ forms.
namespace fixstep::detail::capi {

inline Fixed from_c(fxs_fixed value) { return Fixed::from_raw(value); }
inline Vec2 from_c(const fxs_vec2& value) { return {from_c(value.x), from_c(value.y)}; }
inline Transform from_c(const fxs_transform& value) { return {from_c(value.position), from_c(value.angle)}; }
inline BodyId body_id(fxs_body body) { return {static_cast<uint32_t>(body), static_cast<uint32_t>(body >> 32)}; }
inline JointId joint_id(fxs_joint joint) { return {static_cast<uint32_t>(joint), static_cast<uint32_t>(joint >> 32)}; }

inline fxs_fixed to_c(Fixed value) { return value.raw(); }
inline fxs_vec2 to_c(Vec2 value) { return {value.x.raw(), value.y.raw()}; }
inline fxs_body to_c(BodyId body) { return uint64_t{body.generation} << 32 | body.index; }
inline fxs_joint to_c(JointId joint) { return uint64_t{joint.generation} << 32 | joint.index; }
inline fxs_shape_ref to_c(const ShapeRef& ref) { return {to_c(ref.body), ref.key, ref.shape, ref.tag}; }

/// `to_c` as an argument.
inline constexpr auto as_c = [](const auto& value) { return to_c(value); };

}  // namespace fixstep::detail::capi
