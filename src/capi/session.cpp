#include <deque>

#include "capi/field_readers.hpp"
#include "capi/field_writers.hpp"
#include "capi/lockstep_values.hpp"
#include "capi/polling.hpp"
#include "lockstep/protocol.hpp"
#include "lockstep/suspendable.hpp"

namespace fixstep::detail::capi {
namespace {

static_assert(FXS_SESSION_REFUSED == static_cast<int>(LockstepSession::Status::Refused));

class SessionObject final : public PolledObject {
 public:
  static constexpr Kind kind{"session", &PolledObject::kind};

  SessionObject(fxs_world own_world, const fxs_session_options& options)
      : PolledObject(kind, own_world),
        session(lockstep::Suspendable::session(
            world, make_link(options.skip),
            {text_or_empty(options.token), options.game_version, options.spectate != 0})) {}
  ~SessionObject() override {
    const std::lock_guard lock{mutex()};
    stop();
  }

  void receive(std::span<const uint8_t> bytes) {
    if (!needs_poll() && !lockstep::starts_as_welcome(bytes)) return session.receive(bytes);
    if (backlog_.size() >= most_waiting)
      refuse(ErrorCode::LimitExceeded, "session", "65536 messages wait for a poll already");
    backlog_.emplace_back(std::in_place, bytes.begin(), bytes.end());
  }

  void disconnect() {
    if (!needs_poll()) return session.disconnect();
    if (backlog_.empty() || backlog_.back()) backlog_.emplace_back();
  }

  void reconnect() {
    require_idle();
    backlog_.clear();
    session.reconnect();
  }

  void advance(const fxs_player_input* input) {
    require_idle();
    read_player_input(input, input_);
    taken_ = false;
    // An input that was made before the host's state was loaded may name the wrong seat or bodies.
    advancing_ = backlog_.empty();
    start();
  }

  [[nodiscard]] bool needs_poll() const { return busy() || has_backlog(); }

  LockstepSession session;
  Mail mail;

 private:
  static constexpr size_t most_waiting = 65'536;

  [[nodiscard]] bool has_backlog() const override { return !backlog_.empty(); }

  lockstep::Task<> work() override {
    if (std::exchange(advancing_, false)) taken_ = co_await lockstep::Suspendable::advance(session, input_);
    while (!backlog_.empty()) {
      const std::optional<lockstep::Bytes> message = std::move(backlog_.front());
      backlog_.pop_front();
      if (message) {
        co_await lockstep::Suspendable::receive(session, *message);
      } else {
        session.disconnect();
      }
    }
  }

  /// The messages that wait for a poll. An empty entry is the closing of the connection.
  std::deque<std::optional<lockstep::Bytes>> backlog_;
  PlayerInput input_;
  bool advancing_ = false;
};

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_session_create(fxs_world world, const fxs_session_options* options, fxs_session* out) {
  return guarded([&] {
    fxs_session& handle = required(out, "out");
    const fxs_session_options c = options != nullptr ? read_input(options, "options") : fxs_session_options{};
    require_zeros("reserved", c.reserved);
    handle = issue_handle(std::make_shared<SessionObject>(world, c));
  });
}

fxs_status fxs_session_receive(fxs_session session, const void* bytes, size_t size) {
  return with_object<SessionObject>(session, [&](SessionObject& own) { own.receive(bytes_in(bytes, size)); });
}

fxs_status fxs_session_disconnect(fxs_session session) {
  return with_object<SessionObject>(session, [](SessionObject& own) { own.disconnect(); });
}

fxs_status fxs_session_ticks_due(fxs_session session, double elapsed, uint32_t* out) {
  return with_object<SessionObject>(session, [&](SessionObject& own) {
    uint32_t& due = required(out, "out");
    due = own.session.ticks_due(from_seconds(elapsed));
  });
}

fxs_status fxs_session_advance(fxs_session session, const fxs_player_input* input) {
  return with_object<SessionObject>(session, [&](SessionObject& own) { own.advance(input); });
}

fxs_status fxs_session_update(fxs_session session, double elapsed) {
  return with_object<SessionObject>(session, [&](SessionObject& own) {
    own.require_idle();
    own.session.update(from_seconds(elapsed));
  });
}

fxs_status fxs_session_reconnect(fxs_session session) {
  return with_object<SessionObject>(session, [](SessionObject& own) { own.reconnect(); });
}

fxs_status fxs_session_take_packets(fxs_session session, const fxs_packet** packets, uint32_t* count) {
  return with_object<SessionObject>(session,
                                    [&](SessionObject& own) { own.mail.take_packets(own.session, packets, count); });
}

fxs_status fxs_session_take_notices(fxs_session session, uint32_t notice_size, const fxs_notice** notices,
                                    uint32_t* count) {
  return with_object<SessionObject>(
      session, [&](SessionObject& own) { own.mail.take_notices(own.session, notice_size, notices, count); });
}

fxs_status fxs_session_get_info(fxs_session session, fxs_session_info* out, uint32_t out_size) {
  return with_object<SessionObject>(session, [&](const SessionObject& object) {
    thread_local std::vector<fxs_body> bodies;
    thread_local std::string token;
    thread_local std::string reason;
    const Output output{out, out_size};
    const LockstepSession& own = object.session;
    bodies.clear();
    for (const BodyId body : own.own_bodies()) bodies.push_back(to_c(body));
    token = own.token();
    reason = own.reason();
    output.write({.status = static_cast<uint32_t>(own.status()),
                  .player = own.player(),
                  .player_count = own.player_count(),
                  .own_body_count = count_of(bodies),
                  .own_bodies = bodies.data(),
                  .token = token.c_str(),
                  .reason = reason.c_str(),
                  .confirmed_tick = own.confirmed_tick(),
                  .input_tick = own.input_tick(),
                  .rollbacks = own.rollbacks(),
                  .tick_fraction = to_c(own.tick_fraction()),
                  .link = link_to_c(own.link()),
                  .lead = own.lead(),
                  .input_delay = own.input_delay(),
                  .turn = own.turn(),
                  .paused = own.paused(),
                  .needs_poll = object.needs_poll()});
  });
}
