/* The first game of docs/c.md: flicks one piece at another, and records it to the file that the argument names. */
#include <fixstep/fixstep.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(fxs_status status) {
  if (status == FXS_OK) return;
  fprintf(stderr, "%s: %s\n", fxs_status_name(status), fxs_last_error());
  exit(1);
}

static fxs_body add_piece(fxs_world world, fxs_fixed x, fxs_fixed y) {
  const fxs_shape disc = {.size = sizeof disc, .type = FXS_CIRCLE, .radius = fxs_ratio(2, 5)};
  const fxs_body_def piece = {.size = sizeof piece,
                              .fields = FXS_BODY_POSITION | FXS_BODY_SHAPES,
                              .position = {x, y},
                              .shapes = &disc,
                              .shape_count = 1};
  fxs_body body;
  check(fxs_world_add_body(world, &piece, &body));
  return body;
}

int main(int argc, char** argv) {
  const fxs_settings settings = {.size = sizeof settings, .preset = FXS_PRESET_FLICK};
  fxs_world world;
  fxs_recorder recorder;
  check(fxs_world_create(&settings, &world));
  check(fxs_record_to_file(world, argc > 1 ? argv[1] : "game.replay", NULL, &recorder));

  const fxs_body striker = add_piece(world, 0, FXS_INT(-3));
  add_piece(world, fxs_ratio(1, 10), FXS_INT(2));
  const fxs_command flick = {
      .size = sizeof flick, .type = FXS_SET_VELOCITY, .body = striker, .vector = {0, FXS_INT(12)}};
  check(fxs_world_apply(world, &flick));

  uint64_t ticks, hash;
  check(fxs_world_run_until_settled(world, 10000, &ticks, NULL));
  check(fxs_world_hash(world, &hash));
  printf("%" PRIu64 " %016" PRIx64 "\n", ticks, hash);

  check(fxs_recorder_finish(recorder));
  check(fxs_destroy(recorder));
  check(fxs_destroy(world));
  return 0;
}
