/* Fixstep's C API, in C99. docs/c.md is its manual. The definitions, commands and results are in c/types.h.
 *
 * Status    A call that can fail returns FXS_OK or an error, and fxs_last_error() then says why. A call that fails has
 *           changed nothing, unless the error is FXS_OUT_OF_MEMORY or FXS_INTERNAL: then restore or destroy the world.
 * Pointers  None may be null, unless it is called optional or its array has no items. None is kept after the call.
 * Handles   0 names nothing, except as a particle. One that is 0, stale or of the wrong kind is FXS_STALE_HANDLE.
 * Threads   Any call may come from any thread. Calls that read one world run together; those that change it take turns.
 * Inputs    A struct that begins with `size` can grow. Fill it with zeros and set `size` to its sizeof. In an array,
 *           the first item's `size` is the stride. Bytes that this library does not know must be zero.
 * Fields    A field that has a bit for `fields` counts only if the bit is set. Without its bit it must be zero.
 * Outputs   Other structs can grow if their sizeof is passed beside them, as `out_size`. The library writes that many
 *           bytes for each, with zeros for what it does not know.
 * Lists     `out` gets the first `capacity` answers, and `total` the number that there are.
 * Loans     Memory that a call lends is valid until the same thread calls the same function again, or ends.
 *           In a lent array of structs that begin with `size`, the first item's `size` is the stride.
 * Layout    Every struct has one layout on 32-bit and 64-bit targets, with no hidden padding. Text is UTF-8.
 */
#ifndef FIXSTEP_FIXSTEP_H
#define FIXSTEP_FIXSTEP_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,bugprone-macro-parentheses,performance-enum-size): C99. */
#include "c/basics.h"
#include "c/types.h"
#include "version.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Versions and errors ---- */

/* Grows by one with each release that adds to this header. */
#define FXS_API_VERSION 2

typedef int32_t fxs_status;
enum {
  FXS_OK = 0,
  FXS_INVALID_VALUE = 1,
  FXS_OUT_OF_RANGE = 2,
  FXS_STALE_HANDLE = 3,
  FXS_DUPLICATE = 4,
  FXS_LIMIT_EXCEEDED = 5,
  FXS_INVALID_STATE = 6,
  FXS_BAD_FILE = 7,
  FXS_UNSUPPORTED_VERSION = 8, /* A file or a field that is newer than this library. */
  FXS_IO = 9,
  FXS_NULL_POINTER = 10,
  FXS_OUT_OF_MEMORY = 11,
  FXS_INTERNAL = 12,
  FXS_GAME_FAILED = 13 /* From fxs_poll, after fxs_answer_failure. */
};

uint32_t fxs_api_version(void);
/* The version of the simulation's rules. Only hashes from the same version can be compared. */
uint32_t fxs_simulation_number(void);
/* Such as "stale_handle". Never null. */
const char* fxs_status_name(fxs_status status);
/* "field: cause" for this thread's last failed call, valid until its next. Never null. */
const char* fxs_last_error(void);
/* For a library that is built on this one: makes `message` the last error, and returns `status`. */
fxs_status fxs_fail(fxs_status status, const char* message);

/* ---- Numbers ---- */

#define FXS_ONE INT64_C(4294967296)
#define FXS_PI INT64_C(13493037705)
/* A constant whole number. */
#define FXS_INT(whole) (FXS_ONE * (whole))

/* These round to nearest, ties away from zero, and saturate at +-INT64_MAX. They are defined for every argument. */
fxs_fixed fxs_add(fxs_fixed a, fxs_fixed b);
fxs_fixed fxs_sub(fxs_fixed a, fxs_fixed b);
fxs_fixed fxs_mul(fxs_fixed a, fxs_fixed b);
fxs_fixed fxs_div(fxs_fixed a, fxs_fixed b);
fxs_fixed fxs_ratio(int64_t numerator, int64_t denominator);
fxs_fixed fxs_floor(fxs_fixed x);
fxs_fixed fxs_ceil(fxs_fixed x);
fxs_fixed fxs_round(fxs_fixed x);
fxs_fixed fxs_lerp(fxs_fixed a, fxs_fixed b, fxs_fixed t);
fxs_fixed fxs_sqrt(fxs_fixed x);
fxs_fixed fxs_sin(fxs_fixed angle);
fxs_fixed fxs_cos(fxs_fixed angle);
fxs_fixed fxs_tan(fxs_fixed angle);
fxs_fixed fxs_asin(fxs_fixed x);
fxs_fixed fxs_acos(fxs_fixed x);
fxs_fixed fxs_atan(fxs_fixed x);
fxs_fixed fxs_atan2(fxs_fixed y, fxs_fixed x);
fxs_fixed fxs_exp(fxs_fixed x);
fxs_fixed fxs_log(fxs_fixed x);
fxs_fixed fxs_pow(fxs_fixed base, fxs_fixed exponent);
fxs_fixed fxs_dot(fxs_fixed ax, fxs_fixed ay, fxs_fixed bx, fxs_fixed by);
fxs_fixed fxs_cross(fxs_fixed ax, fxs_fixed ay, fxs_fixed bx, fxs_fixed by);
fxs_fixed fxs_length(fxs_fixed x, fxs_fixed y);
fxs_status fxs_normalize(fxs_fixed x, fxs_fixed y, fxs_vec2* out);
fxs_status fxs_rotate(fxs_fixed x, fxs_fixed y, fxs_fixed angle, fxs_vec2* out);

