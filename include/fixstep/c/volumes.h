/* Meshes, heightmaps, and queries of the bodies' volumes. Include fixstep/fixstep.h. */
#ifndef FIXSTEP_C_VOLUMES_H
#define FIXSTEP_C_VOLUMES_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): C99. */
#ifdef __cplusplus
extern "C" {
#endif

/* ---- Meshes and heightmaps ----
 * Each is an object that never changes and belongs to no world. Whatever uses one holds a reference of its own, so you
 * may destroy your handle as soon as the call that took it returns. A handle in a definition or a command that the
 * library gives is lent, as that struct's arrays are. Destroying it ends its loan early. */

/* Copies the arrays. A triangle is three indices of points, counter-clockwise as seen from outside. */
fxs_status fxs_mesh_create(const fxs_vec3* points, uint32_t point_count, const uint32_t* indices, uint32_t index_count,
                           fxs_mesh* out);
fxs_status fxs_mesh_points(fxs_mesh mesh, fxs_vec3* out, uint32_t capacity, uint32_t* total);
fxs_status fxs_mesh_indices(fxs_mesh mesh, uint32_t* out, uint32_t capacity, uint32_t* total);

/* Copies `heights`, which holds rows along y, each of `columns` samples along x. The samples are `cell` apart. */
fxs_status fxs_heightmap_create(fxs_fixed cell, uint32_t columns, const fxs_fixed* heights, uint32_t count,
                                fxs_heightmap* out);
fxs_status fxs_heightmap_grid(fxs_heightmap heightmap, fxs_fixed* cell, uint32_t* columns, uint32_t* rows);
fxs_status fxs_heightmap_heights(fxs_heightmap heightmap, fxs_fixed* out, uint32_t capacity, uint32_t* total);

/* These two take a mesh or a heightmap. Sharing copies nothing: it gives another handle, which is yours to destroy. */
fxs_status fxs_share(uint64_t object, uint64_t* out);
/* The same for equal contents, on every platform. */
fxs_status fxs_content_hash(uint64_t object, uint64_t* out);

/* ---- Queries ----
 * `filter` is optional in every call. A miss is all zeros: `volume.body` is 0. */

typedef struct fxs_ray3 {
  fxs_vec3 from;
  fxs_vec3 to;
} fxs_ray3;

/* The closest hit of each of `count` rays. */
fxs_status fxs_world_ray_cast_batch_3d(fxs_world world, const fxs_ray3* rays, uint32_t count,
                                       const fxs_query_filter* filter, fxs_hit3* out, uint32_t out_size);
/* Whether each of `count` rays hits at all, as for lines of sight. */
fxs_status fxs_world_ray_cast_any_3d(fxs_world world, const fxs_ray3* rays, uint32_t count,
                                     const fxs_query_filter* filter, fxs_bool* out);
/* The first hit on each volume, nearest first. */
fxs_status fxs_world_ray_cast_all_3d(fxs_world world, const fxs_ray3* ray, const fxs_query_filter* filter,
                                     fxs_hit3* out, uint32_t out_size, uint32_t capacity, uint32_t* total);

/* These two take only the geometry of `volume`, which must be convex and have no `offset` or `rotation`. */
fxs_status fxs_world_shape_cast_3d(fxs_world world, const fxs_volume* volume, const fxs_transform3* from,
                                   const fxs_vec3* to, const fxs_query_filter* filter, fxs_hit3* out,
                                   uint32_t out_size);
/* In the order of creation, each with the shortest way out of it. */
fxs_status fxs_world_overlap_3d(fxs_world world, const fxs_volume* volume, const fxs_transform3* at,
                                const fxs_query_filter* filter, fxs_hit3* out, uint32_t out_size, uint32_t capacity,
                                uint32_t* total);

/* For each of `count` points, the highest surface that faces up, at or under it. */
fxs_status fxs_world_ground_under(fxs_world world, const fxs_vec3* points, uint32_t count,
                                  const fxs_query_filter* filter, fxs_ground_hit* out, uint32_t out_size);

/* The pose in space of each of `count` bodies: its `tilt`, then its `angle`, then its position and elevation. */
fxs_status fxs_world_transforms_3d(fxs_world world, const fxs_body* bodies, uint32_t count, fxs_transform3* out);
/* For each body, 0 if it has no volumes, or else a number that changes when they do. A renderer may keep its models by
 * it: bodies that differ only in name, key and state have the same. */
fxs_status fxs_world_volume_stamps(fxs_world world, const fxs_body* bodies, uint32_t count, uint64_t* out);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
