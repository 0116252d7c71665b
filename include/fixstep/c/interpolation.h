/* Poses between a world's last two ticks, for drawing only. Include fixstep/fixstep.h. */
#ifndef FIXSTEP_C_INTERPOLATION_H
#define FIXSTEP_C_INTERPOLATION_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): C99. */
#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t fxs_interpolator;

/* Where to draw a body's origin. The poses and the orientation never grow. */
typedef struct fxs_pose2 {
  float x;
  float y;
  float angle;
  float elevation;
} fxs_pose2;

/* The same with the plane on XZ and elevation up. The yaw, about +y, is minus the angle. */
typedef struct fxs_pose3 {
  float x;
  float y;
  float z;
  float yaw;
} fxs_pose3;

/* A unit quaternion that takes a point of a body, such as a ball's number, to where it is drawn about the center. */
typedef struct fxs_orientation {
  float x;
  float y;
  float z;
  float w;
} fxs_orientation;

/* Which axis a renderer has for the elevation. */
enum {
  FXS_UP_Z = 0, /* The engine's own axes. */
  FXS_UP_Y = 1  /* The axes of fxs_pose3. */
};

/* Where to draw a body's origin in space, and how to turn it: by its `tilt`, and then by its angle. */
typedef struct fxs_full_pose {
  float x;
  float y;
  float z;
  fxs_orientation rotation;
} fxs_full_pose;

typedef struct fxs_frame_body {
  fxs_body body; /* 0 at an unused index. */
  uint64_t key;
  fxs_bool enabled;
  uint8_t reserved[7];
} fxs_frame_body;

/* Watches a world from now on. A teleport or a restore snaps, and a new body starts from where it was made. */
fxs_status fxs_interpolator_create(fxs_world world, fxs_interpolator* out);
/* Poses are measured from `origin`, so that floats stay precise far out in a large world. */
fxs_status fxs_interpolator_set_origin(fxs_interpolator interpolator, const fxs_vec2* origin);
/* After a rollback each body is drawn on from where it was, and its error halves every `half_life` seconds, up to 10.
 * One that is further off than `max_distance` snaps. A half-life of 0 turns this off, and drops the errors at once. */
fxs_status fxs_interpolator_set_smoothing(fxs_interpolator interpolator, fxs_fixed half_life, fxs_fixed max_distance);

/* These four list by the bodies' indices, which are the low 32 bits of their handles. The fraction is clamped: 0 is
 * the previous tick, and 1 the latest. */
fxs_status fxs_interpolator_bodies(fxs_interpolator interpolator, fxs_frame_body* out, uint32_t out_size,
                                   uint32_t capacity, uint32_t* total);
fxs_status fxs_interpolator_sample(fxs_interpolator interpolator, fxs_fixed fraction, fxs_pose2* out, uint32_t capacity,
                                   uint32_t* total);
fxs_status fxs_interpolator_sample_3d(fxs_interpolator interpolator, fxs_fixed fraction, fxs_pose3* out,
                                      uint32_t capacity, uint32_t* total);
fxs_status fxs_interpolator_sample_full(fxs_interpolator interpolator, fxs_fixed fraction, uint32_t up,
                                        fxs_full_pose* out, uint32_t capacity, uint32_t* total);

fxs_status fxs_interpolator_pose(fxs_interpolator interpolator, fxs_body body, fxs_fixed fraction, fxs_pose2* out);
fxs_status fxs_interpolator_full_pose(fxs_interpolator interpolator, fxs_body body, fxs_fixed fraction, uint32_t up,
                                      fxs_full_pose* out);
/* How a ball is turned, with z up from the plane. Any other body is turned as in its full pose. */
fxs_status fxs_interpolator_orientation(fxs_interpolator interpolator, fxs_body body, fxs_fixed fraction,
                                        fxs_orientation* out);
/* The same in the axes of fxs_pose3. */
fxs_status fxs_interpolator_orientation_3d(fxs_interpolator interpolator, fxs_body body, fxs_fixed fraction,
                                           fxs_orientation* out);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
