/* A game's latest checkpoints, found by tick. Include fixstep/fixstep.h. */
#ifndef FIXSTEP_C_CHECKPOINT_RING_H
#define FIXSTEP_C_CHECKPOINT_RING_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): C99. */
#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t fxs_checkpoint_ring;

/* `capacity` is from 1 to 65,536. */
fxs_status fxs_checkpoint_ring_create(uint32_t capacity, fxs_checkpoint_ring* out);
/* Drops any checkpoints of the world's tick or later, which a rollback has undone. A full ring drops its oldest. */
fxs_status fxs_checkpoint_ring_save(fxs_checkpoint_ring ring, fxs_world world, const void* game_bytes, size_t size);
/* These two give FXS_OUT_OF_RANGE if the ring does not hold the tick. The second lends the bytes. */
fxs_status fxs_checkpoint_ring_restore(fxs_checkpoint_ring ring, uint64_t tick, fxs_world world);
fxs_status fxs_checkpoint_ring_game_bytes(fxs_checkpoint_ring ring, uint64_t tick, const void** bytes, size_t* size);
fxs_status fxs_checkpoint_ring_holds(fxs_checkpoint_ring ring, uint64_t tick, fxs_bool* out);
fxs_status fxs_checkpoint_ring_size(fxs_checkpoint_ring ring, uint32_t* out);
/* Keeps the memory. */
fxs_status fxs_checkpoint_ring_clear(fxs_checkpoint_ring ring);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
