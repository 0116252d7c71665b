#pragma once

#include <unordered_map>

#include "net/transport/address.hpp"
#include "net/transport/transport.hpp"

struct _ENetHost;
struct _ENetPeer;

namespace fixstep::detail::net {

/// One UDP socket and its ENet connections, unencrypted. Both constructors throw Error if the socket cannot be opened.
/// A connection that is given messages never times out here: the host and the session know the match's timeout.
class Endpoint final : public Transport {
 public:
  /// Listens. Port 0 takes any that is free.
  Endpoint(const Address& own, size_t max_connections);
  /// Starts to open connection 1.
  explicit Endpoint(const Address& server);
  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;
  ~Endpoint() override;

  void poll(milliseconds wait, std::vector<Arrival>& arrivals) override;
  void send(Packet packet) override;
  void flush() override;
  void cut(uint32_t connection) override;
  void limit_messages(size_t bytes) override;
  [[nodiscard]] bool delivering(uint32_t connection) const override;
  [[nodiscard]] size_t backlog(uint32_t connection) const override;
  [[nodiscard]] uint16_t port() const override;

  /// Asks for socket buffers of this size. Returns the size of the receive buffer that the system granted.
  size_t request_buffers(size_t bytes);

 private:
  /// What is kept for each of ENet's peers.
  struct Slot {
    uint32_t connection = 0;
    uint32_t last_sent = 0;  ///< On ENet's clock.
    size_t backlog = 0;      ///< Each packet takes itself off as ENet frees it, which may be after its connection.
  };

  Slot& slot_of(const _ENetPeer* peer);
  void set_timers();

  _ENetHost* host_ = nullptr;
  std::vector<Slot> slots_;
  std::unordered_map<uint32_t, _ENetPeer*> peers_;
  uint32_t next_connection_ = 1;
  uint32_t timers_set_at_ = 0;
};

}  // namespace fixstep::detail::net
