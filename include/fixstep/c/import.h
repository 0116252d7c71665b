/* Reads the files of other tools. Include fixstep/fixstep.h. docs/tiled.md and docs/meshes.md are the manual. */
#ifndef FIXSTEP_C_IMPORT_H
#define FIXSTEP_C_IMPORT_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): C99. */
#ifdef __cplusplus
extern "C" {
#endif

/* A file that the caller holds in memory. */
typedef struct fxs_given_file {
  FXS_POINTER(const char*, path);
  FXS_POINTER(const void*, bytes);
  uint64_t byte_count;
} fxs_given_file;

typedef struct fxs_layer_name {
  FXS_POINTER(const char*, name);
} fxs_layer_name;

/* Zeros give the defaults. */
typedef struct fxs_tiled_options {
  uint32_t size;
  uint32_t file_count;
  /* If there are any, no other file is read: they are the map and what it refers to, by their paths from one folder. */
  FXS_POINTER(const fxs_given_file*, files);
  fxs_fixed pixels_per_unit;                          /* Lengths in the map are divided by this. 0 means 1. */
  FXS_POINTER(const fxs_layer_name*, solid_layers);   /* Layers or groups in which every tile is solid. */
  FXS_POINTER(const fxs_layer_name*, skipped_layers); /* Layers or groups to leave out. */
  uint32_t solid_layer_count;
  uint32_t skipped_layer_count;
  FXS_POINTER(const char*, property_prefix); /* If given, only properties whose names start with it set keys. */
  FXS_POINTER(const char*, project);         /* The file with the classes' default values. */
  fxs_bool y_down;                           /* Keeps the map's y axis. Otherwise y is negated. */
  uint8_t reserved[7];
} fxs_tiled_options;

/* Reads a .tmx or .tmj map, and lends the text of a scene, for fxs_scene_open or a file. `options` is optional. */
fxs_status fxs_import_tiled(const char* path, const fxs_tiled_options* options, const void** bytes, size_t* size);

/* Zeros give the defaults. `files` is as for a map. */
typedef struct fxs_mesh_options {
  uint32_t size;
  uint32_t file_count;
  FXS_POINTER(const fxs_given_file*, files);
  fxs_fixed scale;                  /* Lengths in the file are multiplied by this. 0 means 1. */
  FXS_POINTER(const char*, object); /* If given, only this object or group of an OBJ, or this glTF node. */
  fxs_bool z_up;                    /* Keeps the file's axes. Otherwise its (x, y, z) becomes (x, -z, y). */
  uint8_t reserved[7];
} fxs_mesh_options;

/* Zeros give the defaults, but `high` must differ from `low`. `files` is as for a map. */
typedef struct fxs_heightmap_options {
  uint32_t size;
  uint32_t file_count;
  FXS_POINTER(const fxs_given_file*, files);
  fxs_fixed cell;  /* The distance between pixels. 0 means 1. */
  fxs_fixed low;   /* The height of black. */
  fxs_fixed high;  /* The height of white. */
  fxs_bool y_down; /* The top row is at y = 0. Otherwise the bottom row is. */
  uint8_t reserved[7];
} fxs_heightmap_options;

/* Reads an .obj, .gltf or .glb file. `options` is optional. The handle is yours to destroy. */
fxs_status fxs_import_mesh(const char* path, const fxs_mesh_options* options, fxs_mesh* out);
/* Reads a grey PNG of 16 bits or fewer. The handle is yours to destroy. */
fxs_status fxs_import_heightmap(const char* path, const fxs_heightmap_options* options, fxs_heightmap* out);

/* These two tell of this thread's last import, and are valid until its next. They count from 0, and give null past the
 * end. The first gives what was left out and why, for the level's author. */
const char* fxs_import_note(uint32_t number);
/* After FXS_IO: the paths that were not among `files`. Add those files, and import again. */
const char* fxs_import_missing_file(uint32_t number);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
