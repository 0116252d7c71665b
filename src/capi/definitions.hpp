#pragma once

#include "capi/values.hpp"
#include "fixstep/settings.hpp"

// Shapes, bodies, joints and settings, between their C and C++ forms. The ranges of values are the engine's to check.
namespace fixstep::detail::capi {

Shape read_shape(const fxs_shape* shape);
/// `field` names the pointer. What the input leaves out is taken from `base`.
BodyDef read_body(const fxs_body_def* body, const char* field, BodyDef base = {});
JointDef read_joint(const fxs_joint_def* joint, const char* field);
WorldSettings read_settings(const fxs_settings* settings, WorldSettings base);

/// Its points go into `points`.
fxs_shape shape_to_c(const Shape& shape, std::vector<fxs_vec2>& points);
/// These two point to the definition's name.
fxs_body_def body_to_c(const BodyDef& body);
fxs_joint_def joint_to_c(const JointDef& joint);
fxs_settings settings_to_c(const WorldSettings& settings);

}  // namespace fixstep::detail::capi
