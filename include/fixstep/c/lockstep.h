/* Lockstep and rollback: the session, the host and the sync test. Include fixstep/fixstep.h.
 *
 * Nothing calls back. A call that needs the game only starts the work, and fxs_poll then gives the game's part of it as
 * requests, one at a time. No lock is held between polls, so a request may be served with any call on the world.
 * Each of these objects keeps its world's memory until it is destroyed. Destroying one in mid-tick undoes that tick in
 * the world. Time is in seconds. */
#ifndef FIXSTEP_C_LOCKSTEP_H
#define FIXSTEP_C_LOCKSTEP_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): C99. */
#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t fxs_session;
typedef uint64_t fxs_host;
typedef uint64_t fxs_sync_test;

/* The seat of a spectator, and whose turn it is when it is nobody's. */
#define FXS_NO_SEAT UINT32_MAX
/* Whose turn it is when any player may move. */
#define FXS_ANY_SEAT (UINT32_MAX - 1)

/* It never grows. */
typedef struct fxs_bytes {
  FXS_POINTER(const void*, bytes);
  uint32_t byte_count;
  uint8_t reserved[4];
} fxs_bytes;

/* What one player does in one tick. FXS_SET_WORLD needs a preset here. */
typedef struct fxs_player_input {
  uint32_t size;
  uint32_t command_count;
  FXS_POINTER(const fxs_command*, commands);
  FXS_POINTER(const void*, bytes);       /* What is held, such as buttons. A guess or a filled-in input repeats them. */
  FXS_POINTER(const fxs_bytes*, orders); /* What must happen once. They are never guessed. */
  uint32_t byte_count;
  uint32_t order_count;
} fxs_player_input;

/* ---- Requests ---- */

/* The kinds of request, each with the members that it sets and how to answer it. They are bits, to make sets of. */
enum {
  FXS_REQUEST_NONE = 0,               /* The work is done. `taken` */
  FXS_REQUEST_BEFORE_STEP = 1 << 0,   /* `players`, `host_orders`. Give the world commands. */
  FXS_REQUEST_AFTER_STEP = 1 << 1,    /* Keep the score, from fxs_world_events. */
  FXS_REQUEST_REACT_TO_STEP = 1 << 2, /* fxs_answer_command, for each command that is to act at once */
  FXS_REQUEST_IS_AT_REST = 1 << 3,    /* fxs_answer with a flag. Unanswered: whether the world is settled. */
  FXS_REQUEST_SEAT_TO_MOVE = 1 << 4,  /* fxs_answer with a seat. Unanswered: FXS_ANY_SEAT. */
  FXS_REQUEST_SAVE = 1 << 5,          /* fxs_answer_bytes with all the game's own state */
  FXS_REQUEST_LOAD = 1 << 6,          /* `bytes` */
  FXS_REQUEST_EVENTS = 1 << 7,        /* `event_count`, `certainty`. For sounds and effects, by fxs_request_events. */
  /* A host makes these only if they are in its options' `ask`. */
  FXS_REQUEST_DIRECTOR = 1 << 8,      /* The commands that the world is given now are sent to every player. */
  FXS_REQUEST_PERMIT = 1 << 9,        /* `player`, and one command. fxs_answer with a flag. Unanswered: no. */
  FXS_REQUEST_PERMIT_BYTES = 1 << 10, /* `player`, `bytes`, `is_order`. The same. */
  FXS_REQUEST_MAY_PLAY = 1 << 11      /* fxs_answer with 0 leaves the ticks that are due for a later update. */
};

enum { FXS_CERTAINTY_CONFIRMED = 0, FXS_CERTAINTY_PREDICTED = 1, FXS_CERTAINTY_REPREDICTED = 2 };

/* One seat's part in a tick. It never grows. */
typedef struct fxs_seat_input {
  FXS_POINTER(const uint8_t*, bytes);
  FXS_POINTER(const fxs_bytes*, orders);
  uint32_t byte_count;
  uint32_t order_count;
  uint32_t command_count; /* They were applied already. fxs_request_commands gives them. */
  fxs_bool present;       /* The seat's player takes part in this tick. */
  fxs_bool filled_in;     /* The player missed the deadline. Every machine agrees on it. */
  fxs_bool guess;         /* This machine is predicting the input. */
  uint8_t reserved[1];
} fxs_seat_input;

