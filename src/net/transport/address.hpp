#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fixstep::detail::net {

/// An IPv4 address or a name, and a port.
struct Address {
  enum class Scheme : uint8_t { Udp, Ws, Wss };

  std::string host = "127.0.0.1";
  uint16_t port = 0;
  Scheme scheme = Scheme::Udp;
  std::string path = "/";  ///< A WebSocket's, with any query.

  [[nodiscard]] std::string host_and_port() const { return host + ":" + std::to_string(port); }
};

/// Reads "HOST:PORT", "ws://HOST[:PORT][/PATH]" or "wss://...". Throws Error for anything else.
Address parse_address(const std::string& text);
/// The host as an IPv4 address in dotted form. It blocks, and throws Error if the name cannot be looked up.
std::string look_up(const std::string& host);
/// Takes what `look_up` gave.
inline bool is_loopback(std::string_view numeric_host) { return numeric_host.starts_with("127."); }
/// Whether a browser's Origin header names a page on its own machine.
bool is_local_origin(std::string_view origin);

}  // namespace fixstep::detail::net
