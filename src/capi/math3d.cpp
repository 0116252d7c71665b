#include "capi/values.hpp"

namespace fixstep::detail::capi {
namespace {

template <class C>
auto given(const C* value, const char* field) {
  return from_c(required(value, field));
}

template <class C, class Compute>
fxs_status give(C* out, Compute compute) {
  return guarded([&] { required(out, "out") = to_c(compute()); });
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_dot_3d(const fxs_vec3* a, const fxs_vec3* b, fxs_fixed* out) {
  return give(out, [&] { return dot(given(a, "a"), given(b, "b")); });
}

fxs_status fxs_cross_3d(const fxs_vec3* a, const fxs_vec3* b, fxs_vec3* out) {
  return give(out, [&] { return cross(given(a, "a"), given(b, "b")); });
}

fxs_status fxs_length_3d(const fxs_vec3* vector, fxs_fixed* out) {
  return give(out, [&] { return length(given(vector, "vector")); });
}

fxs_status fxs_normalize_3d(const fxs_vec3* vector, fxs_vec3* out) {
  return give(out, [&] { return normalize(given(vector, "vector")); });
}

fxs_status fxs_quaternion_from_axis_angle(const fxs_vec3* axis, fxs_fixed angle, fxs_quaternion* out) {
  return give(out, [&] { return Quaternion::from_axis_angle(given(axis, "axis"), from_c(angle)); });
}

fxs_status fxs_quaternion_between(const fxs_vec3* from, const fxs_vec3* to, fxs_quaternion* out) {
  return give(out, [&] { return Quaternion::between(given(from, "from"), given(to, "to")); });
}

fxs_status fxs_quaternion_normalize(const fxs_quaternion* rotation, fxs_quaternion* out) {
  return give(out, [&] { return given(rotation, "rotation").normalized(); });
}

fxs_status fxs_quaternion_mul(const fxs_quaternion* a, const fxs_quaternion* b, fxs_quaternion* out) {
  return give(out, [&] { return given(a, "a") * given(b, "b"); });
}

fxs_status fxs_quaternion_slerp(const fxs_quaternion* a, const fxs_quaternion* b, fxs_fixed t, fxs_quaternion* out) {
  return give(out, [&] { return slerp(given(a, "a"), given(b, "b"), from_c(t)); });
}

fxs_status fxs_quaternion_rotate(const fxs_quaternion* rotation, const fxs_vec3* vector, fxs_vec3* out) {
  return give(out, [&] { return given(rotation, "rotation").rotate(given(vector, "vector")); });
}