/* What it points to is lent until the object is polled again or destroyed. */
typedef struct fxs_request {
  uint32_t kind; /* FXS_REQUEST_... */
  uint32_t player;
  fxs_world world;
  uint64_t tick;                               /* The world's tick count. For events, the count after their step. */
  FXS_POINTER(const fxs_seat_input*, players); /* By seat. */
  FXS_POINTER(const fxs_bytes*, host_orders);
  FXS_POINTER(const uint8_t*, bytes);
  uint32_t player_count;
  uint32_t host_order_count;
  uint32_t byte_count;
  uint32_t event_count;
  uint32_t certainty; /* FXS_CERTAINTY_... */
  fxs_bool is_order;
  fxs_bool taken; /* The last fxs_session_advance took its input. */
  uint8_t reserved[2];
} fxs_request;

/* Takes the last request as served, and works on until the next. Poll until the kind is FXS_REQUEST_NONE or the call
 * fails. An error in the work itself also ends it: the unfinished tick is undone, and is tried again the next time. */
fxs_status fxs_poll(uint64_t object, fxs_request* out, uint32_t out_size);

/* These two lend until the next poll, with the items as far apart as the size says. The second gives a seat's commands
 * before a step, or the one command that a player asks to have permitted. */
fxs_status fxs_request_events(uint64_t object, uint32_t event_size, const fxs_event** events, uint32_t* count);
fxs_status fxs_request_commands(uint64_t object, uint32_t player, uint32_t command_size, const fxs_command** commands,
                                uint32_t* count);

/* These give FXS_INVALID_STATE if the present request takes no such answer. The last two add to earlier answers. */
fxs_status fxs_answer(uint64_t object, uint32_t value);
fxs_status fxs_answer_bytes(uint64_t object, const void* bytes, size_t size);
fxs_status fxs_answer_command(uint64_t object, const fxs_command* command);
/* Says that the game could not serve the request. Poll on: the tick is undone, which takes a FXS_REQUEST_LOAD, and then
 * the poll gives FXS_GAME_FAILED with this reason. */
fxs_status fxs_answer_failure(uint64_t object, const char* reason);
/* Says that the request's command or bytes are bad. A permit's notice then has the reason, and a joining session is
 * refused. For any other request it is a failure, for which the poll gives FXS_INVALID_VALUE. */
fxs_status fxs_answer_refusal(uint64_t object, const char* reason);

/* ---- Packets and notices ----
 * The calls that take them lend them until the same call on the same object, or until that is destroyed. */

/* A message to deliver whole. It never grows. */
typedef struct fxs_packet {
  FXS_POINTER(const void*, bytes);
  uint32_t byte_count;
  uint32_t connection; /* From a host: the connection to send it on. */
  fxs_bool reliable;   /* It must arrive once and in order. The others may be lost, repeated or late. */
  fxs_bool last;       /* From a host: close the connection once this is delivered. */
  uint8_t reserved[6];
} fxs_packet;

/* The expected and the actual state, at the first tick where they differ. `size` is the library's. */
typedef struct fxs_desync {
  uint32_t size;
  fxs_bool has_game_byte;
  uint8_t reserved[3];
  uint64_t tick;                                       /* The count after the step. */
  uint64_t game_byte;                                  /* The offset of the first difference in the game's own bytes. */
  FXS_POINTER(const char*, text);                      /* All of it in one line. */
  FXS_POINTER(const fxs_difference*, difference);      /* In the worlds, or null. `value_a` is the expected one. */
  FXS_POINTER(const fxs_difference*, game_difference); /* In the game's named fields, or null. */
  fxs_bytes expected_snapshot;
  fxs_bytes actual_snapshot;
  fxs_bytes expected_game_bytes;
  fxs_bytes actual_game_bytes;
} fxs_desync;

