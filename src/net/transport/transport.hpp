#pragma once

#include <string>
#include <utility>
#include <vector>

#include "lockstep/timing.hpp"

namespace fixstep::detail::net {

using Bytes = std::vector<uint8_t>;
using std::chrono::milliseconds;
using std::chrono::nanoseconds;

/// A server cuts a connection that takes longer than this for one step of joining.
inline constexpr milliseconds handshake_limit{5000};
/// A connection with nothing to say is probed this often, which also keeps routers from forgetting it. It is closed
/// if the probe goes unanswered for as long.
inline constexpr milliseconds keep_alive_gap{15'000};
/// The longest message that a client takes, which is a snapshot.
inline constexpr size_t longest_server_message = size_t{1} << 28;

/// About the memory that a packet takes while it waits to be sent.
constexpr size_t queued_size(size_t bytes) { return bytes + 128; }

struct Arrival {
  enum class Kind : uint8_t { Opened, Message, Closed };

  Kind kind = Kind::Message;
  uint32_t connection = 0;
  Bytes bytes{};
  bool reliable = true;
  /// Why it Closed, if that is worth telling. A connection may close without having opened.
  std::string cause{};
  bool hopeless = false;  ///< Trying again would end in the same way.
};

/// A server's connections of one kind, or a client's only one. A number is never used again. UDP's are odd and
/// WebSocket's even, so that one table can hold both.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Appends what has arrived, and waits up to `wait` if nothing has. A flood cannot keep it from returning.
  virtual void poll(milliseconds wait, std::vector<Arrival>& arrivals) = 0;
  /// Queues a packet for `packet.connection`, if that is open.
  virtual void send(Packet packet) = 0;
  /// Sends what is queued.
  virtual void flush() = 0;
  /// Drops a connection at once, with no Closed arrival.
  virtual void cut(uint32_t connection) = 0;
  /// Longer messages are refused before they cost memory.
  virtual void limit_messages(size_t bytes) = 0;
  /// False once the connection is gone, or its last packet has been acknowledged.
  [[nodiscard]] virtual bool delivering(uint32_t connection) const = 0;
  /// The `queued_size` of the packets that the other end has yet to take.
  [[nodiscard]] virtual size_t backlog(uint32_t connection) const = 0;
  [[nodiscard]] virtual uint16_t port() const = 0;
};

inline bool is_udp(uint32_t connection) { return connection % 2 == 1; }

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

}  // namespace fixstep::detail::net
