#include "net/transport/dialer.hpp"

namespace fixstep::net {

class Client::Impl final : private detail::net::SessionPort {
 public:
  Impl(LockstepSession& session, ClientOptions options) : session_(session), dialer_(*this, std::move(options)) {}

 private:
  friend class Client;

  void receive(std::span<const uint8_t> bytes) override { session_.receive(bytes); }
  void disconnect() override { session_.disconnect(); }
  void reconnect() override { session_.reconnect(); }
  std::vector<Packet> take_packets() override { return session_.take_packets(); }
  [[nodiscard]] LockstepSession::Status status() const override { return session_.status(); }
  [[nodiscard]] std::string token() const override { return session_.token(); }

  LockstepSession& session_;
  detail::net::Dialer dialer_;
};

Client::Client(LockstepSession& session, ClientOptions options)
    : impl_(std::make_unique<Impl>(session, std::move(options))) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

void Client::receive(std::chrono::milliseconds wait) { impl_->dialer_.receive(wait); }
void Client::send() { impl_->dialer_.send(); }
ClientStatus Client::status() const { return impl_->dialer_.status(); }
const std::string& Client::reason() const { return impl_->dialer_.reason(); }

}  // namespace fixstep::net