enum {
  FXS_NOTICE_JOINED = 0,
  FXS_NOTICE_STARTED = 1,
  FXS_NOTICE_DROPPED = 2,
  FXS_NOTICE_REFUSED = 3,
  FXS_NOTICE_COMMAND_REFUSED = 4,
  FXS_NOTICE_DESYNC = 5,
  FXS_NOTICE_RECOVERED = 6,
  FXS_NOTICE_FINISHED = 7,
  FXS_NOTICE_PAUSED = 8,
  FXS_NOTICE_RESUMED = 9
};

/* Something to show or log. Skip the kinds that you do not know. */
typedef struct fxs_notice {
  uint32_t kind;   /* FXS_NOTICE_... */
  uint32_t player; /* FXS_NO_SEAT if it is about none. */
  uint64_t tick;
  FXS_POINTER(const char*, text);
  FXS_POINTER(const fxs_desync*, desync); /* On the host, with FXS_NOTICE_DESYNC. Otherwise null. */
} fxs_notice;

/* One connection over the last few seconds, or zeros until it is measured. It never grows. */
typedef struct fxs_link_stats {
  double ping_ms;
  double jitter_ms;
  double loss_in; /* These two are shares of the unreliable packets, from 0 to 1. */
  double loss_out;
} fxs_link_stats;

/* ---- A player's end of a match ---- */

/* Optional. */
typedef struct fxs_session_options {
  uint32_t size;
  uint32_t skip;                   /* The FXS_REQUEST_... that the game has no use for. */
  FXS_POINTER(const char*, token); /* Null or empty asks for an open seat. */
  uint64_t game_version;
  fxs_bool spectate;
  uint8_t reserved[7];
} fxs_session_options;

enum {
  FXS_SESSION_JOINING = 0,
  FXS_SESSION_WAITING = 1,
  FXS_SESSION_PLAYING = 2,
  FXS_SESSION_RECOVERING = 3,
  FXS_SESSION_FINISHED = 4,
  FXS_SESSION_LOST = 5,
  FXS_SESSION_REFUSED = 6
};

typedef struct fxs_session_info {
  uint32_t status; /* FXS_SESSION_... */
  uint32_t player; /* It, `player_count`, `token` and `own_bodies` are known once the session has joined. */
  uint32_t player_count;
  uint32_t own_body_count;
  FXS_POINTER(const fxs_body*, own_bodies); /* Lent, as are the next two. */
  FXS_POINTER(const char*, token);
  FXS_POINTER(const char*, reason); /* Why it is lost or refused. */
  uint64_t confirmed_tick;          /* The world is final up to this tick count. */
  uint64_t input_tick;              /* The tick that the next input will act in, unless it is late. */
  uint64_t rollbacks;
  fxs_fixed tick_fraction; /* How far the clock of fxs_session_ticks_due is into the next tick. Draw with it. */
  fxs_link_stats link;
  uint32_t lead; /* How many ticks this player's inputs are ahead of the match. */
  uint32_t input_delay;
  uint32_t turn; /* In a turn-based match: the seat that may move now, FXS_ANY_SEAT or FXS_NO_SEAT. */
  fxs_bool paused;
  fxs_bool needs_poll; /* Work is under way, or messages wait for a poll. */
  uint8_t reserved[2];
} fxs_session_info;

/* The host's state will replace the world's. */
fxs_status fxs_session_create(fxs_world world, const fxs_session_options* options, fxs_session* out);
/* These two never need the game, and may come at any time. They act at once, except that the host's state, and all that
 * follows it or comes during a poll loop, waits in order for the next poll. At most 65,536 messages wait. */
fxs_status fxs_session_receive(fxs_session session, const void* bytes, size_t size);
fxs_status fxs_session_disconnect(fxs_session session);
/* A clock that keeps in step with the match. Give it each frame's time, and advance as often as it says. */
fxs_status fxs_session_ticks_due(fxs_session session, double elapsed, uint32_t* out);
/* Starts one tick of the game's clock: poll next. `input` is optional. It is not taken if messages wait for a poll.
 * This and the next two give FXS_INVALID_STATE until the work that was started has been polled to its end. */
