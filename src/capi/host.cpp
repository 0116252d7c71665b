#include "capi/field_readers.hpp"
#include "capi/host_options.hpp"
#include "capi/lockstep_values.hpp"
#include "capi/polling.hpp"
#include "capi/recorder_object.hpp"
#include "lockstep/suspendable.hpp"

namespace fixstep::detail::capi {
namespace {

class HostObject final : public PolledObject {
 public:
  static constexpr Kind kind{"host", &PolledObject::kind};

  explicit HostObject(fxs_world own_world) : PolledObject(kind, own_world) {}
  ~HostObject() override {
    const std::lock_guard lock{mutex()};
    stop();
    host.reset();
  }

  void open(const fxs_host_options& options, std::span<const uint8_t> game_bytes) {
    const std::lock_guard lock{mutex()};
    host = lockstep::Suspendable::host(world, make_link(options.skip, options.ask), read_host_options(options),
                                       {game_bytes.begin(), game_bytes.end()});
    player_count = options.seat_count;
  }

  LockstepHost& idle() {
    require_idle();
    return *host;
  }

  LockstepHost& between_ticks() {
    if (in_mid_tick()) refuse(ErrorCode::InvalidState, "host", "is in the middle of a tick");
    return *host;
  }

  std::shared_ptr<RecorderObject> recorder;
  std::optional<LockstepHost> host;
  uint32_t player_count = 0;
  ElapsedTime elapsed{};
  Mail mail;

