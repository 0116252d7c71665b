/* Fixstep's C API, in C99. docs/c.md is its manual; the C++ headers beside this one say what each field means.
 *
 * Status    A call that can fail returns FXS_OK or an error, and fxs_last_error() then says why. A call that fails has
 *           changed nothing, unless the error is FXS_OUT_OF_MEMORY or FXS_INTERNAL: then restore or destroy the world.
 * Pointers  None may be null, unless it is called optional or its array has no items. None is kept after the call.
 * Handles   0 names nothing. A handle that is 0, stale or of the wrong kind is FXS_STALE_HANDLE.
 * Threads   Any call may come from any thread. Calls that read one world run together; those that change it take turns.
 * Inputs    A struct that begins with `size` can grow. Fill it with zeros and set `size` to its sizeof. In an array,
 *           the first item's `size` is the stride. Bytes that this library does not know must be zero.
 * Fields    A field that has a bit for `fields` counts only if the bit is set. Without its bit it must be zero.
 * Outputs   Other structs can grow if their sizeof is passed beside them, as `out_size`. The library writes that many
 *           bytes for each, with zeros for what it does not know.
 * Lists     `out` gets the first `capacity` answers, and `total` the number that there are.
 * Loans     Memory that a call lends is valid until the same thread calls the same function again, or ends.
 * Layout    Every struct has one layout on 32-bit and 64-bit targets, with no hidden padding. Text is UTF-8.
 */
#ifndef FIXSTEP_FIXSTEP_H
#define FIXSTEP_FIXSTEP_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,bugprone-macro-parentheses,performance-enum-size): C99. */
#include <stddef.h>
#include <stdint.h>

#include "version.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A pointer field, padded to eight bytes. */
#if UINTPTR_MAX > UINT32_MAX
#define FXS_POINTER(type, name) type name
#else
#define FXS_POINTER(type, name) \
  type name;                    \
  uint32_t name##_padding
#endif

/* ---- Versions and errors ---- */

/* Grows by one with each release that adds to this header. */
#define FXS_API_VERSION 1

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
  FXS_INTERNAL = 12
};

uint32_t fxs_api_version(void);
/* The number of the rules that make the bits. Hashes compare only within one number. */
uint32_t fxs_simulation_number(void);
/* Such as "stale_handle". Never null. */
const char* fxs_status_name(fxs_status status);
/* "field: cause" for this thread's last failed call, valid until its next. Never null. */
const char* fxs_last_error(void);

/* ---- Numbers ---- */

/* Q32.32: a count of steps of 2^-32. Add and subtract small values as integers, but never multiply two. */
typedef int64_t fxs_fixed;
typedef uint8_t fxs_bool;

#define FXS_ONE INT64_C(4294967296)
#define FXS_PI INT64_C(13493037705)
/* A constant whole number. */
#define FXS_INT(whole) (FXS_ONE * (whole))

typedef struct fxs_vec2 {
  fxs_fixed x;
  fxs_fixed y;
} fxs_vec2;

typedef struct fxs_transform {
  fxs_vec2 position;
  fxs_fixed angle;
} fxs_transform;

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

/* A generator is its state: any seed is good, and a copy rolls it back. Integers are of [low, high]; fixed values are
 * of [low, high). */
fxs_status fxs_random_bits(uint64_t* state, uint64_t* out);
fxs_status fxs_random_int(uint64_t* state, int64_t low, int64_t high, int64_t* out);
fxs_status fxs_random_fixed(uint64_t* state, fxs_fixed low, fxs_fixed high, fxs_fixed* out);
fxs_status fxs_random_unit_vector(uint64_t* state, fxs_vec2* out);

/* The hash for a game's own bytes. It is 0 for no bytes. */
fxs_status fxs_hash_bytes(const void* bytes, size_t size, uint64_t* out);

/* ---- Handles ---- */

/* Objects. Each one that a call gives is yours to destroy, in any order. Their handles are never issued twice. */
typedef uint64_t fxs_world;
typedef uint64_t fxs_checkpoint;
typedef uint64_t fxs_recorder;
typedef uint64_t fxs_scene;
typedef uint64_t fxs_replay;
fxs_status fxs_destroy(uint64_t object);