fxs_status fxs_session_advance(fxs_session session, const fxs_player_input* input);
/* Makes the packets that are due, and watches for silence. */
fxs_status fxs_session_update(fxs_session session, double elapsed);
/* Asks for the same seat again, on a new connection. Messages that wait are dropped. */
fxs_status fxs_session_reconnect(fxs_session session);
fxs_status fxs_session_take_packets(fxs_session session, const fxs_packet** packets, uint32_t* count);
fxs_status fxs_session_take_notices(fxs_session session, uint32_t notice_size, const fxs_notice** notices,
                                    uint32_t* count);
fxs_status fxs_session_get_info(fxs_session session, fxs_session_info* out, uint32_t out_size);

/* ---- The host ---- */

enum { FXS_SEAT_INPUT_DELAY = 1 << 0 };

typedef struct fxs_seat {
  uint32_t size;
  uint32_t body_count;
  uint64_t fields;
  FXS_POINTER(const char*, token);      /* The secret that claims the seat: 1 to 128 bytes, unique. */
  FXS_POINTER(const fxs_body*, bodies); /* The ones that its player may move. */
  uint32_t input_delay;                 /* Left out: the match's. */
  uint8_t reserved[4];
} fxs_seat;

enum {
  FXS_HOST_INPUT_DELAY = 1 << 0,
  FXS_HOST_LAST_TICK = 1 << 1,
  FXS_HOST_MAX_RECOVERIES = 1 << 2,
  FXS_HOST_MAX_SPEED = 1 << 3,
  FXS_HOST_INPUT_DEADLINE_MS = 1 << 4
};

/* As `input_deadline_ms`: the host waits for every input. */
#define FXS_NO_DEADLINE UINT32_MAX

/* docs/lockstep.md gives each option's meaning and default. */
typedef struct fxs_host_options {
  uint32_t size;
  uint32_t seat_count;
  uint64_t fields;
  FXS_POINTER(const fxs_seat*, seats);
  FXS_POINTER(const char*, spectator_token);
  uint64_t game_version;
  uint64_t last_tick;
  fxs_fixed max_speed;
  uint64_t turn_timeout_ms;
  uint32_t skip; /* The FXS_REQUEST_... that the game has no use for. */
  uint32_t ask;  /* Those of the host's own four that it is to make. */
  uint32_t players_to_start;
  uint32_t input_delay;
  uint32_t max_prediction;
  uint32_t timeout_ms;
  uint32_t max_ticks_per_second;
  uint32_t max_input_bytes;
  uint32_t max_recoveries;
  uint32_t max_commands_per_body;
  uint32_t input_deadline_ms;
  uint32_t max_spectators;
  fxs_bool open_seats;
  fxs_bool turn_based;
  fxs_bool keep_input_delay; /* Turns `adapt_input_delay` off. */
  uint8_t reserved[5];
} fxs_host_options;

typedef struct fxs_host_info {
  uint64_t seats_revision;    /* Changes whenever the bytes of fxs_host_save_seats do. */
  uint64_t max_message_bytes; /* The longest message that the host would take now. */
  uint32_t player_count;      /* The number of seats. */
  uint32_t connected_players;
  uint32_t turn; /* As a session's. */
  fxs_bool started;
  fxs_bool finished;
  fxs_bool paused;
  fxs_bool needs_poll; /* An update is under way. */
} fxs_host_info;

typedef struct fxs_seat_status {
  uint32_t connection; /* While it is connected. */
  uint32_t input_delay;
  uint64_t filled_in; /* How many of the seat's inputs have missed the deadline. */
  fxs_link_stats link;
  fxs_bool connected;
  uint8_t reserved[7];
} fxs_seat_status;

typedef struct fxs_spectator_status {
  uint32_t connection;
  uint8_t reserved[4];
  fxs_link_stats link;
} fxs_spectator_status;

