/* A host and two players in one C program, over real sockets on loopback. It fails unless all end with one hash. */
#include <fixstep/net.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(call, status) expect((call) == (status), #call)
#define CHECK(call) EXPECT(call, FXS_OK)

static void expect(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "failed: %s\nthe last error: %s\n", what, fxs_last_error());
  exit(1);
}

/* This game has no rules of its own. */
static void serve(uint64_t object) {
  fxs_request request;
  do {
    CHECK(fxs_poll(object, &request, sizeof request));
  } while (request.kind != FXS_REQUEST_NONE);
}

/* A made-up frame, so that no timeout depends on this machine's speed. */
static const double elapsed = 0.002;

static void play_frame(fxs_client client, fxs_session session, const fxs_player_input* input) {
  uint32_t due;
  CHECK(fxs_client_receive(client, 0));
  serve(session);
  CHECK(fxs_session_ticks_due(session, elapsed, &due));
  for (; due > 0; --due) {
    CHECK(fxs_session_advance(session, input));
    serve(session);
  }
  CHECK(fxs_session_update(session, elapsed));
  CHECK(fxs_client_send(client));
}

static int is_done(fxs_client client) {
  fxs_client_info info;
  CHECK(fxs_client_get_info(client, &info, sizeof info));
  expect(info.status != FXS_CLIENT_FAILED, info.reason);
  return info.status == FXS_CLIENT_CLOSED;
}

static void misuse(fxs_listener listener, fxs_host host, fxs_session session) {
  fxs_client client;
  const fxs_client_options nowhere = {.size = sizeof nowhere, .address = "no port"};
  EXPECT(fxs_client_create(session, &nowhere, &client), FXS_INVALID_VALUE);
  expect(strstr(fxs_last_error(), "expected HOST:PORT") != NULL, "the error is in fxs_last_error");
  EXPECT(fxs_client_create(session, NULL, &client), FXS_NULL_POINTER);
  const fxs_listen_options unflagged = {.size = sizeof unflagged, .port = 80};
  EXPECT(fxs_listener_create(&unflagged, &client), FXS_INVALID_VALUE);
  EXPECT(fxs_listener_add(listener, host), FXS_DUPLICATE);
  EXPECT(fxs_listener_add(listener, session), FXS_STALE_HANDLE);
  EXPECT(fxs_client_send(listener), FXS_STALE_HANDLE);
  EXPECT(fxs_destroy(listener), FXS_STALE_HANDLE);
  EXPECT(fxs_net_destroy(host), FXS_STALE_HANDLE);
}

int main(void) {
  const fxs_listen_options ports = {.size = sizeof ports, .fields = FXS_LISTEN_PORT | FXS_LISTEN_WEBSOCKET_PORT};
  fxs_listener listener;
  fxs_listener_info server;
  CHECK(fxs_listener_create(&ports, &listener));
  CHECK(fxs_listener_get_info(listener, &server, sizeof server));

  fxs_world world, worlds[2];
  fxs_body puck;
  const fxs_body_def point = {.size = sizeof point};
  CHECK(fxs_world_create(NULL, &world));
  CHECK(fxs_world_add_body(world, &point, &puck));

  char tokens[2][129], addresses[2][32];
  fxs_seat seats[2];
  fxs_session sessions[2];
  fxs_client clients[2];
  sprintf(addresses[0], "127.0.0.1:%u", (unsigned)server.port);
  sprintf(addresses[1], "ws://127.0.0.1:%u", (unsigned)server.websocket_port);
  for (int at = 0; at < 2; ++at) {
    const char* token;
    CHECK(fxs_listener_make_token(listener, &token));
    strcpy(tokens[at], token);
    seats[at] = (fxs_seat){.size = sizeof *seats, .token = tokens[at], .bodies = &puck, .body_count = 1};
    const fxs_session_options seat = {.size = sizeof seat, .token = tokens[at]};
    const fxs_client_options connection = {.size = sizeof connection, .address = addresses[at], .patience_ms = 60000};
    CHECK(fxs_world_create(NULL, &worlds[at]));
    CHECK(fxs_session_create(worlds[at], &seat, &sessions[at]));
    CHECK(fxs_client_create(sessions[at], &connection, &clients[at]));
  }
  const fxs_host_options rules = {
      .size = sizeof rules, .seats = seats, .seat_count = 2, .fields = FXS_HOST_LAST_TICK, .last_tick = 30};
  fxs_host host;
  CHECK(fxs_host_create(world, &rules, NULL, 0, &host));
  CHECK(fxs_listener_add(listener, host));
  misuse(listener, host, sessions[0]);

  const fxs_command push = {.size = sizeof push, .type = FXS_APPLY_IMPULSE, .body = puck, .vector = {FXS_ONE, 0}};
  const fxs_player_input input = {.size = sizeof input, .commands = &push, .command_count = 1};
  while (!is_done(clients[0]) || !is_done(clients[1])) {
    for (int at = 0; at < 2; ++at) play_frame(clients[at], sessions[at], &input);
    CHECK(fxs_listener_receive(listener, 1));
    CHECK(fxs_host_update(host, elapsed));
    EXPECT(fxs_listener_receive(listener, 0), FXS_INVALID_STATE);
    serve(host);
    CHECK(fxs_listener_send(listener));
  }

  uint64_t hash, own;
  fxs_body_state state;
  CHECK(fxs_world_hash(world, &hash));
  CHECK(fxs_world_states(world, &puck, 1, &state, sizeof state));
  expect(state.velocity.x > FXS_INT(27), "both players pushed the puck");
  for (int at = 0; at < 2; ++at) {
    CHECK(fxs_world_hash(worlds[at], &own));
    expect(own == hash, "one hash");
    CHECK(fxs_net_destroy(clients[at]));
  }
  CHECK(fxs_destroy(host));
  CHECK(fxs_listener_receive(listener, 0));
  CHECK(fxs_net_destroy(listener));
  return 0;
}
