#pragma once

#include <memory>
#include <unordered_map>

#include "net/transport/deadlines.hpp"
#include "net/transport/secure_channel.hpp"

namespace fixstep::detail::net {

/// Encrypts another transport's connections. One opens only when its keys are agreed.
class SecureTransport final : public Transport {
 public:
  /// A server's.
  SecureTransport(std::unique_ptr<Transport> plain, const KeyPair& server);
  /// A client's. With an empty fingerprint it takes any server.
  SecureTransport(std::unique_ptr<Transport> plain, std::string fingerprint);

  void poll(milliseconds wait, std::vector<Arrival>& arrivals) override;
  void send(Packet packet) override;
  void flush() override { plain_->flush(); }
  void cut(uint32_t connection) override;
  void limit_messages(size_t bytes) override { plain_->limit_messages(bytes + SecureChannel::overhead); }
  [[nodiscard]] bool delivering(uint32_t connection) const override { return plain_->delivering(connection); }
  [[nodiscard]] size_t backlog(uint32_t connection) const override { return plain_->backlog(connection); }
  [[nodiscard]] uint16_t port() const override { return plain_->port(); }

 private:
  void take(Arrival& arrival, std::vector<Arrival>& arrivals);
  void agree_keys(const Arrival& arrival, std::vector<Arrival>& arrivals);
  void refuse(uint32_t connection, std::string cause, bool hopeless, std::vector<Arrival>& arrivals);

  std::unique_ptr<Transport> plain_;
  KeyPair own_;
  std::optional<std::string> expected_;  ///< A client's: the server's fingerprint.
  Deadlines handshakes_{handshake_limit};
  std::unordered_map<uint32_t, SecureChannel> channels_;
  std::vector<Arrival> unopened_;
  Stopwatch stopwatch_;
};

}  // namespace fixstep::detail::net