/* Parts of one world, and of its clones and checkpoints. The low 32 bits are an index, the high 32 a generation. */
typedef uint64_t fxs_body;
typedef uint64_t fxs_joint;

/* ---- Definitions ---- */

enum { FXS_CIRCLE = 0, FXS_BOX = 1, FXS_CAPSULE = 2, FXS_POLYGON = 3, FXS_CHAIN = 4 };

enum {
  FXS_SHAPE_RESTITUTION = 1 << 0,
  FXS_SHAPE_FRICTION = 1 << 1,
  FXS_SHAPE_CATEGORY = 1 << 2,
  FXS_SHAPE_MASK = 1 << 3,
  FXS_SHAPE_SENSOR = 1 << 4,
  FXS_SHAPE_SENSES_SENSORS = 1 << 5,
  FXS_SHAPE_ONE_WAY = 1 << 6,
  FXS_SHAPE_ENABLED = 1 << 7
};

/* A geometry on a body. Sizes that its type does not have must be zero. What `fields` leaves out follows the body. */
typedef struct fxs_shape {
  uint32_t size;
  uint32_t type; /* FXS_CIRCLE... */
  uint64_t fields;
  fxs_fixed radius;                     /* Circle, capsule. */
  fxs_fixed width;                      /* Box. */
  fxs_fixed height;                     /* Box. */
  fxs_fixed length;                     /* Capsule: along x, with its caps. */
  FXS_POINTER(const fxs_vec2*, points); /* Polygon, chain. */
  uint32_t point_count;
  uint32_t tag; /* The game's own; events and queries report it. */
  fxs_vec2 offset;
  fxs_fixed angle;
  fxs_fixed restitution;
  fxs_fixed friction;
  uint32_t category;
  uint32_t mask;
  fxs_bool loop; /* Chain. */
  fxs_bool sensor;
  fxs_bool senses_sensors;
  fxs_bool one_way;
  fxs_bool enabled;
  uint8_t reserved[3];
} fxs_shape;

enum { FXS_DYNAMIC = 0, FXS_KINEMATIC = 1, FXS_STATIC = 2 };
enum { FXS_IMPULSE = 0, FXS_PUSH = 1, FXS_SLIDE = 2, FXS_BOUNCE = 3 };

enum {
  FXS_BODY_NAME = 1 << 0,
  FXS_BODY_KEY = 1 << 1,
  FXS_BODY_TYPE = 1 << 2,
  FXS_BODY_POSITION = 1 << 3,
  FXS_BODY_ANGLE = 1 << 4,
  FXS_BODY_VELOCITY = 1 << 5,
  FXS_BODY_ANGULAR_VELOCITY = 1 << 6,
  FXS_BODY_ELEVATION = 1 << 7,
  FXS_BODY_VERTICAL_VELOCITY = 1 << 8,
  FXS_BODY_SHAPES = 1 << 9, /* With `shape_count`. */
  FXS_BODY_MASS = 1 << 10,
  FXS_BODY_INERTIA = 1 << 11,
  FXS_BODY_GYRATION_RADIUS = 1 << 12,
  FXS_BODY_INERTIA_FROM_SHAPES = 1 << 13,
  FXS_BODY_RESTITUTION = 1 << 14,
  FXS_BODY_FRICTION = 1 << 15,
  FXS_BODY_LINEAR_DAMPING = 1 << 16,
  FXS_BODY_ANGULAR_DAMPING = 1 << 17,
  FXS_BODY_GROUND_FRICTION = 1 << 18,
  FXS_BODY_GRAVITY_SCALE = 1 << 19,
  FXS_BODY_RESPONSE = 1 << 20,
  FXS_BODY_ENABLED = 1 << 21,
  FXS_BODY_FROZEN = 1 << 22,
  FXS_BODY_SENSOR = 1 << 23,
  FXS_BODY_SENSES_SENSORS = 1 << 24,
  FXS_BODY_POCKET = 1 << 25,
  FXS_BODY_ONE_WAY = 1 << 26,
  FXS_BODY_CATEGORY = 1 << 27,
  FXS_BODY_MASK = 1 << 28,
  FXS_BODY_GROUP = 1 << 29,
  FXS_BODY_SCOPE = 1 << 30 /* The last bit that an enum holds. Later ones will be 64-bit macros. */
};

