#include "capi/host_options.hpp"

#include "capi/field_readers.hpp"
#include "fixstep/limits.hpp"
#include "lockstep/protocol.hpp"

namespace fixstep::detail::capi {
namespace {

LockstepSeat read_seat(fxs_seat c) {
  LockstepSeat seat{text_or_empty(c.token), read_list<BodyId>("bodies", c.bodies, c.body_count, limits::bodies)};
  if (take_bit("input_delay", c.fields, FXS_SEAT_INPUT_DELAY, c.input_delay)) seat.input_delay = c.input_delay;
  require_no_bits("fields", c.fields);
  require_zeros("reserved", c.reserved);
  return seat;
}

}  // namespace

LockstepOptions read_host_options(fxs_host_options c) {
  using std::chrono::milliseconds;
  LockstepOptions options{.open_seats = c.open_seats != 0,
                          .game_version = c.game_version,
                          .max_prediction = c.max_prediction,
                          .adapt_input_delay = c.keep_input_delay == 0,
                          .max_spectators = c.max_spectators,
                          .spectator_token = text_or_empty(c.spectator_token),
                          .turn_based = c.turn_based != 0};
  require_count("seats", c.seat_count, 1, lockstep::max_players);
  for (size_t i = 0; i < items(c.seats, c.seat_count, "seats").size(); ++i) {
    within_field([&] { return item_name("seats", i); },
                 [&] { options.seats.push_back(read_seat(read_input(input_at(c.seats, i, ""), ""))); });
  }

  if (c.players_to_start != 0) options.players_to_start = c.players_to_start;
  if (c.timeout_ms != 0) options.timeout = milliseconds{c.timeout_ms};
  if (c.max_ticks_per_second != 0) options.max_ticks_per_second = c.max_ticks_per_second;
  if (c.max_input_bytes != 0) options.max_input_bytes = c.max_input_bytes;
  if (c.max_commands_per_body != 0) options.max_commands_per_body = c.max_commands_per_body;
  if (c.turn_timeout_ms != 0) options.turn_timeout = milliseconds{std::min<uint64_t>(c.turn_timeout_ms, INT64_MAX)};

  if (take_bit("input_delay", c.fields, FXS_HOST_INPUT_DELAY, c.input_delay)) options.input_delay = c.input_delay;
  if (take_bit("last_tick", c.fields, FXS_HOST_LAST_TICK, c.last_tick)) options.last_tick = c.last_tick;
  if (take_bit("max_recoveries", c.fields, FXS_HOST_MAX_RECOVERIES, c.max_recoveries))
    options.max_recoveries = c.max_recoveries;
  if (take_bit("max_speed", c.fields, FXS_HOST_MAX_SPEED, c.max_speed)) options.max_speed = from_c(c.max_speed);
  if (take_bit("input_deadline_ms", c.fields, FXS_HOST_INPUT_DEADLINE_MS, c.input_deadline_ms)) {
    options.input_deadline = milliseconds{c.input_deadline_ms};
    if (c.input_deadline_ms == FXS_NO_DEADLINE) options.input_deadline.reset();
  }
  require_no_bits("fields", c.fields);
  require_zeros("reserved", c.reserved);
  return options;
}

}  // namespace fixstep::detail::capi
