#include <map>

#include "net/transport/gateway.hpp"

namespace fixstep::net {
namespace {

class HostAdapter final : public detail::net::HostPort {
 public:
  explicit HostAdapter(LockstepHost& host) : host_(host) {}

  void receive(uint32_t connection, std::span<const uint8_t> bytes) override { host_.receive(connection, bytes); }
  void disconnect(uint32_t connection) override { host_.disconnect(connection); }
  std::vector<Packet> take_packets() override { return host_.take_packets(); }
  [[nodiscard]] bool expects(std::span<const uint8_t> first) const override { return host_.expects(first); }
  [[nodiscard]] size_t max_message_bytes() const override { return host_.max_message_bytes(); }
  [[nodiscard]] bool finished() const override { return host_.finished(); }

 private:
  LockstepHost& host_;
};

}  // namespace

class Listener::Impl {
 public:
  explicit Impl(const ListenOptions& options) : gateway(options) {}

  std::map<const LockstepHost*, HostAdapter> hosts;
  detail::net::Gateway gateway;
};

Listener::Listener(const ListenOptions& options) : impl_(std::make_unique<Impl>(options)) {}
Listener::Listener(Listener&& other) noexcept = default;
Listener& Listener::operator=(Listener&& other) noexcept = default;
Listener::~Listener() = default;

void Listener::add(LockstepHost& host) {
  const auto [entry, added] = impl_->hosts.try_emplace(&host, host);
  if (!added) throw Error(ErrorCode::Duplicate, "host", "was added already");
  impl_->gateway.add(entry->second);
}

void Listener::remove(LockstepHost& host) {
  if (const auto entry = impl_->hosts.extract(&host)) impl_->gateway.remove(entry.mapped());
}

void Listener::receive(std::chrono::milliseconds wait) { impl_->gateway.receive(wait); }
void Listener::send() { impl_->gateway.send(); }
std::vector<std::string> Listener::take_warnings() { return impl_->gateway.take_warnings(); }
const ListenInfo& Listener::info() const { return impl_->gateway.info(); }
bool Listener::delivering() const { return impl_->gateway.delivering(); }

}  // namespace fixstep::net