/* The nearest value. Infinities saturate, and NaN gives zero. */
fxs_fixed fxs_from_double(double value);
double fxs_to_double(fxs_fixed value);
/* Decimal text such as "0.85" or "8.5E-1", exactly and whatever the locale. */
fxs_status fxs_parse_fixed(const char* text, fxs_fixed* out);
/* The shortest text that reads back to the same bits, with a terminator. FXS_FIXED_CHARS is always enough room. */
#define FXS_FIXED_CHARS 23
fxs_status fxs_format_fixed(fxs_fixed value, char* out, size_t capacity);

/* A generator is one uint64_t: set it to any seed, and copy it to roll it back. Integers lie in [low, high], and fixed
 * values in [low, high). */
fxs_status fxs_random_bits(uint64_t* state, uint64_t* out);
fxs_status fxs_random_int(uint64_t* state, int64_t low, int64_t high, int64_t* out);
fxs_status fxs_random_fixed(uint64_t* state, fxs_fixed low, fxs_fixed high, fxs_fixed* out);
fxs_status fxs_random_unit_vector(uint64_t* state, fxs_vec2* out);

/* The hash for a game's own bytes. It is 0 for no bytes. */
fxs_status fxs_hash_bytes(const void* bytes, size_t size, uint64_t* out);

/* ---- Objects ---- */

/* Destroy each object that a call gives you, in any order. No handle of an object is issued twice. */
typedef uint64_t fxs_world;
typedef uint64_t fxs_checkpoint;
typedef uint64_t fxs_recorder;
typedef uint64_t fxs_scene;
typedef uint64_t fxs_replay;
typedef uint64_t fxs_search;
fxs_status fxs_destroy(uint64_t object);

/* ---- Worlds ---- */

/* `settings` is optional. */
fxs_status fxs_world_create(const fxs_settings* settings, fxs_world* out);
fxs_status fxs_world_clone(fxs_world world, fxs_world* out);
fxs_status fxs_world_step(fxs_world world);
/* Steps until all is at rest, at most `max_ticks` times. Both results are optional. */
fxs_status fxs_world_run_until_settled(fxs_world world, uint64_t max_ticks, uint64_t* ticks, fxs_bool* settled);
fxs_status fxs_world_tick(fxs_world world, uint64_t* out);
fxs_status fxs_world_hash(fxs_world world, uint64_t* out);
fxs_status fxs_world_settled(fxs_world world, fxs_bool* out);
/* The mass that was given, or the one that follows from the density. */
fxs_status fxs_body_mass(fxs_world world, fxs_body body, fxs_fixed* out);
/* Set `out->size` first. Gives all but `preset` and `defaults`. */
fxs_status fxs_world_settings(fxs_world world, fxs_settings* out);
/* These two affect only speed. */
fxs_status fxs_world_set_threads(fxs_world world, uint32_t count);
fxs_status fxs_world_set_simd(fxs_world world, fxs_bool enabled);
/* While profiling is on, each step times its stages and counts its work. It is off in a new world and in a clone. */
fxs_status fxs_world_set_profiling(fxs_world world, fxs_bool enabled);
/* The profile of the last step. It is all zeros while profiling is off. */
fxs_status fxs_world_profile(fxs_world world, fxs_step_profile* out, uint32_t out_size);

/* ---- Commands ---- */

