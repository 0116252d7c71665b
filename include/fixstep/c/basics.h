/* The types that the C API's other structs are made of. Include fixstep/fixstep.h. */
#ifndef FIXSTEP_C_BASICS_H
#define FIXSTEP_C_BASICS_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,bugprone-macro-parentheses): C99. */
#include <stddef.h>
#include <stdint.h>

/* A pointer field, padded to eight bytes. */
#if UINTPTR_MAX > UINT32_MAX
#define FXS_POINTER(type, name) type name
#else
#define FXS_POINTER(type, name) \
  type name;                    \
  uint32_t name##_padding
#endif

/* Q32.32: a count of steps of 2^-32. Add and subtract small values as integers, but never multiply two. */
typedef int64_t fxs_fixed;
typedef uint8_t fxs_bool;

typedef struct fxs_vec2 {
  fxs_fixed x;
  fxs_fixed y;
} fxs_vec2;

/* x and y lie in the plane of the simulation, and z is the elevation. */
typedef struct fxs_vec3 {
  fxs_fixed x;
  fxs_fixed y;
  fxs_fixed z;
} fxs_vec3;

/* A rotation in three dimensions, where z points up from the plane. No rotation is {0, 0, 0, FXS_ONE}. */
typedef struct fxs_quaternion {
  fxs_fixed x;
  fxs_fixed y;
  fxs_fixed z;
  fxs_fixed w;
} fxs_quaternion;

typedef struct fxs_transform {
  fxs_vec2 position;
  fxs_fixed angle;
} fxs_transform;

/* A pose in space. */
typedef struct fxs_transform3 {
  fxs_vec3 position;
  fxs_quaternion rotation;
} fxs_transform3;
/* NOLINTEND(modernize-*,readability-identifier-naming,bugprone-macro-parentheses) */

#endif