/* A new body, or a change to one. What `fields` leaves out takes the world's default, or stays as it is. */
typedef struct fxs_body_def {
  uint32_t size;
  uint32_t shape_count;
  uint64_t fields;
  FXS_POINTER(const char*, name);
  FXS_POINTER(const fxs_shape*, shapes);
  uint64_t key;
  uint32_t type;     /* FXS_DYNAMIC... */
  uint32_t response; /* FXS_IMPULSE... */
  fxs_vec2 position;
  fxs_fixed angle;
  fxs_vec2 velocity;
  fxs_fixed angular_velocity;
  fxs_fixed elevation;
  fxs_fixed vertical_velocity;
  fxs_fixed mass;
  fxs_fixed inertia;
  fxs_fixed gyration_radius;
  fxs_fixed restitution;
  fxs_fixed friction;
  fxs_fixed linear_damping;
  fxs_fixed angular_damping;
  fxs_fixed ground_friction;
  fxs_fixed gravity_scale;
  uint32_t category;
  uint32_t mask;
  uint32_t group;
  uint32_t scope;
  fxs_bool inertia_from_shapes;
  fxs_bool enabled;
  fxs_bool frozen;
  fxs_bool sensor;
  fxs_bool senses_sensors;
  fxs_bool pocket;
  fxs_bool one_way;
  uint8_t reserved[1];
} fxs_body_def;

enum {
  FXS_DISTANCE = 0,
  FXS_ROPE = 1,
  FXS_REVOLUTE = 2,
  FXS_PRISMATIC = 3,
  FXS_WELD = 4,
  FXS_WHEEL = 5,
  FXS_TARGET = 6
};

enum {
  FXS_JOINT_LENGTH = 1 << 0,
  FXS_JOINT_REFERENCE_ANGLE = 1 << 1,
  FXS_JOINT_AXIS = 1 << 2,
  FXS_JOINT_LOWER = 1 << 3,
  FXS_JOINT_UPPER = 1 << 4,
  FXS_JOINT_MAX_FORCE = 1 << 5,
  FXS_JOINT_BREAK_FORCE = 1 << 6,
  FXS_JOINT_BREAK_TORQUE = 1 << 7
};

typedef struct fxs_joint_def {
  uint32_t size;
  uint32_t type; /* FXS_DISTANCE... */
  uint64_t fields;
  FXS_POINTER(const char*, name); /* Optional. */
  fxs_body a;                     /* 0 for FXS_TARGET. */
  fxs_body b;
  fxs_vec2 anchor_a;
  fxs_vec2 anchor_b;
  fxs_fixed length;
  fxs_fixed reference_angle;
  fxs_vec2 axis;
  fxs_vec2 target;
  fxs_fixed frequency;
  fxs_fixed damping_ratio;
  fxs_fixed lower;
  fxs_fixed upper;
  fxs_fixed motor_speed;
  fxs_fixed max_motor_force;
  fxs_fixed max_force;
  fxs_fixed break_force;
  fxs_fixed break_torque;
  fxs_bool collide_connected;
  uint8_t reserved[7];
} fxs_joint_def;

enum { FXS_PRESET_NONE = 0, FXS_PRESET_CROWD = 1, FXS_PRESET_FLICK = 2, FXS_PRESET_RIGID = 3 };
enum { FXS_MIX_AVERAGE = 0, FXS_MIX_MIN = 1, FXS_MIX_MAX = 2, FXS_MIX_MULTIPLY = 3 };
enum { FXS_BOUNDS_NONE = 0, FXS_BOUNDS_CLAMP = 1, FXS_BOUNDS_EJECT = 2 };