/* Carries out a command at once. */
fxs_status fxs_world_apply(fxs_world world, const fxs_command* command);
/* Keeps it until the step that starts at tick count `tick`. If it is not valid by then it is skipped.
 * FXS_SET_WORLD needs a preset here, and replaces every setting. */
fxs_status fxs_world_schedule(fxs_world world, uint64_t tick, const fxs_command* command);

/* These give the new handles, or work in bulk: if one item is refused, none is applied. Each `out` is optional. */
fxs_status fxs_world_add_body(fxs_world world, const fxs_body_def* body, fxs_body* out);
fxs_status fxs_world_add_bodies(fxs_world world, const fxs_body_def* bodies, uint32_t count, fxs_body* out);
fxs_status fxs_world_add_joint(fxs_world world, const fxs_joint_def* joint, fxs_joint* out);
fxs_status fxs_world_set_velocities(fxs_world world, const fxs_body* bodies, const fxs_vec2* velocities,
                                    uint32_t count);

/* ---- Reading bodies and joints ---- */

/* In the order of creation. */
fxs_status fxs_world_bodies(fxs_world world, fxs_body* out, uint32_t capacity, uint32_t* total);
fxs_status fxs_world_joints(fxs_world world, fxs_joint* out, uint32_t capacity, uint32_t* total);
/* The bodies that the last step moved or turned, ordered by index. */
fxs_status fxs_world_moved_bodies(fxs_world world, fxs_body* out, uint32_t capacity, uint32_t* total);
/* These four give 0 if there is none. */
fxs_status fxs_world_find_by_index(fxs_world world, uint32_t index, fxs_body* out);
fxs_status fxs_world_find_by_key(fxs_world world, uint64_t key, fxs_body* out);
fxs_status fxs_world_find_by_name(fxs_world world, const char* name, fxs_body* out);
fxs_status fxs_world_find_joint(fxs_world world, const char* name, fxs_joint* out);

/* One answer for each of `count` bodies. The floats, three for each (x, y, angle), are for drawing only. */
fxs_status fxs_world_states(fxs_world world, const fxs_body* bodies, uint32_t count, fxs_body_state* out,
                            uint32_t out_size);
fxs_status fxs_world_transforms(fxs_world world, const fxs_body* bodies, uint32_t count, fxs_transform* out);
fxs_status fxs_world_float_transforms(fxs_world world, const fxs_body* bodies, uint32_t count, float* out);

fxs_status fxs_body_exists(fxs_world world, fxs_body body, fxs_bool* out);
/* Lends the name, which has a terminator. `size` is optional. */
fxs_status fxs_body_name(fxs_world world, fxs_body body, const char** name, size_t* size);
/* Set `out->size` first. Gives all but the shapes, and lends the name and the volumes. */
fxs_status fxs_body_definition(fxs_world world, fxs_body body, fxs_body_def* out);
/* The body's shapes. Lends the points of polygons and chains. */
fxs_status fxs_body_shapes(fxs_world world, fxs_body body, fxs_shape* out, uint32_t out_size, uint32_t capacity,
                           uint32_t* total);

fxs_status fxs_joint_exists(fxs_world world, fxs_joint joint, fxs_bool* out);
/* Set `out->size` first. Lends the name. */
fxs_status fxs_joint_definition(fxs_world world, fxs_joint joint, fxs_joint_def* out);
/* What it applied to `b` in the last tick. */
fxs_status fxs_joint_reaction(fxs_world world, fxs_joint joint, fxs_vec2* force, fxs_fixed* torque);

/* ---- Particles ----
 * Commands change them. Particle n of a system's definition has the handle n. */

/* The two commands that give a handle. Each `out` is optional. */
fxs_status fxs_world_add_particle_system(fxs_world world, const fxs_particle_system_def* system,
                                         fxs_particle_system* out);
fxs_status fxs_world_add_particle(fxs_world world, fxs_particle_system system, const fxs_particle_def* particle,
                                  fxs_particle* out);

/* Ordered by index. */
fxs_status fxs_world_particle_systems(fxs_world world, fxs_particle_system* out, uint32_t capacity, uint32_t* total);
/* Gives 0 if there is none. */
fxs_status fxs_world_find_particle_system(fxs_world world, const char* name, fxs_particle_system* out);
fxs_status fxs_particle_system_exists(fxs_world world, fxs_particle_system system, fxs_bool* out);
fxs_status fxs_particle_exists(fxs_world world, fxs_particle_system system, fxs_particle particle, fxs_bool* out);

