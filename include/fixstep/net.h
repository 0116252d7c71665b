/* Sockets for the C API's sessions and hosts: encrypted UDP, and WebSocket with TLS. They are in a library of their
 * own, fixstep_c_net, so that a game without them needs no more than fixstep. docs/networking.md is the manual, and
 * the rules at the top of fixstep.h hold here too. No call here needs the game, and none starts a poll. */
#ifndef FIXSTEP_NET_H
#define FIXSTEP_NET_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): C99. */
#include "fixstep.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t fxs_client;
typedef uint64_t fxs_listener;

/* Closes a client or a listener. Its session or its hosts stay. */
fxs_status fxs_net_destroy(uint64_t object);

/* ---- A player's connection ---- */

typedef struct fxs_client_options {
  uint32_t size;
  uint32_t patience_ms;                 /* How long to try to get a seat, at first and after a loss. 0 is 10,000. */
  FXS_POINTER(const char*, address);    /* "HOST:PORT" for UDP, "wss://HOST[:PORT][/PATH]" or "ws://...". */
  FXS_POINTER(const char*, server_key); /* Optional, for UDP. Without it, the one in the session's token. */
  FXS_POINTER(const char*, trusted_certificates); /* Optional, for wss: a PEM file in place of the system's. */
  fxs_bool allow_unencrypted;                     /* Allows ws:// to another machine. */
  uint8_t reserved[7];
} fxs_client_options;

enum {
  FXS_CLIENT_CONNECTING = 0,
  FXS_CLIENT_CONNECTED = 1,
  FXS_CLIENT_CLOSED = 2, /* The session is finished or refused. */
  FXS_CLIENT_FAILED = 3
};

typedef struct fxs_client_info {
  FXS_POINTER(const char*, reason); /* Lent: why it failed. */
  uint32_t status;                  /* FXS_CLIENT_... */
  uint8_t reserved[4];
} fxs_client_info;

/* Looks up the name, which blocks, and starts to connect. It connects again by itself whenever the server is lost. */
fxs_status fxs_client_create(fxs_session session, const fxs_client_options* options, fxs_client* out);
/* In each frame: receive, then advance and update the session, then send. It waits only if nothing has arrived. */
fxs_status fxs_client_receive(fxs_client client, uint32_t wait_ms);
fxs_status fxs_client_send(fxs_client client);
fxs_status fxs_client_get_info(fxs_client client, fxs_client_info* out, uint32_t out_size);

/* ---- A server's sockets ---- */

enum { FXS_LISTEN_PORT = 1 << 0, FXS_LISTEN_WEBSOCKET_PORT = 1 << 1 };

/* As a port: none is opened. */
#define FXS_NO_PORT UINT32_MAX

/* Optional, as are all its pointers. docs/networking.md gives each option's meaning and default. */
typedef struct fxs_listen_options {
  uint32_t size;
  uint32_t max_players;
  uint64_t fields;
  FXS_POINTER(const char*, address);
  FXS_POINTER(const char*, certificate);
  FXS_POINTER(const char*, private_key);
  FXS_POINTER(const char*, key_file);
  FXS_POINTER(const char*, origins); /* With commas between them. */
  uint32_t port;
  uint32_t websocket_port;
  fxs_bool behind_proxy;
  uint8_t reserved[7];
} fxs_listen_options;

typedef struct fxs_listener_info {
  FXS_POINTER(const char*, key); /* Lent: what players give as `server_key`. */
  uint32_t port;                 /* These two may be FXS_NO_PORT. */
  uint32_t websocket_port;
  fxs_bool delivering; /* A match's end is still on its way to a player. */
  uint8_t reserved[7];
} fxs_listener_info;

fxs_status fxs_listener_create(const fxs_listen_options* options, fxs_listener* out);
/* Lends a random token for a seat. It also holds the server's key, so a player needs nothing else. */
fxs_status fxs_listener_make_token(fxs_listener listener, const char** token);
/* A connection goes to the host that expects its token. A host that is destroyed is removed by itself. */
fxs_status fxs_listener_add(fxs_listener listener, fxs_host host);
/* Sends the host's last packets, and closes its other connections. */
fxs_status fxs_listener_remove(fxs_listener listener, fxs_host host);
/* In each frame: receive, then update each host and poll it to the end, then send. */
fxs_status fxs_listener_receive(fxs_listener listener, uint32_t wait_ms);
fxs_status fxs_listener_send(fxs_listener listener);
/* Lends the next line for the log, or null: why a connection was turned away, or what may slow the server. */
fxs_status fxs_listener_take_warning(fxs_listener listener, const char** text);
fxs_status fxs_listener_get_info(fxs_listener listener, fxs_listener_info* out, uint32_t out_size);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
