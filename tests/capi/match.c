/* A host and two players in one C program. It fails unless all three end with one hash and one score. */
#include <fixstep/fixstep.h>
#include <stdio.h>
#include <stdlib.h>

static void check(fxs_status status) {
  if (status == FXS_OK) return;
  fprintf(stderr, "%s: %s\n", fxs_status_name(status), fxs_last_error());
  exit(1);
}

/* A player's one byte is a button that pushes their puck towards the other. */
static void push(fxs_world world, uint32_t seat) {
  fxs_command force = {.size = sizeof force, .type = FXS_APPLY_FORCE, .vector = {FXS_INT(seat == 0 ? 20 : -20), 0}};
  check(fxs_world_find_by_key(world, seat + 1, &force.body));
  check(fxs_world_apply(world, &force));
}

/* The game's part, for a session, a host or a sync test alike. Its own state is one byte, which counts the pushes. */
static void serve(uint64_t object, uint8_t* score) {
  fxs_request request;
  do {
    check(fxs_poll(object, &request, sizeof request));
    switch (request.kind) {
      case FXS_REQUEST_BEFORE_STEP:
        for (uint32_t seat = 0; seat < request.player_count; ++seat) {
          const fxs_seat_input* input = &request.players[seat];
          if (input->byte_count != 1 || input->bytes[0] == 0) continue;
          push(request.world, seat);
          ++*score;
        }
        break;
      case FXS_REQUEST_SAVE:
        check(fxs_answer_bytes(object, score, 1));
        break;
      case FXS_REQUEST_LOAD:
        if (request.byte_count == 1) {
          *score = request.bytes[0];
        } else {
          check(fxs_answer_refusal(object, "the score must be one byte"));
        }
        break;
      default:
        break;
    }
  } while (request.kind != FXS_REQUEST_NONE);
}

static const double elapsed = 1.0 / 60;

static void run_player(fxs_session session, uint8_t* score, uint8_t button) {
  const fxs_player_input input = {.size = sizeof input, .bytes = &button, .byte_count = 1};
  uint32_t due;
  serve(session, score); /* loads the host's state, if that has come */
  check(fxs_session_ticks_due(session, elapsed, &due));
  for (; due > 0; --due) {
    check(fxs_session_advance(session, &input));
    serve(session, score);
  }
  check(fxs_session_update(session, elapsed));
}

/* The network. A player's connection is its place in `sessions`. */
static void carry_packets(fxs_host host, const fxs_session* sessions) {
  const fxs_packet* packets;
  uint32_t count;
  for (uint32_t player = 0; player < 2; ++player) {
    check(fxs_session_take_packets(sessions[player], &packets, &count));
    for (uint32_t i = 0; i < count; ++i) check(fxs_host_receive(host, player, packets[i].bytes, packets[i].byte_count));
  }
  check(fxs_host_take_packets(host, &packets, &count));
  for (uint32_t i = 0; i < count; ++i)
    check(fxs_session_receive(sessions[packets[i].connection], packets[i].bytes, packets[i].byte_count));
}

static void add_puck(fxs_world world, uint64_t key, fxs_fixed x) {
  const fxs_shape disc = {.size = sizeof disc, .type = FXS_CIRCLE, .radius = FXS_ONE};
  const fxs_body_def puck = {.size = sizeof puck,
                             .fields = FXS_BODY_KEY | FXS_BODY_POSITION | FXS_BODY_SHAPES,
                             .key = key,
                             .position = {x, 0},
                             .shapes = &disc,
                             .shape_count = 1};
  check(fxs_world_add_body(world, &puck, NULL));
}

int main(void) {
  fxs_world world, worlds[2];
  uint8_t score = 0, scores[2] = {0, 0};
  check(fxs_world_create(NULL, &world));
  add_puck(world, 1, FXS_INT(-3));
  add_puck(world, 2, FXS_INT(3));

  const fxs_seat seats[2] = {{.size = sizeof *seats, .token = "secret-a"},
                             {.size = sizeof *seats, .token = "secret-b"}};
  const fxs_host_options options = {.size = sizeof options,
                                    .seats = seats,
                                    .seat_count = 2,
                                    .max_prediction = 8,
                                    .fields = FXS_HOST_INPUT_DELAY | FXS_HOST_LAST_TICK,
                                    .input_delay = 0,
                                    .last_tick = 120};
  fxs_host host;
  check(fxs_host_create(world, &options, &score, 1, &host));

  fxs_session sessions[2];
  for (int player = 0; player < 2; ++player) {
    const fxs_session_options own = {.size = sizeof own, .token = seats[player].token};
    check(fxs_world_create(NULL, &worlds[player]));
    check(fxs_session_create(worlds[player], &own, &sessions[player]));
  }

  for (int frame = 0; frame < 300; ++frame) {
    for (int player = 0; player < 2; ++player)
      run_player(sessions[player], &scores[player], (uint8_t)((frame / 9 + player) % 2));
    carry_packets(host, sessions);
    check(fxs_host_update(host, elapsed));
    serve(host, &score);
  }

  uint64_t expected, hash;
  int agree = score > 0;
  check(fxs_world_hash(world, &expected));
  for (int player = 0; player < 2; ++player) {
    fxs_session_info info;
    check(fxs_session_get_info(sessions[player], &info, sizeof info));
    check(fxs_world_hash(worlds[player], &hash));
    printf("player %d: status %d, %d rollbacks, score %d\n", player, (int)info.status, (int)info.rollbacks,
           scores[player]);
    agree = agree && info.status == FXS_SESSION_FINISHED && info.rollbacks > 0 && hash == expected &&
            scores[player] == score;
    check(fxs_destroy(sessions[player]));
    check(fxs_destroy(worlds[player]));
  }
  check(fxs_destroy(host));
  check(fxs_destroy(world));
  return agree ? 0 : 1;
}