/* Set `out->size` first. Lends the name and the attractors. */
fxs_status fxs_particle_system_settings(fxs_world world, fxs_particle_system system, fxs_particle_settings* out);
/* One answer for each index, so those of removed particles are there too, with `alive` 0. */
fxs_status fxs_particle_system_particles(fxs_world world, fxs_particle_system system, fxs_particle_state* out,
                                         uint32_t out_size, uint32_t capacity, uint32_t* total);
/* In the order of creation. */
fxs_status fxs_particle_system_links(fxs_world world, fxs_particle_system system, fxs_particle_link* out,
                                     uint32_t out_size, uint32_t capacity, uint32_t* total);
/* The particles whose centers are within `radius` of `center`, ordered by index. */
fxs_status fxs_particle_system_near(fxs_world world, fxs_particle_system system, const fxs_vec2* center,
                                    fxs_fixed radius, fxs_particle* out, uint32_t capacity, uint32_t* total);

/* ---- Events and contacts ---- */

/* The events of the last step, in time order. Skip those whose type you do not know. */
fxs_status fxs_world_events(fxs_world world, fxs_event* out, uint32_t out_size, uint32_t capacity, uint32_t* total);
/* What a body touches now. */
fxs_status fxs_body_contacts(fxs_world world, fxs_body body, fxs_contact* out, uint32_t out_size, uint32_t capacity,
                             uint32_t* total);

/* ---- Queries ---- */

enum { FXS_QUERY_MASK = 1 << 0, FXS_QUERY_SENSORS = 1 << 1 };

/* Which shapes a query sees. It is optional in every call. */
typedef struct fxs_query_filter {
  uint32_t size;
  uint32_t mask;
  uint64_t fields;
  fxs_body ignore;
  uint32_t scope;
  fxs_bool sensors; /* Left out, rays pass through sensors and every other query reports them. */
  uint8_t reserved[3];
} fxs_query_filter;

typedef struct fxs_ray {
  fxs_vec2 from;
  fxs_vec2 to;
} fxs_ray;

/* The closest hit of each of `count` rays. Here and in a shape cast, a miss is all zeros: `shape.body` is 0. */
fxs_status fxs_world_ray_cast_batch(fxs_world world, const fxs_ray* rays, uint32_t count,
                                    const fxs_query_filter* filter, fxs_hit* out, uint32_t out_size);
/* The first hit on each shape, nearest first. */
fxs_status fxs_world_ray_cast_all(fxs_world world, const fxs_ray* ray, const fxs_query_filter* filter, fxs_hit* out,
                                  uint32_t out_size, uint32_t capacity, uint32_t* total);
/* These two take only the geometry of `shape`. Its `offset` and `angle` must be zero. */
fxs_status fxs_world_shape_cast(fxs_world world, const fxs_shape* shape, const fxs_transform* from, const fxs_vec2* to,
                                const fxs_query_filter* filter, fxs_hit* out, uint32_t out_size);
fxs_status fxs_world_overlap_shape(fxs_world world, const fxs_shape* shape, const fxs_transform* at,
                                   const fxs_query_filter* filter, fxs_shape_ref* out, uint32_t capacity,
                                   uint32_t* total);
fxs_status fxs_world_overlap_point(fxs_world world, const fxs_vec2* point, const fxs_query_filter* filter,
                                   fxs_shape_ref* out, uint32_t capacity, uint32_t* total);
/* The `capacity` nearest bodies within `radius`, nearest first. `count` is how many were written. */
fxs_status fxs_world_nearest(fxs_world world, const fxs_vec2* point, fxs_fixed radius, const fxs_query_filter* filter,
                             fxs_neighbor* out, uint32_t out_size, uint32_t capacity, uint32_t* count);

typedef struct fxs_nearest_search {
  fxs_vec2 point;
  fxs_fixed radius;
  fxs_body ignore; /* A body that this search does not see, or 0. */
} fxs_nearest_search;

/* The `each` nearest bodies for each of `count` searches, so `out` must hold `count` x `each`. A search that finds
 * fewer fills the rest of its share with zeros: `shape.body` is 0. */
fxs_status fxs_world_nearest_batch(fxs_world world, const fxs_nearest_search* searches, uint32_t count,
                                   const fxs_query_filter* filter, fxs_neighbor* out, uint32_t out_size, uint32_t each);

typedef struct fxs_path_point {
  fxs_vec2 position;
  fxs_fixed time;  /* In ticks since the shot. */
  fxs_body hit;    /* What the body meets here, if anything. */
  fxs_body pocket; /* The pocket that takes the body here, if any. */
} fxs_path_point;

