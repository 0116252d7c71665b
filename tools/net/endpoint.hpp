#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "fixstep/lockstep.hpp"

struct _ENetHost;
struct _ENetPeer;

namespace fixstep::net {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;

/// An IPv4 address or a name, and a port.
struct Address {
  std::string host = "127.0.0.1";
  uint16_t port = 0;
};

/// Reads "HOST:PORT". Throws Error for anything else.
Address parse_address(const std::string& text);
/// The same address with a numeric host. Throws Error if the name cannot be looked up.
Address look_up(const Address& address);
bool is_loopback(const Address& address);

struct Arrival {
  enum class Kind : uint8_t { Opened, Message, Closed };

  Kind kind = Kind::Message;
  uint32_t connection = 0;  ///< From 1, and never used again.
  std::vector<uint8_t> bytes;
};

/// One UDP socket and its ENet connections. Both constructors throw Error if the socket cannot be opened.
/// An open connection never times out here: that is left to the host and the session, which know the match's timeout.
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
  /// Sends what is queued, without receiving.
  void flush();
  /// Drops a connection at once, with no Closed arrival.
  void cut(uint32_t connection);
  /// Longer messages are dropped before they are reassembled, so they cost no memory.
  void limit_messages(size_t bytes);
  /// Asks for socket buffers of this size. Returns the size of the receive buffer that the system granted.
  size_t request_buffers(size_t bytes);

  /// False once the connection is gone, or its last packet has been acknowledged.
  [[nodiscard]] bool delivering(uint32_t connection) const;
  [[nodiscard]] uint16_t port() const;

 private:
  _ENetHost* host_ = nullptr;
  std::map<uint32_t, _ENetPeer*> peers_;
  std::map<const _ENetPeer*, uint32_t> numbers_;
  uint32_t opened_ = 0;
};

class Stopwatch {
 public:
  /// The time since the last call, or since construction.
  nanoseconds lap() {
    const auto now = std::chrono::steady_clock::now();
    return now - std::exchange(start_, now);
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace fixstep::net
