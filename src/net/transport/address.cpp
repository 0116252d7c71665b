#include "net/transport/address.hpp"

#include <algorithm>
#include <charconv>

#include "fixstep/error.hpp"

namespace fixstep::detail::net {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

/// Returns 0 for anything but a port.
uint16_t port_in(std::string_view text) {
  uint16_t port = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), port);
  return error == std::errc{} && stop == text.data() + text.size() ? port : uint16_t{0};
}

}  // namespace

Address parse_address(const std::string& text) {
  Address address;
  std::string_view rest = text;
  if (take_prefix(rest, "wss://")) {
    address = {.port = 443, .scheme = Address::Scheme::Wss};
  } else if (take_prefix(rest, "ws://")) {
    address = {.port = 80, .scheme = Address::Scheme::Ws};
  }
  if (const size_t path = rest.find_first_of("/?"); address.scheme != Address::Scheme::Udp && path != rest.npos) {
    address.path += rest.substr(rest[path] == '/' ? path + 1 : path);
    rest = rest.substr(0, path);
  }
  const size_t colon = rest.find(':');
  address.host = rest.substr(0, colon);
  if (colon != rest.npos) address.port = port_in(rest.substr(colon + 1));
  // A space or a line break would end a line of the WebSocket's request.
  const bool printable = std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter < 0x7F; });
  if (printable && !address.host.empty() && address.port != 0) return address;
  throw Error(ErrorCode::InvalidValue, text,
              "expected HOST:PORT, with a port from 1 to 65535, or a wss:// or ws:// address");
}

bool is_local_origin(std::string_view origin) {
  if (!take_prefix(origin, "http://") && !take_prefix(origin, "https://")) return false;
  if (origin.starts_with("[::1]")) return true;
  const std::string_view host = origin.substr(0, origin.find(':'));
  return host == "localhost" || host.ends_with(".localhost") ||
         (is_loopback(host) && host.find_first_not_of("0123456789.") == host.npos);
}

}  // namespace fixstep::detail::net
