#pragma once

#include <functional>
#include <future>

#include "fixstep/net_client.hpp"
#include "net/transport/address.hpp"
#include "net/transport/websocket.hpp"

namespace fixstep::detail::net {

using fixstep::net::ClientOptions;
using fixstep::net::ClientStatus;

/// What a Dialer needs of a session, which may be C++'s or C's.
class SessionPort {
 public:
  virtual ~SessionPort() = default;
  virtual void receive(std::span<const uint8_t> bytes) = 0;
  virtual void disconnect() = 0;
  virtual void reconnect() = 0;
  virtual std::vector<Packet> take_packets() = 0;
  [[nodiscard]] virtual LockstepSession::Status status() const = 0;
  [[nodiscard]] virtual std::string token() const = 0;
};

/// The work of a `Client`: it opens a connection whenever the session needs one.
class Dialer {
 public:
  using Resolver = std::function<std::string(const std::string& host)>;

  /// The session must outlive it. A call of the resolver may outlive it too.
  Dialer(SessionPort& session, ClientOptions options, Resolver resolver = look_up);

  void receive(milliseconds wait);
  void send();
  [[nodiscard]] ClientStatus status() const;
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  void seek_server(nanoseconds elapsed);
  void refresh_host();
  void dial();
  void take(const Arrival& arrival);
  void hang_up();
  void give_up(const std::string& cause);

  SessionPort& session_;
  ClientOptions options_;
  Address server_;
  Resolver resolver_;
  WebSocketOpener open_websocket_;
  std::string numeric_host_;
  std::future<std::string> next_host_;
  std::unique_ptr<Transport> link_;
  uint32_t connection_ = 0;  ///< 0 until the link is open.
  std::vector<Arrival> arrivals_;
  Stopwatch stopwatch_;
  nanoseconds unseated_{};  ///< How long it has been trying to get a seat.
  nanoseconds in_phase_{};  ///< How long ago it dialed or hung up.
  nanoseconds lingered_{};
  bool ever_seated_ = false;
  bool closed_ = false;
  std::string last_cause_;
  std::string reason_;
};

}  // namespace fixstep::detail::net