/* `game_bytes` are the game's present state, as it would answer FXS_REQUEST_SAVE. */
fxs_status fxs_host_create(fxs_world world, const fxs_host_options* options, const void* game_bytes, size_t size,
                           fxs_host* out);

/* Starts to play the ticks that are due, and to make the packets: poll next. This and the next three give
 * FXS_INVALID_STATE until an earlier update has been polled to its end. */
fxs_status fxs_host_update(fxs_host host, double elapsed);
/* Safe for untrusted bytes, and never needs the game. A connection is a number of your choice. */
fxs_status fxs_host_receive(fxs_host host, uint32_t connection, const void* bytes, size_t size);
/* Adds the match's inputs and the game's state to a recording of the host's world. A `recorder` of 0 stops that. */
fxs_status fxs_host_record(fxs_host host, fxs_recorder recorder);
/* For a new host that nobody has joined. Safe for damaged bytes. */
fxs_status fxs_host_load_seats(fxs_host host, const void* bytes, size_t size);

/* These two end the match. They give FXS_INVALID_STATE in the middle of a tick, which is over by its events. */
fxs_status fxs_host_finish(fxs_host host);
fxs_status fxs_host_abandon(fxs_host host, const char* reason);

/* The rest may also come while a request is served. */
fxs_status fxs_host_disconnect(fxs_host host, uint32_t connection);
fxs_status fxs_host_pause(fxs_host host);
fxs_status fxs_host_resume(fxs_host host);
/* Sends a seat's player away, and closes the seat until it is handed over. */
fxs_status fxs_host_kick(fxs_host host, uint32_t player, const char* reason);
fxs_status fxs_host_kick_spectator(fxs_host host, uint32_t connection, const char* reason);
/* Sends a seat's player away, and keeps the seat for a new token. A null or empty `token` makes a random one. */
fxs_status fxs_host_hand_over(fxs_host host, uint32_t player, const char* token);
/* Lends a seat's present token, or with FXS_NO_SEAT the spectators'. */
fxs_status fxs_host_token(fxs_host host, uint32_t player, const char** token);
fxs_status fxs_host_set_input_delay(fxs_host host, uint32_t player, uint32_t ticks);
/* Gives every machine these bytes in `host_orders`: from the director in its tick, or else in the next. */
fxs_status fxs_host_send_order(fxs_host host, const void* bytes, size_t size);
/* Lends what a restarted host needs besides the world, the game and the options. The bytes hold the tokens. */
fxs_status fxs_host_save_seats(fxs_host host, const void** bytes, size_t* size);
fxs_status fxs_host_take_packets(fxs_host host, const fxs_packet** packets, uint32_t* count);
fxs_status fxs_host_take_notices(fxs_host host, uint32_t notice_size, const fxs_notice** notices, uint32_t* count);
/* Whether a connection's first message asks for a seat of this match. */
fxs_status fxs_host_expects(fxs_host host, const void* bytes, size_t size, fxs_bool* out);
fxs_status fxs_host_get_info(fxs_host host, fxs_host_info* out, uint32_t out_size);
fxs_status fxs_host_seat(fxs_host host, uint32_t player, fxs_seat_status* out, uint32_t out_size);
fxs_status fxs_host_spectators(fxs_host host, fxs_spectator_status* out, uint32_t out_size, uint32_t capacity,
                               uint32_t* total);

/* ---- The sync test ---- */

/* Each rollback goes `depth` ticks back, from 1 to 256. `skip` and `game_bytes` are as for a host. */
fxs_status fxs_sync_test_create(fxs_world world, uint32_t depth, uint32_t skip, const void* game_bytes, size_t size,
                                fxs_sync_test* out);
/* Starts to play one tick with an input for each player, to roll back and to play again: poll next. */
fxs_status fxs_sync_test_step(fxs_sync_test test, const fxs_player_input* players, uint32_t count);
/* Once a step has been polled to its end: lends, until the next, what differed when it played again, or null. */
fxs_status fxs_sync_test_desync(fxs_sync_test test, const fxs_desync** out);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
