// Stands in for websocket.cpp in a build that found no Boost or no OpenSSL.
#include "net/transport/websocket.hpp"

namespace fixstep::detail::net {
namespace {

[[noreturn]] void fail_without_websocket() {
  throw Error(ErrorCode::InvalidState, "",
              "this build has no WebSocket: install Boost's headers and OpenSSL, and run CMake again");
}

}  // namespace

std::unique_ptr<Transport> listen_for_websockets(const WebSocketListening& /*options*/) { fail_without_websocket(); }

WebSocketOpener websocket_opener(const Address& /*server*/, const std::filesystem::path& /*trusted*/) {
  fail_without_websocket();
}

}  // namespace fixstep::detail::net