enum {
  FXS_WORLD_TICK_RATE = 1 << 0,
  FXS_WORLD_SUBSTEPS = 1 << 1,
  FXS_WORLD_GRAVITY = 1 << 2,
  FXS_WORLD_RESPONSE = 1 << 3,
  FXS_WORLD_PUSH_STRENGTH = 1 << 4,
  FXS_WORLD_MAX_SPEED = 1 << 5,
  FXS_WORLD_SETTLE_SPEED = 1 << 6,
  FXS_WORLD_SLEEP = 1 << 7,
  FXS_WORLD_BOUNDS = 1 << 8, /* All three of `bounds_*`. */
  FXS_WORLD_RESTITUTION_MIXING = 1 << 9,
  FXS_WORLD_FRICTION_MIXING = 1 << 10,
  FXS_WORLD_RESTITUTION_OVERRIDE = 1 << 11, /* With `has_restitution_override`. */
  FXS_WORLD_CELL_SIZE = 1 << 12
};

/* Changes to a preset or, with none, to the engine's defaults or a world's present settings. */
typedef struct fxs_settings {
  uint32_t size;
  uint32_t preset; /* FXS_PRESET_... */
  uint64_t fields;
  FXS_POINTER(const fxs_body_def*, defaults); /* Optional: changes to what a new body takes. */
  uint32_t tick_rate;
  uint32_t substeps;
  fxs_vec2 gravity;
  fxs_fixed push_strength;
  fxs_fixed max_speed;
  fxs_fixed settle_speed;
  fxs_fixed restitution_override;
  fxs_fixed cell_size; /* 0 is automatic. */
  fxs_vec2 bounds_min;
  fxs_vec2 bounds_max;
  uint32_t bounds_mode;        /* FXS_BOUNDS_...; with none, the two above must be zero. */
  uint32_t response;           /* FXS_IMPULSE... */
  uint32_t restitution_mixing; /* FXS_MIX_... */
  uint32_t friction_mixing;
  fxs_bool sleep;
  fxs_bool has_restitution_override;
  uint8_t reserved[6];
} fxs_settings;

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
/* Set `out->size` first. Gives all but `preset` and `defaults`. */
fxs_status fxs_world_settings(fxs_world world, fxs_settings* out);
/* Neither changes a result. */
fxs_status fxs_world_set_threads(fxs_world world, uint32_t count);
fxs_status fxs_world_set_simd(fxs_world world, fxs_bool enabled);

/* ---- Commands ---- */

/* Each with the fields that it reads. Those in brackets have a bit for `fields`. The rest must be zero. */
enum {
  FXS_ADD_BODY = 1,              /* body_def */
  FXS_REMOVE_BODY = 2,           /* body */
  FXS_SET_BODY = 3,              /* body, body_def */
  FXS_SET_VELOCITY = 4,          /* body, vector */
  FXS_APPLY_IMPULSE = 5,         /* body, vector, [point] */
  FXS_APPLY_FORCE = 6,           /* body, vector, [point] */
  FXS_APPLY_ANGULAR_IMPULSE = 7, /* body, scalar */
  FXS_APPLY_TORQUE = 8,          /* body, scalar */
  FXS_TELEPORT = 9,              /* body, vector, [angle] */
  FXS_SET_FILTER = 10,           /* body, [category], [mask] */
  FXS_SET_ENABLED = 11,          /* body, enabled */
  FXS_SET_SHAPE_ENABLED = 12,    /* body, shape, enabled */
  FXS_SET_GRAVITY = 13,          /* vector */
  FXS_SET_WORLD = 14,            /* settings, as changes to their preset or else to the world's own */
  FXS_ADD_JOINT = 15,            /* joint_def */
  FXS_REMOVE_JOINT = 16,         /* joint */
  FXS_SET_JOINT = 17,            /* joint, joint_def, which replaces the whole definition */
  FXS_IGNORE_PAIR = 18           /* body, other */
};

enum {
  FXS_COMMAND_POINT = 1 << 0,
  FXS_COMMAND_ANGLE = 1 << 1,
  FXS_COMMAND_CATEGORY = 1 << 2,
  FXS_COMMAND_MASK = 1 << 3
};

