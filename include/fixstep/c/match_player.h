/* Plays and resumes the replays of fxs_host_record, with the game's code. Include fixstep/fixstep.h.
 *
 * A match player is polled as a session is: a call starts the work, and fxs_poll gives the game's part of it. */
#ifndef FIXSTEP_C_MATCH_PLAYER_H
#define FIXSTEP_C_MATCH_PLAYER_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): C99. */
#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t fxs_match_player;

typedef struct fxs_match_player_info {
  uint64_t start_tick;
  uint64_t game_version;   /* The one that recorded it. */
  uint64_t first_bad_tick; /* The earliest tick played so far that was not in sync. */
  uint64_t keep_bytes;     /* After resuming: the size to cut the file to, before anything is appended. */
  fxs_bool has_first_bad_tick;
  fxs_bool in_sync;     /* The world and the game have the hashes that were recorded for this tick. */
  fxs_bool reached;     /* The replay held the tick of the last step or seek. */
  fxs_bool inputs_only; /* It lacks the world's commands. */
  fxs_bool complete;    /* After resuming: it has its last line, so there is nothing to add. */
  uint8_t reserved[3];
} fxs_match_player_info;

/* Copies the bytes, and reads the first lines. The first work replaces the world's state and the game's. `source`
 * names the replay in errors and may be null. `skip` is as for a session. */
fxs_status fxs_match_player_open(fxs_world world, const void* bytes, size_t size, const char* source, uint32_t skip,
                                 fxs_match_player* out);

/* These three start work: poll next. Only a step gives FXS_REQUEST_EVENTS. A seek goes forward or back. */
fxs_status fxs_match_player_step(fxs_match_player player);
fxs_status fxs_match_player_seek(fxs_match_player player, uint64_t tick);
/* Goes to the last whole tick, from the last keyframe. The poll fails for a replay that is damaged, or is of another
 * game version or simulation, and if a hash differs. Afterwards the player plays no more. */
fxs_status fxs_match_player_resume(fxs_match_player player, uint64_t game_version);
fxs_status fxs_match_player_get_info(fxs_match_player player, fxs_match_player_info* out, uint32_t out_size);

/* Once resuming has been polled to its end, these give a recorder for a new host's fxs_host_record. The first cuts the
 * file that the bytes came from, and appends to it. With the second, cut it to `keep_bytes` yourself, and append what
 * fxs_recorder_take gives. */
fxs_status fxs_match_player_record_to_file(fxs_match_player player, const char* path, fxs_recorder* out);
fxs_status fxs_match_player_record_to_memory(fxs_match_player player, fxs_recorder* out);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