/* Where a flick would take a body in at most `max_ticks`, for an aiming line. It is played on a copy. */
fxs_status fxs_world_predict_shot(fxs_world world, fxs_body body, const fxs_vec2* velocity, uint64_t max_ticks,
                                  fxs_path_point* out, uint32_t out_size, uint32_t capacity, uint32_t* total);

/* Convex polygons that cover a simple outline exactly, to use as one body's shapes. Lends their points. */
fxs_status fxs_split_into_convex(const fxs_vec2* outline, uint32_t count, fxs_shape* out, uint32_t out_size,
                                 uint32_t capacity, uint32_t* total);

/* ---- Turns ----
 * `options` is optional in every call. */

/* What happened from a shot until the end of its run. */
typedef struct fxs_turn {
  uint64_t ticks;
  uint32_t outcome; /* FXS_SETTLE_OUTCOME_... */
  uint32_t event_count;
  FXS_POINTER(const fxs_event*, events);     /* Lent, in order, and as far apart as the call's `event_size` says. */
  FXS_POINTER(const uint64_t*, event_ticks); /* Lent: for each, the world's tick count after the step that raised it. */
} fxs_turn;

/* Gives a shot's commands, but does not step. */
fxs_status fxs_world_apply_shot(fxs_world world, const fxs_shot* shot);
/* Steps until the turn ends. A run that is cut into several calls by `max_ticks` plays as one call does, so a game can
 * look at the world between them and end the turn by a rule of its own. */
fxs_status fxs_world_play_turn(fxs_world world, const fxs_settle_options* options, uint32_t event_size, fxs_turn* out,
                               uint32_t out_size);

/* A search plays candidate shots on copies of a world, on 1 to 256 threads. Opening gives two objects: the search, and
 * the world in which it shows how each shot ended. */
fxs_status fxs_search_open(fxs_world world, const fxs_shot* candidates, uint32_t count,
                           const fxs_settle_options* options, uint32_t threads, fxs_search* search, fxs_world* ended);
/* Gives the next candidate's turn, and puts its end into the search's world, for you to score. Call it once for each
 * candidate: they come in order on any number of threads. It fails at a candidate that is refused, and goes no further.
 */
fxs_status fxs_search_next(fxs_search search, uint32_t event_size, fxs_turn* out, uint32_t out_size);

typedef struct fxs_body_path {
  fxs_body body;
  uint32_t first_point;
  uint32_t point_count;
} fxs_body_path;

typedef struct fxs_shot_paths {
  uint64_t ticks;
  uint32_t outcome; /* FXS_SETTLE_OUTCOME_... */
  uint32_t path_count;
  FXS_POINTER(const fxs_body_path*, paths);   /* Lent: the shot's own body, then every other that moved, by index. */
  FXS_POINTER(const fxs_path_point*, points); /* Lent, and as far apart as the call's `point_size` says. */
} fxs_shot_paths;

/* Where a shot would take each body, for aiming lines. It is played on a copy. */
fxs_status fxs_world_predict_paths(fxs_world world, const fxs_shot* shot, const fxs_settle_options* options,
                                   uint32_t point_size, fxs_shot_paths* out, uint32_t out_size);

/* ---- Tables for pool, snooker and carrom ---- */

enum {
  FXS_TABLE_PRESET_POOL = 0,     /* 9 feet */
  FXS_TABLE_PRESET_BAR_POOL = 1, /* 7 feet */
  FXS_TABLE_PRESET_SNOOKER = 2,
  FXS_TABLE_PRESET_CARROM = 3
};

/* For both, set `out->size` first. They lend all that `out` points to. */
fxs_status fxs_table_preset(uint32_t preset, fxs_table_def* out);
/* Gives the settings for fxs_world_create, the bodies for fxs_world_add_bodies, and the pieces. */
fxs_status fxs_make_table(const fxs_table_def* table, fxs_table* out);

/* ---- Tiles ---- */

/* Joins the rectangles of neighbouring tiles, and gives static bodies for fxs_world_add_bodies. Set `out->size` first.
 * Lends all that `out` points to. */
fxs_status fxs_merge_tiles(const fxs_tile_grid* grid, fxs_merged_tiles* out);

/* ---- Characters ---- */

/* Only an fxs_character3 has a `gravity`. */
enum { FXS_CHARACTER_MAX_SLOPE = 1 << 0, FXS_CHARACTER_GRAVITY = 1 << 1 };