typedef struct fxs_command {
  uint32_t size;
  uint32_t type; /* FXS_ADD_BODY... */
  uint64_t fields;
  fxs_body body;
  fxs_body other;
  fxs_joint joint;
  fxs_vec2 vector;
  fxs_vec2 point;
  fxs_fixed scalar;
  fxs_fixed angle;
  FXS_POINTER(const fxs_body_def*, body_def);
  FXS_POINTER(const fxs_joint_def*, joint_def);
  FXS_POINTER(const fxs_settings*, settings);
  uint32_t category;
  uint32_t mask;
  uint32_t shape;
  fxs_bool enabled;
  uint8_t reserved[3];
} fxs_command;

/* Carries out a command at once. */
fxs_status fxs_world_apply(fxs_world world, const fxs_command* command);
/* Keeps it until the step that starts at tick count `tick`. If it is not valid by then it is skipped.
 * FXS_SET_WORLD needs a preset here, and replaces every setting. */
fxs_status fxs_world_schedule(fxs_world world, uint64_t tick, const fxs_command* command);

/* Commands that give handles, or come in bulk: all of them or none. Each `out` is optional. */
fxs_status fxs_world_add_body(fxs_world world, const fxs_body_def* body, fxs_body* out);
fxs_status fxs_world_add_bodies(fxs_world world, const fxs_body_def* bodies, uint32_t count, fxs_body* out);
fxs_status fxs_world_add_joint(fxs_world world, const fxs_joint_def* joint, fxs_joint* out);
fxs_status fxs_world_set_velocities(fxs_world world, const fxs_body* bodies, const fxs_vec2* velocities,
                                    uint32_t count);

/* ---- Reading bodies and joints ---- */

typedef struct fxs_body_state {
  fxs_vec2 position;
  fxs_fixed angle;
  fxs_vec2 velocity;
  fxs_fixed angular_velocity;
  fxs_fixed elevation;
  fxs_fixed vertical_velocity;
  uint64_t key;
  fxs_bool enabled;
  fxs_bool asleep;
  uint8_t reserved[6];
} fxs_body_state;

/* In the order of creation. */
fxs_status fxs_world_bodies(fxs_world world, fxs_body* out, uint32_t capacity, uint32_t* total);
fxs_status fxs_world_joints(fxs_world world, fxs_joint* out, uint32_t capacity, uint32_t* total);
/* Those that the last step moved or turned, by index. */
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
/* Set `out->size` first. Gives all but the shapes, and lends the name. */
fxs_status fxs_body_definition(fxs_world world, fxs_body body, fxs_body_def* out);
/* Lends their points. */
fxs_status fxs_body_shapes(fxs_world world, fxs_body body, fxs_shape* out, uint32_t out_size, uint32_t capacity,
                           uint32_t* total);

fxs_status fxs_joint_exists(fxs_world world, fxs_joint joint, fxs_bool* out);
/* Set `out->size` first. Lends the name. */
fxs_status fxs_joint_definition(fxs_world world, fxs_joint joint, fxs_joint_def* out);
/* What it applied to `b` in the last tick. */
fxs_status fxs_joint_reaction(fxs_world world, fxs_joint joint, fxs_vec2* force, fxs_fixed* torque);

/* ---- Events and contacts ---- */

/* One shape of one body. In an event, the body may have been removed since. */
typedef struct fxs_shape_ref {
  fxs_body body;
  uint64_t key;
  uint32_t shape; /* Its place among the body's shapes. */
  uint32_t tag;
} fxs_shape_ref;

enum {
  FXS_EVENT_CONTACT_BEGIN = 0,
  FXS_EVENT_CONTACT_END = 1,
  FXS_EVENT_SENSOR_ENTER = 2,
  FXS_EVENT_SENSOR_EXIT = 3,
  FXS_EVENT_BOUNDS_EXIT = 4,
  FXS_EVENT_JOINT_BREAK = 5
};

typedef struct fxs_event {
  uint32_t type; /* FXS_EVENT_CONTACT_BEGIN...; pass over those that you do not know. */
  uint8_t reserved[4];
  fxs_fixed time;  /* Within the tick, from 0 to 1. */
  fxs_shape_ref a; /* The sensor, the ejected body, or else the older body. */
  fxs_shape_ref b;
  fxs_joint joint;
  fxs_vec2 point;
  fxs_vec2 normal; /* From `a` to `b`. */
  fxs_fixed closing_speed;
  fxs_fixed impulse;
} fxs_event;

