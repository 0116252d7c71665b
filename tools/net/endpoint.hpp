#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "fixstep/lockstep.hpp"

struct _ENetHost;
struct _ENetPeer;

namespace fixstep::net {

using std::chrono::milliseconds;

/// An IPv4 address or a name, and a port.
struct Address {
  std::string host = "127.0.0.1";
  uint16_t port = 0;
};

/// Reads "HOST:PORT". Throws Error for anything else.
Address parse_address(const std::string& text);
bool is_loopback(const Address& address);

struct Arrival {
  enum class Kind : uint8_t { Opened, Message, Closed };

  Kind kind = Kind::Message;
  uint32_t connection = 0;  ///< From 1, and never used again.
  std::vector<uint8_t> bytes;
};

/// One UDP socket and its ENet connections. Both constructors throw Error if they cannot have it.
class Endpoint {
 public:
  /// Listens. Port 0 takes any that is free.
  Endpoint(const Address& own, size_t max_connections);
  /// Starts to open connection 1.
  explicit Endpoint(const Address& server);
  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;
  ~Endpoint();

  /// Sends what is queued, and waits up to `wait` for something to arrive. A flood cannot keep it from returning.
  std::vector<Arrival> poll(milliseconds wait);
  /// Queues a packet for `packet.connection`, if that is open.
  void send(const Packet& packet);
  /// Drops a connection at once, with no Closed arrival.
  void cut(uint32_t connection);
  /// Longer messages are never put together, so they cost no memory.
  void limit_messages(size_t bytes);

  /// False once the connection is gone, or has had its last packet and all before it.
  [[nodiscard]] bool delivering(uint32_t connection) const;
  [[nodiscard]] uint16_t port() const;

 private:
  _ENetHost* host_ = nullptr;
  std::map<uint32_t, _ENetPeer*> peers_;
  std::map<const _ENetPeer*, uint32_t> numbers_;
  uint32_t opened_ = 0;
};

/// Measures the time between calls, and loses none of it to rounding.
class Lap {
 public:
  milliseconds operator()() {
    const auto elapsed = std::chrono::duration_cast<milliseconds>(std::chrono::steady_clock::now() - start_);
    start_ += elapsed;
    return elapsed;
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace fixstep::net