/* A side-view character on a FXS_SLIDE body. It is game state: copy it to roll it back. It can grow, so to send or
 * hash it, write out its fields and not its bytes. */
typedef struct fxs_character {
  uint32_t size;
  uint8_t reserved[4];
  uint64_t fields;
  fxs_body body;
  fxs_fixed max_slope;
  fxs_fixed step_height;
  fxs_body ground; /* The two calls below write `ground` and `ground_normal`. */
  fxs_vec2 ground_normal;
} fxs_character;

/* Steers the body for the coming step. Call it once before each. */
fxs_status fxs_world_drive_character(fxs_world world, fxs_character* character, const fxs_character_input* input);
/* Brings `ground` and `ground_normal` up to date, as after a step. */
fxs_status fxs_world_find_ground(fxs_world world, fxs_character* character);

/* A character that walks on volumes, in the shape of its body's first one. It is game state, as an fxs_character is. */
typedef struct fxs_character3 {
  uint32_t size;
  uint8_t reserved[4];
  uint64_t fields;
  fxs_body body;
  fxs_fixed max_slope;
  fxs_fixed step_height;
  fxs_fixed gravity;
  fxs_vec3 velocity; /* In the air, apart from walking. The two calls below write this and all that follow. */
  fxs_body ground;
  fxs_vec3 ground_normal;
  fxs_body crushed_by; /* What it overlaps and has no room to get out of. */
} fxs_character3;

/* Sets the body's velocities for the coming step. Call it once before each. */
fxs_status fxs_world_drive_character_3d(fxs_world world, fxs_character3* character, const fxs_character_input3* input);
/* Brings the character up to date, as after a step. */
fxs_status fxs_world_find_ground_3d(fxs_world world, fxs_character3* character);

/* ---- Checkpoints and snapshots ---- */

/* A checkpoint is a world's state and the game's own bytes, in memory. It starts empty, and saves reuse its memory. */
fxs_status fxs_checkpoint_create(fxs_checkpoint* out);
fxs_status fxs_checkpoint_save(fxs_checkpoint checkpoint, fxs_world world, const void* game_bytes, size_t size);
/* The world need not be the one that was saved. */
fxs_status fxs_checkpoint_restore(fxs_checkpoint checkpoint, fxs_world world);
fxs_status fxs_checkpoint_tick(fxs_checkpoint checkpoint, uint64_t* out);
/* Lends the bytes that were saved with the world. */
fxs_status fxs_checkpoint_game_bytes(fxs_checkpoint checkpoint, const void** bytes, size_t* size);

/* A snapshot is the whole state as bytes, with a checksum. They are the same on every platform. Saving lends them. */
fxs_status fxs_world_save_snapshot(fxs_world world, const void** bytes, size_t* size);
fxs_status fxs_world_load_snapshot(fxs_world world, const void* bytes, size_t size);

/* ---- Recording ---- */

/* Optional in every call. */
typedef struct fxs_recorder_options {
  uint32_t size;
  uint32_t keyframe_interval;    /* Adds a snapshot every so many ticks, for seeking; 0 adds none. */
  fxs_bool hold_until_confirmed; /* Holds each tick back until it is confirmed, so that a restore can take it back. */
  uint8_t reserved[7];
  fxs_bool compress;    /* With zstd, as for a path that ends in ".zst". */
  fxs_bool inputs_only; /* For fxs_host_record: leaves out the world's commands, so only a match player plays it. */
  uint8_t reserved2[6];
} fxs_recorder_options;

/* Records a world from its present state on. A failure never interrupts the game: finishing reports it. */
fxs_status fxs_record_to_file(fxs_world world, const char* path, const fxs_recorder_options* options,
                              fxs_recorder* out);
fxs_status fxs_record_to_memory(fxs_world world, const fxs_recorder_options* options, fxs_recorder* out);
/* These two add the game's own data to `tick`: the count after the coming step or the last, or a held tick. */
fxs_status fxs_recorder_add_input(fxs_recorder recorder, uint64_t tick, uint32_t player, const void* bytes,
                                  size_t size);
fxs_status fxs_recorder_set_game_hash(fxs_recorder recorder, uint64_t tick, uint64_t hash);
/* Writes the held ticks up to and including `tick`. */
fxs_status fxs_recorder_confirm(fxs_recorder recorder, uint64_t tick);
/* Whether recording has stopped, as on a full disk. Finishing then gives the cause. */
fxs_status fxs_recorder_failed(fxs_recorder recorder, fxs_bool* out);
/* Drops the ticks that are still held and writes the last line, also if the world is destroyed. A replay without that
 * line plays, but verifies as incomplete. */
