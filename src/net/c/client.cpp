#include "net/c/net_boundary.hpp"
#include "net/transport/dialer.hpp"

namespace fixstep::detail::capi {
namespace {

static_assert(static_cast<int>(net::ClientStatus::Failed) == FXS_CLIENT_FAILED);
static_assert(static_cast<int>(LockstepSession::Status::Refused) == FXS_SESSION_REFUSED);

class ClientObject final : public NetObject, private net::SessionPort {
 private:
  fxs_session session_;

 public:
  ClientObject(fxs_session session, net::ClientOptions options)
      : session_(session), dialer(*this, std::move(options)) {}

  net::Dialer dialer;

 private:
  void receive(std::span<const uint8_t> bytes) override {
    check_engine(fxs_session_receive(session_, bytes.data(), bytes.size()));
  }
  void disconnect() override { check_engine(fxs_session_disconnect(session_)); }
  void reconnect() override { check_engine(fxs_session_reconnect(session_)); }
  std::vector<Packet> take_packets() override { return packets_from(fxs_session_take_packets, session_); }
  [[nodiscard]] LockstepSession::Status status() const override {
    return static_cast<LockstepSession::Status>(info().status);
  }
  [[nodiscard]] std::string token() const override { return text_or_empty(info().token); }

  [[nodiscard]] fxs_session_info info() const {
    fxs_session_info found{};
    check_engine(fxs_session_get_info(session_, &found, sizeof found));
    return found;
  }
};

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep::detail::capi;

fxs_status fxs_client_create(fxs_session session, const fxs_client_options* options, fxs_client* out) {
  return net_guarded([&] {
    const fxs_client_options given = read_input(options, "options");
    fxs_client& handle = required(out, "out");
    fixstep::net::ClientOptions chosen{.address = &required(given.address, "address"),
                                       .server_key = text_or_empty(given.server_key),
                                       .trusted_certificates = path_or_empty(given.trusted_certificates),
                                       .allow_unencrypted = given.allow_unencrypted != 0};
    if (given.patience_ms != 0) chosen.patience = std::chrono::milliseconds{given.patience_ms};
    handle = issue_net_handle(std::make_shared<ClientObject>(session, std::move(chosen)));
  });
}

fxs_status fxs_client_receive(fxs_client client, uint32_t wait_ms) {
  return with_net_object<ClientObject>(
      client, "client", [&](ClientObject& object) { object.dialer.receive(std::chrono::milliseconds{wait_ms}); });
}

fxs_status fxs_client_send(fxs_client client) {
  return with_net_object<ClientObject>(client, "client", [](ClientObject& object) { object.dialer.send(); });
}

fxs_status fxs_client_get_info(fxs_client client, fxs_client_info* out, uint32_t out_size) {
  return with_net_object<ClientObject>(client, "client", [&](const ClientObject& object) {
    thread_local std::string lent;
    lent = object.dialer.reason();
    Output{out, out_size}.write({.reason = lent.c_str(), .status = static_cast<uint32_t>(object.dialer.status())});
  });
}
