#pragma once

#include <filesystem>

#include "fixstep/lockstep.hpp"

// A player's connection to a server. See docs/networking.md.
namespace fixstep::net {

struct ClientOptions {
  /// "HOST:PORT" for UDP, or a WebSocket's "wss://HOST[:PORT][/PATH]" or "ws://...".
  std::string address{};
  /// For UDP: the key that the server must prove. Left empty, it is taken from the session's token. Only a server on
  /// this machine may go without.
  std::string server_key{};
  /// For wss: a PEM file of the certificates to trust, in place of the system's.
  std::filesystem::path trusted_certificates{};
  /// How long to try to get a seat, at first and after losing the server.
  std::chrono::milliseconds patience{10'000};
  /// Allows ws:// to another machine, which lets anyone on the way read the token.
  bool allow_unencrypted = false;
};

enum class ClientStatus : uint8_t {
  Connecting,  ///< At first, and after losing the server.
  Connected,
  Closed,  ///< The session is Finished or Refused.
  Failed,  ///< It has given up. See `reason`.
};

/// Carries a session's packets, and connects again when the server is lost. It starts no loop of its own: in each
/// frame call `receive`, then advance and update the session, then call `send`. The session must outlive it.
class Client {
 public:
  /// Throws Error for bad options, and for a name that cannot be looked up. Only that first look-up blocks.
  Client(LockstepSession& session, ClientOptions options);
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  /// Gives the session what has arrived. If nothing has, it waits up to `wait`.
  void receive(std::chrono::milliseconds wait = {});
  /// Sends the session's packets.
  void send();

  [[nodiscard]] ClientStatus status() const;
  /// Whether the status is Closed or Failed.
  [[nodiscard]] bool done() const { return status() >= ClientStatus::Closed; }
  /// Why it Failed.
  [[nodiscard]] const std::string& reason() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fixstep::net