typedef struct fxs_contact {
  uint32_t shape; /* The body's own. */
  uint8_t reserved[4];
  fxs_shape_ref other;
  fxs_vec2 point;
  fxs_vec2 normal; /* Out of `other`. */
} fxs_contact;

/* What the last step raised, in time order. */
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

/* A miss is all zeros: `shape.body` is 0. */
typedef struct fxs_hit {
  fxs_shape_ref shape;
  fxs_fixed fraction;
  fxs_vec2 point;
  fxs_vec2 normal;
} fxs_hit;

typedef struct fxs_neighbor {
  fxs_shape_ref shape;
  fxs_fixed distance;
  fxs_vec2 point;
} fxs_neighbor;

/* The closest hit of each of `count` rays. */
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

typedef struct fxs_path_point {
  fxs_vec2 position;
  fxs_fixed time; /* In ticks since the shot. */
  fxs_body hit;   /* What the body meets here, if anything. */
} fxs_path_point;

/* Where a flick would take a body in at most `max_ticks`, for an aiming line. It is played on a copy. */
fxs_status fxs_world_predict_shot(fxs_world world, fxs_body body, const fxs_vec2* velocity, uint64_t max_ticks,
                                  fxs_path_point* out, uint32_t out_size, uint32_t capacity, uint32_t* total);

/* ---- Characters ---- */

enum { FXS_CHARACTER_MAX_SLOPE = 1 << 0 };

/* A side-view character on a FXS_SLIDE body. It is game state: copy it to roll it back. It can grow, so to send or
 * hash it, write out its fields and not its bytes. */
typedef struct fxs_character {
  uint32_t size;
  uint8_t reserved[4];
  uint64_t fields;
  fxs_body body;
  fxs_fixed max_slope;
  fxs_fixed step_height;
  fxs_body ground; /* The calls write this and the next. */
  fxs_vec2 ground_normal;
} fxs_character;

typedef struct fxs_character_input {
  uint32_t size;
  fxs_bool drop;
  uint8_t reserved[3];
  fxs_fixed walk;
  fxs_fixed jump;
} fxs_character_input;

/* Steers the body for the coming step. Call it once before each. */
fxs_status fxs_world_drive_character(fxs_world world, fxs_character* character, const fxs_character_input* input);
/* Brings `ground` and `ground_normal` up to date, as after a step. */
fxs_status fxs_world_find_ground(fxs_world world, fxs_character* character);

/* ---- Checkpoints and snapshots ---- */

/* A checkpoint is a world's state and the game's own bytes, in memory. It starts empty and is made to be used again. */
fxs_status fxs_checkpoint_create(fxs_checkpoint* out);
fxs_status fxs_checkpoint_save(fxs_checkpoint checkpoint, fxs_world world, const void* game_bytes, size_t size);
/* Into any world. */
fxs_status fxs_checkpoint_restore(fxs_checkpoint checkpoint, fxs_world world);
fxs_status fxs_checkpoint_tick(fxs_checkpoint checkpoint, uint64_t* out);
/* Lends them. */
fxs_status fxs_checkpoint_game_bytes(fxs_checkpoint checkpoint, const void** bytes, size_t* size);

/* A snapshot is the state as checked bytes that are the same on every platform. Saving lends them. */
fxs_status fxs_world_save_snapshot(fxs_world world, const void** bytes, size_t* size);
fxs_status fxs_world_load_snapshot(fxs_world world, const void* bytes, size_t size);

/* ---- Recording ---- */

/* Optional in every call. */
typedef struct fxs_recorder_options {
  uint32_t size;
  uint32_t keyframe_interval;    /* Adds a snapshot every so many ticks, for seeking; 0 adds none. */
  fxs_bool hold_until_confirmed; /* Holds each tick back until it is confirmed, so that a restore can take it back. */
  uint8_t reserved[7];
} fxs_recorder_options;

