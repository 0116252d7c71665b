/* Vectors and rotations in space. `out` may be one of the inputs. Include fixstep/fixstep.h. */
#ifndef FIXSTEP_C_MATH3D_H
#define FIXSTEP_C_MATH3D_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): C99. */
#ifdef __cplusplus
extern "C" {
#endif

fxs_status fxs_dot_3d(const fxs_vec3* a, const fxs_vec3* b, fxs_fixed* out);
/* Right-handed: the cross product of +x and +y is +z. */
fxs_status fxs_cross_3d(const fxs_vec3* a, const fxs_vec3* b, fxs_vec3* out);
fxs_status fxs_length_3d(const fxs_vec3* vector, fxs_fixed* out);
/* A zero vector stays zero. */
fxs_status fxs_normalize_3d(const fxs_vec3* vector, fxs_vec3* out);

/* A quaternion's length does not matter to these, and all zeros is no rotation. Each that they give has length 1. */

/* Counter-clockwise when the axis points at the viewer. */
fxs_status fxs_quaternion_from_axis_angle(const fxs_vec3* axis, fxs_fixed angle, fxs_quaternion* out);
/* The least rotation that turns one direction to another. */
fxs_status fxs_quaternion_between(const fxs_vec3* from, const fxs_vec3* to, fxs_quaternion* out);
fxs_status fxs_quaternion_normalize(const fxs_quaternion* rotation, fxs_quaternion* out);
/* The rotation by `b` and then by `a`. */
fxs_status fxs_quaternion_mul(const fxs_quaternion* a, const fxs_quaternion* b, fxs_quaternion* out);
/* Turns from `a` at 0 to `b` at 1, the short way and at a steady rate. */
fxs_status fxs_quaternion_slerp(const fxs_quaternion* a, const fxs_quaternion* b, fxs_fixed t, fxs_quaternion* out);
fxs_status fxs_quaternion_rotate(const fxs_quaternion* rotation, const fxs_vec3* vector, fxs_vec3* out);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
