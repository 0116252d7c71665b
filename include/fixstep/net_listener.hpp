#pragma once

#include <filesystem>

#include "fixstep/lockstep_host.hpp"

// Sockets for hosts that the game runs itself. See docs/networking.md.
namespace fixstep::net {

struct ListenOptions {
  std::string address = "127.0.0.1";  ///< "0.0.0.0" is every IPv4 interface.
  Setting<uint16_t> port = 7777;      ///< For UDP. 0 takes any that is free, and std::nullopt opens none.
  Setting<uint16_t> websocket_port{};
  /// PEM files, which make the WebSocket wss://. Off the loopback address it needs them, or `behind_proxy`.
  std::filesystem::path certificate{};
  std::filesystem::path private_key{};
  /// Says that a proxy does the TLS, and that nobody else can reach the WebSocket's port.
  bool behind_proxy = false;
  /// The sites whose pages may connect, such as "https://example.com". Left empty, it is any site, except that a server
  /// on the loopback address with no proxy takes only this machine's pages.
  std::vector<std::string> origins{};
  /// Keeps the key that proves this server to UDP players, and is made if it is missing. Left empty, a Listener has a
  /// new key each time, and a Server keeps one in its folder.
  std::filesystem::path key_file{};
  uint32_t max_players = 2000;  ///< With the spectators, in all matches together. From 1 to 2,000.
};

/// Whether only this machine could connect, so that open seats are safe. Throws Error for an unknown address.
bool is_loopback(const ListenOptions& options);

/// Where players find a server, and how they know it.
struct ListenInfo {
  Setting<uint16_t> port{};
  Setting<uint16_t> websocket_port{};
  std::string key{};  ///< For `ClientOptions::server_key`. It is no secret.
};

/// A random token that also holds the server's key, so that a player needs nothing else to trust the server.
std::string make_token(const ListenInfo& server);

/// Connects players to hosts, by the token that each gives. In each frame call `receive`, then update the hosts, then
/// call `send`.
class Listener {
 public:
  /// Throws Error for bad options, and for a port that cannot be opened.
  explicit Listener(const ListenOptions& options);
  Listener(Listener&& other) noexcept;
  Listener& operator=(Listener&& other) noexcept;
  ~Listener();

  /// The host must stay where it is until `remove`, or until the listener is destroyed.
  void add(LockstepHost& host);
  /// Sends the host's last packets, and closes its other connections.
  void remove(LockstepHost& host);

  /// Gives the hosts what has arrived. If nothing has, it waits up to `wait`.
  void receive(std::chrono::milliseconds wait = {});
  /// Sends the hosts' packets.
  void send();
  /// Lines for the log: why connections were turned away before they reached a host, and what may slow the server.
  std::vector<std::string> take_warnings();

  [[nodiscard]] const ListenInfo& info() const;
  /// Whether a last packet, such as a match's end, is still on its way. Go on calling `receive` until none is.
  [[nodiscard]] bool delivering() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fixstep::net
