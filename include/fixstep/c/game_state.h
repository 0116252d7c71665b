/* A game's own state, as portable bytes that name their fields. Include fixstep/fixstep.h. */
#ifndef FIXSTEP_C_GAME_STATE_H
#define FIXSTEP_C_GAME_STATE_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): C99. */
#ifdef __cplusplus
extern "C" {
#endif

/* One object saves or loads, by the same calls, so a game lists its fields once. */
typedef uint64_t fxs_state;

fxs_status fxs_state_create(fxs_state* out);
/* Each starts afresh. Loading copies the bytes, which need not be trusted. */
fxs_status fxs_state_begin_save(fxs_state state);
fxs_status fxs_state_begin_load(fxs_state state, const void* bytes, size_t size);

/* Each of these saves `*value`, or loads it. A name has 1 to 64 printable ASCII characters; a list's items have none,
 * so pass null. After one fails, the rest and fxs_state_finish fail in the same way, so it is enough to check that. */
fxs_status fxs_state_bool(fxs_state state, const char* name, fxs_bool* value);
fxs_status fxs_state_int32(fxs_state state, const char* name, int32_t* value);
fxs_status fxs_state_int64(fxs_state state, const char* name, int64_t* value);
fxs_status fxs_state_uint32(fxs_state state, const char* name, uint32_t* value);
fxs_status fxs_state_uint64(fxs_state state, const char* name, uint64_t* value);
fxs_status fxs_state_fixed(fxs_state state, const char* name, fxs_fixed* value);
fxs_status fxs_state_vec2(fxs_state state, const char* name, fxs_vec2* value);
/* Of a body, a joint, a particle system or a particle. */
fxs_status fxs_state_handle(fxs_state state, const char* name, uint64_t* value);
/* Loading lends the text, with a terminator. */
fxs_status fxs_state_text(fxs_state state, const char* name, const char** text, size_t* size);
/* Records and lists nest up to 32 deep, and fxs_state_end ends the innermost. A list of more than `capacity` items is
 * refused. If the call fails while loading, `*count` is 0. */
fxs_status fxs_state_begin_record(fxs_state state, const char* name);
fxs_status fxs_state_begin_list(fxs_state state, const char* name, uint32_t capacity, uint32_t* count);
fxs_status fxs_state_end(fxs_state state);

/* Fails if a field is left unread or a record or list is not ended. `bytes` and `size` are optional, and get the
 * state's bytes, which are valid until this object begins again or is destroyed. */
fxs_status fxs_state_finish(fxs_state state, const void** bytes, size_t* size);

/* The first field that differs, such as "units[417].hp". Nothing is found if either is damaged before that field. */
fxs_status fxs_state_first_difference(const void* a, size_t a_size, const void* b, size_t b_size, fxs_difference* out,
                                      uint32_t out_size);
/* Lends any state as one JSON object. A vector is [x, y], and a handle [index, generation]. */
fxs_status fxs_state_to_json(const void* bytes, size_t size, const char** json);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