 private:
  lockstep::Task<> work() override { return lockstep::Suspendable::update(*host, elapsed); }
};

template <class Call>
fxs_status with_host(fxs_host host, const Call& call) noexcept {
  return with_object<HostObject>(host, call);
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_host_create(fxs_world world, const fxs_host_options* options, const void* game_bytes, size_t size,
                           fxs_host* out) {
  return guarded([&] {
    fxs_host& handle = required(out, "out");
    const auto object = std::make_shared<HostObject>(world);
    object->open(read_input(options, "options"), bytes_in(game_bytes, size, "game_bytes"));
    handle = issue_handle(object);
  });
}

fxs_status fxs_host_record(fxs_host host, fxs_recorder recorder) {
  // Out here, since a recorder's destructor takes the world's lock.
  std::shared_ptr<RecorderObject> other;
  return with_host(host, [&](HostObject& own) {
    if (recorder != 0) other = find_object<RecorderObject>(recorder);
    if (other && other->home != own.home) refuse(ErrorCode::InvalidValue, "recorder", "records another world");
    own.idle().record(other ? &*other->recorder : nullptr);
    own.recorder.swap(other);
  });
}

fxs_status fxs_host_update(fxs_host host, double elapsed) {
  return with_host(host, [&](HostObject& own) {
    own.require_idle();
    own.elapsed = from_seconds(elapsed);
    own.start();
  });
}

fxs_status fxs_host_receive(fxs_host host, uint32_t connection, const void* bytes, size_t size) {
  return with_host(host, [&](HostObject& own) { own.idle().receive(connection, bytes_in(bytes, size)); });
}

fxs_status fxs_host_load_seats(fxs_host host, const void* bytes, size_t size) {
  return with_host(host, [&](HostObject& own) { own.idle().load_seats(bytes_in(bytes, size)); });
}

fxs_status fxs_host_finish(fxs_host host) {
  return with_host(host, [](HostObject& own) { own.between_ticks().finish(); });
}

fxs_status fxs_host_abandon(fxs_host host, const char* reason) {
  return with_host(host, [&](HostObject& own) { own.between_ticks().abandon(&required(reason, "reason")); });
}

fxs_status fxs_host_disconnect(fxs_host host, uint32_t connection) {
  return with_host(host, [&](HostObject& own) { own.host->disconnect(connection); });
}

fxs_status fxs_host_pause(fxs_host host) {
  return with_host(host, [](HostObject& own) { own.host->pause(); });
}

fxs_status fxs_host_resume(fxs_host host) {
  return with_host(host, [](HostObject& own) { own.host->resume(); });
}

fxs_status fxs_host_kick(fxs_host host, uint32_t player, const char* reason) {
  return with_host(host, [&](HostObject& own) { own.host->kick(player, &required(reason, "reason")); });
}

fxs_status fxs_host_kick_spectator(fxs_host host, uint32_t connection, const char* reason) {
  return with_host(host, [&](HostObject& own) { own.host->kick_spectator(connection, &required(reason, "reason")); });
}

fxs_status fxs_host_hand_over(fxs_host host, uint32_t player, const char* token) {
  return with_host(host, [&](HostObject& own) { own.host->hand_over(player, text_or_empty(token)); });
}

fxs_status fxs_host_token(fxs_host host, uint32_t player, const char** token) {
  return with_host(host, [&](HostObject& own) {
    thread_local std::string lent;
    const char*& result = required(token, "token");
    lent = own.host->token(player);
    result = lent.c_str();
  });
}

fxs_status fxs_host_set_input_delay(fxs_host host, uint32_t player, uint32_t ticks) {
  return with_host(host, [&](HostObject& own) { own.host->set_input_delay(player, ticks); });
}

fxs_status fxs_host_send_order(fxs_host host, const void* bytes, size_t size) {
  return with_host(host, [&](HostObject& own) { own.host->send_order(bytes_in(bytes, size)); });
}

fxs_status fxs_host_save_seats(fxs_host host, const void** bytes, size_t* size) {
  return with_host(host, [&](HostObject& own) {
    thread_local std::vector<uint8_t> lent;
    const ByteOutput output{bytes, size};
    output.lend(lent = own.host->save_seats());
  });
}

fxs_status fxs_host_take_packets(fxs_host host, const fxs_packet** packets, uint32_t* count) {
  return with_host(host, [&](HostObject& own) { own.mail.take_packets(*own.host, packets, count); });
}

fxs_status fxs_host_take_notices(fxs_host host, uint32_t notice_size, const fxs_notice** notices, uint32_t* count) {
  return with_host(host, [&](HostObject& own) { own.mail.take_notices(*own.host, notice_size, notices, count); });
}

fxs_status fxs_host_expects(fxs_host host, const void* bytes, size_t size, fxs_bool* out) {
  return with_host(host, [&](HostObject& own) { required(out, "out") = own.host->expects(bytes_in(bytes, size)); });
}

fxs_status fxs_host_get_info(fxs_host host, fxs_host_info* out, uint32_t out_size) {
  return with_host(host, [&](HostObject& own) {
    const Output output{out, out_size};
    output.write({.seats_revision = own.host->seats_revision(),
                  .max_message_bytes = own.host->max_message_bytes(),
                  .player_count = own.player_count,
                  .connected_players = own.host->connected_players(),
                  .turn = own.host->turn(),
                  .started = own.host->started(),
                  .finished = own.host->finished(),
                  .paused = own.host->paused(),
                  .needs_poll = own.busy()});
  });
}

fxs_status fxs_host_seat(fxs_host host, uint32_t player, fxs_seat_status* out, uint32_t out_size) {
  return with_host(host, [&](HostObject& own) {
    const SeatStatus seat = own.host->seat(player);
    Output{out, out_size}.write(
        {seat.connection, seat.input_delay, seat.filled_in, link_to_c(seat.link), seat.connected});
  });
}

fxs_status fxs_host_spectators(fxs_host host, fxs_spectator_status* out, uint32_t out_size, uint32_t capacity,
                               uint32_t* total) {
  return with_host(host, [&](HostObject& own) {
    const Output output{out, out_size, capacity};
    uint32_t& result = required(total, "total");
    result = output.fill(own.host->spectators(), [](const SpectatorStatus& spectator) {
      return fxs_spectator_status{.connection = spectator.connection, .link = link_to_c(spectator.link)};
    });
  });
}