/* Records a world from its present state on. A failure never interrupts the game: finishing reports it. */
fxs_status fxs_record_to_file(fxs_world world, const char* path, const fxs_recorder_options* options,
                              fxs_recorder* out);
fxs_status fxs_record_to_memory(fxs_world world, const fxs_recorder_options* options, fxs_recorder* out);
/* These two add the game's own data to `tick`: the count after the coming step, or a tick that is held. */
fxs_status fxs_recorder_add_input(fxs_recorder recorder, uint64_t tick, uint32_t player, const void* bytes,
                                  size_t size);
fxs_status fxs_recorder_set_game_hash(fxs_recorder recorder, uint64_t tick, uint64_t hash);
/* Writes the held ticks up to and including `tick`. */
fxs_status fxs_recorder_confirm(fxs_recorder recorder, uint64_t tick);
/* Drops the ticks that are still held and writes the last line, also if the world is destroyed. A replay without that
 * line plays, but verifies as incomplete. */
fxs_status fxs_recorder_finish(fxs_recorder recorder);
/* Lends what a recorder to memory has written so far. */
fxs_status fxs_recorder_bytes(fxs_recorder recorder, const void** bytes, size_t* size);

/* ---- Scenes and replays ----
 * `source` is an optional name for messages. Opening gives two objects: the player, and the world that it plays in.
 * A player goes by that world's tick, so a checkpoint of the world rewinds it. */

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
  uint32_t simulation;    /* If it is not this library's, the hashes cannot be compared. */
  fxs_bool complete;      /* It has its last line. */
  fxs_bool in_sync;       /* The world has `recorded_hash`. */
  uint8_t reserved[2];
  FXS_POINTER(const char*, refusal); /* Lent: why the last step skipped a recorded command, or empty. */
} fxs_replay_info;

/* Copies the bytes and checks every line, without simulating. */
fxs_status fxs_replay_open(const void* bytes, size_t size, const char* source, fxs_replay* replay, fxs_world* world);
/* Plays the next tick. `stepped` is 0 if there is none; the first such call applies the last line's commands. */
fxs_status fxs_replay_step(fxs_replay replay, fxs_bool* stepped);
/* Goes forward or back, through the nearest keyframe. */
fxs_status fxs_replay_seek(fxs_replay replay, uint64_t tick);
fxs_status fxs_replay_get_info(fxs_replay replay, fxs_replay_info* out, uint32_t out_size);

enum {
  FXS_REPLAY_OK = 0,
  FXS_REPLAY_DESYNC = 1,
  FXS_REPLAY_INCOMPLETE = 2, /* Cut short, and right as far as it goes. */
  FXS_REPLAY_OTHER_SIMULATION = 3,
  FXS_REPLAY_UNREADABLE = 4
};

typedef struct fxs_verdict {
  uint32_t status; /* FXS_REPLAY_... */
  uint8_t reserved[4];
  uint64_t ticks;          /* The last tick that was read. */
  uint64_t first_bad_tick; /* Of a desync. */
  FXS_POINTER(const char*, message);
} fxs_verdict;

/* Simulates a replay and compares every hash. A bad file gives a verdict, not an error. Lends the message. */
fxs_status fxs_verify_replay(const void* bytes, size_t size, fxs_verdict* out, uint32_t out_size);

/* The text is lent, and empty where there is too little to say. */
typedef struct fxs_difference {
  fxs_bool found;
  uint8_t reserved[7];
  uint64_t tick;
  fxs_body body; /* 0 if the value is no body's. */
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

/* What to draw. The bounds always are. */
enum {
  FXS_DRAW_SHAPES = 1 << 0,
  FXS_DRAW_DISABLED = 1 << 1, /* Also the shapes and bodies that are off. */
  FXS_DRAW_JOINTS = 1 << 2,
  FXS_DRAW_CONTACTS = 1 << 3,
  FXS_DRAW_PARTICLES = 1 << 4,
  FXS_DRAW_GRID = 1 << 5
};

/* Each with its points. Pass over those that you do not know. */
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
/* NOLINTEND(modernize-*,readability-identifier-naming,bugprone-macro-parentheses,performance-enum-size) */

#endif