fxs_status fxs_recorder_finish(fxs_recorder recorder);
/* Lends what a recorder to memory has written so far. */
fxs_status fxs_recorder_bytes(fxs_recorder recorder, const void** bytes, size_t* size);
/* The same, and the recorder forgets those bytes. Call it after each step to write a file of your own. It
 * fails once recording has. */
fxs_status fxs_recorder_take(fxs_recorder recorder, const void** bytes, size_t* size);

/* ---- Scenes and replays ----
 * `source` is an optional name for messages. Opening gives two objects: the player, and the world that it plays in.
 * A player takes its position from that world's tick count, so restoring a checkpoint of the world rewinds it. */

typedef struct fxs_scene_info {
  uint64_t ticks; /* The length of the run, or its limit. */
  fxs_bool until_settled;
  fxs_bool pending;  /* Commands are still to come. */
  fxs_bool finished; /* The run is over. Stepping on is allowed. */
  uint8_t reserved[5];
} fxs_scene_info;

fxs_status fxs_scene_open(const void* bytes, size_t size, const char* source, fxs_scene* scene, fxs_world* world);
/* Applies the scene's commands for this tick, and steps. If one is refused, those before it stay applied. */
fxs_status fxs_scene_step(fxs_scene scene);
fxs_status fxs_scene_get_info(fxs_scene scene, fxs_scene_info* out, uint32_t out_size);

typedef struct fxs_replay_info {
  uint64_t start_tick;
  uint64_t last_tick;
  uint64_t recorded_hash; /* For the point that the player has reached. */
  uint32_t simulation;    /* The one that recorded it. */
  fxs_bool complete;      /* It has its last line. */
  fxs_bool in_sync;       /* The world has `recorded_hash`. */
  uint8_t reserved[2];
  FXS_POINTER(const char*, refusal); /* Lent: why the last step skipped a recorded command, or empty. */
  /* For a replay of another simulation: the earliest tick played so far whose hash was not the recorded one. */
  uint64_t parted_at;
  fxs_bool parted;           /* There is such a tick. */
  fxs_bool inputs_only;      /* It needs a match player. Here it can only seek to its start or a keyframe. */
  fxs_bool keyframe_is_next; /* The next tick has a keyframe, which seeking to it would load. */
  uint8_t reserved2[5];
} fxs_replay_info;

/* Copies the bytes, which may be compressed, and checks every line, without simulating. */
fxs_status fxs_replay_open(const void* bytes, size_t size, const char* source, fxs_replay* replay, fxs_world* world);
/* Plays the next tick. `stepped` is 0 if there is none; the first such call applies the last line's commands.
 * A replay of another simulation is put back on course at each keyframe. */
fxs_status fxs_replay_step(fxs_replay replay, fxs_bool* stepped);
/* Goes forward or back, through the nearest keyframe. */
fxs_status fxs_replay_seek(fxs_replay replay, uint64_t tick);
fxs_status fxs_replay_get_info(fxs_replay replay, fxs_replay_info* out, uint32_t out_size);

/* The commands that the game gave while the tick count was `tick`, in order. Lends what they point to. `due` is
 * optional, and gets for each the tick that it was scheduled for, or FXS_NOT_SCHEDULED if it was applied at once. */
#define FXS_NOT_SCHEDULED UINT64_MAX
fxs_status fxs_replay_commands(fxs_replay replay, uint64_t tick, uint64_t* due, fxs_command* out, uint32_t out_size,
                               uint32_t capacity, uint32_t* total);

enum {
  FXS_REPLAY_OK = 0,
  FXS_REPLAY_DESYNC = 1,
  FXS_REPLAY_INCOMPLETE = 2,       /* The file is cut short, and every tick that it holds is right. */
  FXS_REPLAY_OTHER_SIMULATION = 3, /* Of an earlier simulation and a hash differs, or of a later one. */
  FXS_REPLAY_UNREADABLE = 4,
  FXS_REPLAY_NEEDS_GAME = 5 /* It holds only a match's inputs, which only a match player can check. */
};

