#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "net/transport/address.hpp"
#include "net/transport/transport.hpp"

// Each binary WebSocket message is one packet, under the subprotocol "fixstep".
// Both functions throw Error for a file that is not usable, and in a build without WebSocket.
namespace fixstep::detail::net {

struct WebSocketListening {
  Address address;  ///< With a numeric host.
  size_t max_connections = 0;
  std::filesystem::path certificate;  ///< Empty for no TLS.
  std::filesystem::path private_key;
  /// Asked about each browser's page. Other programs name no origin.
  std::function<bool(std::string_view origin)> allows_origin;
};

std::unique_ptr<Transport> listen_for_websockets(const WebSocketListening& options);

/// Starts to open connection 2.
using WebSocketOpener = std::function<std::unique_ptr<Transport>(const std::string& numeric_host)>;

/// The certificate must be for `server.host`, and be vouched for by the system's authorities, or else by those in
/// `trusted`. They are read now and not for each connection, since that takes longer than a frame.
WebSocketOpener websocket_opener(const Address& server, const std::filesystem::path& trusted);

}  // namespace fixstep::detail::net
