#pragma once

#include <unordered_map>

#include "fixstep/net_listener.hpp"
#include "net/transport/deadlines.hpp"
#include "net/transport/keys.hpp"

namespace fixstep::detail::net {

using fixstep::net::ListenInfo;
using fixstep::net::ListenOptions;

/// What a Gateway needs of a host, which may be C++'s or C's.
class HostPort {
 public:
  virtual ~HostPort() = default;
  virtual void receive(uint32_t connection, std::span<const uint8_t> bytes) = 0;
  virtual void disconnect(uint32_t connection) = 0;
  virtual std::vector<Packet> take_packets() = 0;
  [[nodiscard]] virtual bool expects(std::span<const uint8_t> first_message) const = 0;
  [[nodiscard]] virtual size_t max_message_bytes() const = 0;
  [[nodiscard]] virtual bool finished() const = 0;
};

/// The work of a `Listener`: it opens the sockets, and leads each connection to the host that expects it.
class Gateway {
 public:
  /// Throws Error for bad options, before it makes or opens anything.
  static void check(const ListenOptions& options);
  /// `no_match` is the last message for a player who comes while there is no host.
  explicit Gateway(const ListenOptions& options, Bytes no_match = {});

  /// The host must last until `remove`.
  void add(HostPort& host);
  void remove(HostPort& host);

  void receive(milliseconds wait);
  /// Queues the host's packets.
  void deliver(HostPort& host);
  void flush();
  /// Both of those, for every host.
  void send();

  /// Warns, once, if the system's UDP buffer is too small for so many.
  void expect_players(size_t players);
  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }
  [[nodiscard]] bool delivering() const { return !leaving_.empty(); }
  [[nodiscard]] const ListenInfo& info() const { return info_; }
  [[nodiscard]] const KeyPair& key() const { return key_; }

 private:
  Transport& transport_of(uint32_t connection) { return is_udp(connection) ? *udp_ : *websockets_; }
  void route(const Arrival& arrival);
  void admit(const Arrival& arrival);
  void cut_off(HostPort& host, uint32_t connection);
  void limit_messages();
  void turn_away(const std::string& cause);

  KeyPair key_;
  ListenInfo info_;
  Bytes no_match_;
  std::unique_ptr<Transport> udp_;
  std::unique_ptr<Transport> websockets_;
  size_t udp_buffer_bytes_ = SIZE_MAX;
  std::vector<HostPort*> hosts_;
  std::unordered_map<uint32_t, HostPort*> routes_;
  Deadlines strangers_{handshake_limit};      ///< They have yet to ask for a seat.
  Deadlines dismissed_{2 * handshake_limit};  ///< They were sent a last packet.
  std::vector<uint32_t> leaving_;             ///< Players who have yet to acknowledge their match's end.
  std::vector<Arrival> arrivals_;
  std::vector<std::string> warnings_;
  lockstep::RateLimit warning_rate_{1, 10};  ///< Anyone can cause them.
  lockstep::RateLimit limit_checks_{20, 1};
  Stopwatch stopwatch_;
};

}  // namespace fixstep::detail::net