typedef struct fxs_verdict {
  uint32_t status; /* FXS_REPLAY_... */
  uint8_t reserved[4];
  uint64_t ticks;          /* The last tick that was read. */
  uint64_t first_bad_tick; /* If `has_first_bad_tick`. */
  FXS_POINTER(const char*, message);
  fxs_bool has_first_bad_tick; /* For a desync, and for an earlier simulation. */
  uint8_t reserved2[7];
} fxs_verdict;

/* Simulates a replay and compares every hash. A bad file gives a verdict, not an error. Lends the message. */
fxs_status fxs_verify_replay(const void* bytes, size_t size, fxs_verdict* out, uint32_t out_size);

/* The text is lent. A text is empty if the worlds or replays do not hold that detail. */
typedef struct fxs_difference {
  fxs_bool found;
  uint8_t reserved[7];
  uint64_t tick;
  fxs_body body; /* 0 if the value does not belong to a body. */
  uint64_t key;
  FXS_POINTER(const char*, name);
  FXS_POINTER(const char*, field);   /* As a scene spells it: "velocity", "world.gravity". */
  FXS_POINTER(const char*, value_a); /* As JSON. */
  FXS_POINTER(const char*, value_b);
  FXS_POINTER(const char*, reason);    /* Replays only, as are the next two. */
  FXS_POINTER(const char*, command_a); /* As JSON: the first command of that tick that the other replay lacks. */
  FXS_POINTER(const char*, command_b);
} fxs_difference;

/* The first hashed value in which two worlds differ, and the first tick at which two replays do. */
fxs_status fxs_world_first_difference(fxs_world a, fxs_world b, fxs_difference* out, uint32_t out_size);
fxs_status fxs_replay_first_difference(fxs_replay a, fxs_replay b, fxs_difference* out, uint32_t out_size);

/* ---- Debug drawing ---- */

/* What to draw. The world's bounds are always drawn. */
enum {
  FXS_DRAW_SHAPES = 1 << 0,
  FXS_DRAW_DISABLED = 1 << 1, /* Also the shapes and bodies that are off. */
  FXS_DRAW_JOINTS = 1 << 2,
  FXS_DRAW_CONTACTS = 1 << 3,
  FXS_DRAW_PARTICLES = 1 << 4,
  FXS_DRAW_GRID = 1 << 5
};

/* The kinds of figure, each with what its points are. Skip the kinds that you do not know. */
enum {
  FXS_FIGURE_BOUNDS = 0,   /* min, max; `type` is FXS_BOUNDS_... */
  FXS_FIGURE_CIRCLE = 1,   /* center; with `radius` and `angle` */
  FXS_FIGURE_CAPSULE = 2,  /* the centers of the caps; with `radius` */
  FXS_FIGURE_POLYGON = 3,  /* corners; boxes too */
  FXS_FIGURE_CHAIN = 4,    /* corners; a loop ends with its first again */
  FXS_FIGURE_JOINT = 5,    /* the two anchors; `type` is FXS_DISTANCE... */
  FXS_FIGURE_LINK = 6,     /* two particles */
  FXS_FIGURE_PARTICLE = 7, /* center; with `radius`; `type` is FXS_STATIC if it is pinned */
  FXS_FIGURE_CONTACT = 8,  /* the point, then the normal as a direction out of `shape` */
  FXS_FIGURE_CELL = 9      /* min, max of a cell of the spatial hash; `type` is the number of parts in it */
};

typedef struct fxs_figure {
  uint32_t kind; /* FXS_FIGURE_... */
  uint32_t type; /* For a shape, its body's: FXS_DYNAMIC... */
  uint32_t first_point;
  uint32_t point_count;
  fxs_shape_ref shape;
  double radius;
  double angle;
  fxs_bool enabled; /* These three are for shapes. */
  fxs_bool asleep;
  fxs_bool sensor;
  uint8_t reserved[5];
} fxs_figure;

/* Lends the figures, `figure_size` bytes apart, and their points, each an x and a y in the world's coordinates. */
fxs_status fxs_world_draw(fxs_world world, uint32_t what, uint32_t figure_size, const fxs_figure** figures,
                          uint32_t* count, const double** points);

#ifdef __cplusplus
}
#endif

#include "c/checkpoint_ring.h"
#include "c/game_state.h"
#include "c/import.h"
#include "c/interpolation.h"
#include "c/lockstep.h"
#include "c/match_player.h"
#include "c/math3d.h"
#include "c/volumes.h"
/* NOLINTEND(modernize-*,readability-identifier-naming,bugprone-macro-parentheses,performance-enum-size) */

#endif
