#include "net/transport/gateway.hpp"

#include <algorithm>

#include "net/transport/endpoint.hpp"
#include "net/transport/secure_transport.hpp"
#include "net/transport/websocket.hpp"

namespace fixstep::detail::net {
namespace {

constexpr uint32_t most_players = 2000;
/// Datagrams queue in the socket while ticks are played. With too little room they are dropped, and matches slow down.
constexpr size_t buffer_bytes_per_player = 10'000;
constexpr size_t least_buffer_bytes = size_t{4} << 20;
/// The two kinds of socket cannot be waited for together, so a wait for UDP ends this soon to look at the others.
constexpr milliseconds longest_shared_wait{2};
constexpr size_t most_warnings_kept = 100;
/// Beside the match's state. A host limits only what a peer has not acknowledged, and a peer can acknowledge unread.
constexpr size_t most_backlog_bytes = size_t{16} << 20;

/// Browsers send SCHEME://HOST[:PORT] in lower case, and anything else would never match.
bool is_origin(const std::string& text) {
  const size_t host = text.find("://");
  return host != text.npos && text.size() > host + 3 && text.find('/', host + 3) == text.npos &&
         std::ranges::none_of(text, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
}

}  // namespace

void Gateway::check(const ListenOptions& options) {
  const auto require = [](bool holds, const char* field, const std::string& cause) {
    if (!holds) throw Error(ErrorCode::InvalidValue, field, cause);
  };
  if (options.max_players == 0 || options.max_players > most_players)
    throw Error(ErrorCode::OutOfRange, "", "a server has from 1 to 2000 seats in all, with those for spectators");
  const bool tls = !options.certificate.empty();
  require(options.port || options.websocket_port, "port", "a server needs a UDP port or a WebSocket port");
  require(tls != options.private_key.empty(), "certificate", "it and its private key go together");
  require(!tls || options.websocket_port, "certificate", "is for a WebSocket port, and none is given");
  require(!options.websocket_port || tls || options.behind_proxy || is_loopback(look_up(options.address)),
          "certificate",
          "is needed off the loopback address, or tokens would cross in the clear; "
          "if a proxy does the TLS, say that the server is behind one");
  for (const std::string& origin : options.origins)
    require(is_origin(origin), "origins", origin + " is not of the form https://example.com, in lower case");
}

Gateway::Gateway(const ListenOptions& options, Bytes no_match)
    : key_(KeyPair::random()), no_match_(std::move(no_match)) {
  check(options);
  const std::string host = look_up(options.address);
  if (!options.key_file.empty()) key_ = keep_key(options.key_file, key_);
  info_.key = fingerprint(key_.public_key);
  // There are spare connections for players who reconnect, and for strangers until they are refused.
  const size_t connections = 2 * size_t{options.max_players} + 64;
  if (options.port) {
    auto endpoint = std::make_unique<Endpoint>(Address{host, *options.port}, connections);
    udp_buffer_bytes_ =
        endpoint->request_buffers(std::max(options.max_players * buffer_bytes_per_player, least_buffer_bytes));
    udp_ = std::make_unique<SecureTransport>(std::move(endpoint), key_);
    info_.port = udp_->port();
  }
  if (options.websocket_port) {
    // Any page that the user visits could reach a loopback port, where seats are often open.
    const auto allows = [sites = options.origins,
                         loopback = fixstep::net::is_loopback(options)](std::string_view origin) {
      return sites.empty() ? !loopback || is_local_origin(origin) : std::ranges::find(sites, origin) != sites.end();
    };
    websockets_ = listen_for_websockets(
        {{host, *options.websocket_port}, connections, options.certificate, options.private_key, allows});
    info_.websocket_port = websockets_->port();
  }
  warning_rate_.fill();
  limit_messages();
}

void Gateway::add(HostPort& host) {
  hosts_.push_back(&host);
  limit_checks_.fill();
}

void Gateway::remove(HostPort& host) {
  std::erase(hosts_, &host);
  deliver(host);
  std::vector<uint32_t> left;
  for (const auto& [connection, route] : routes_) {
    if (route == &host) left.push_back(connection);
  }
  for (const uint32_t connection : left) cut_off(host, connection);
}

void Gateway::cut_off(HostPort& host, uint32_t connection) {
  routes_.erase(connection);
  transport_of(connection).cut(connection);
  host.disconnect(connection);
}

void Gateway::expect_players(size_t players) {
  const size_t needed = players * buffer_bytes_per_player;
  if (needed <= udp_buffer_bytes_) return;
  warnings_.push_back("the system allows a UDP receive buffer of " +
                      std::to_string(std::exchange(udp_buffer_bytes_, SIZE_MAX)) + " bytes, and each player needs " +
                      std::to_string(buffer_bytes_per_player) +
                      ", so matches may run slowly; on Linux, raise net.core.rmem_max");
}

/// Twice the hosts' own limit, so that a message which is a little too long reaches its host and gets a reason.
void Gateway::limit_messages() {
  size_t longest = 1024;
  for (const HostPort* host : hosts_) longest = std::max(longest, host->max_message_bytes());
  if (udp_) udp_->limit_messages(2 * longest);
  if (websockets_) websockets_->limit_messages(2 * longest);
}

void Gateway::receive(milliseconds wait) {
  if (limit_checks_.take()) limit_messages();
  arrivals_.clear();
  if (websockets_) {
    websockets_->poll(udp_ ? milliseconds{} : wait, arrivals_);
    wait = arrivals_.empty() ? std::min(wait, longest_shared_wait) : milliseconds{};
  }
  if (udp_) udp_->poll(wait, arrivals_);

  const nanoseconds elapsed = stopwatch_.lap();
  warning_rate_.refill(elapsed);
  limit_checks_.refill(elapsed);
  for (const Arrival& arrival : arrivals_) route(arrival);
  for (const uint32_t late : dismissed_.pass(elapsed)) transport_of(late).cut(late);
  for (const uint32_t late : strangers_.pass(elapsed)) {
    transport_of(late).cut(late);
    turn_away("it asked for no seat");
  }
  std::erase_if(leaving_, [&](uint32_t connection) { return !transport_of(connection).delivering(connection); });
}

void Gateway::route(const Arrival& arrival) {
  const auto route = routes_.find(arrival.connection);
  if (arrival.kind == Arrival::Kind::Opened) {
    strangers_.start(arrival.connection);
  } else if (arrival.kind == Arrival::Kind::Closed) {
    strangers_.stop(arrival.connection);
    dismissed_.stop(arrival.connection);
    if (!arrival.cause.empty()) turn_away(arrival.cause);
    if (route != routes_.end()) routes_.extract(route).mapped()->disconnect(arrival.connection);
  } else if (route != routes_.end()) {
    route->second->receive(arrival.connection, arrival.bytes);
  } else if (arrival.reliable && strangers_.stop(arrival.connection)) {
    admit(arrival);
  }
}

/// A message that no host expects goes to the first that is in play, which says what is wrong with it.
void Gateway::admit(const Arrival& arrival) {
  if (hosts_.empty()) {
    if (no_match_.empty()) return transport_of(arrival.connection).cut(arrival.connection);
    transport_of(arrival.connection).send({arrival.connection, no_match_, true, true});
    return dismissed_.start(arrival.connection);
  }
  auto found = std::ranges::find_if(hosts_, [&](const HostPort* host) { return host->expects(arrival.bytes); });
  if (found == hosts_.end()) found = std::ranges::find_if_not(hosts_, &HostPort::finished);
  HostPort* host = found == hosts_.end() ? hosts_.front() : *found;
  routes_[arrival.connection] = host;
  expect_players(routes_.size());
  host->receive(arrival.connection, arrival.bytes);
}

void Gateway::deliver(HostPort& host) {
  for (Packet& packet : host.take_packets()) {
    const uint32_t connection = packet.connection;
    const bool last = packet.last;
    const auto route = routes_.find(connection);
    if (route == routes_.end() || route->second != &host) continue;
    const size_t backlog = transport_of(connection).backlog(connection);
    if (backlog > most_backlog_bytes && backlog - most_backlog_bytes > host.max_message_bytes()) {
      cut_off(host, connection);
      turn_away("it does not take what it is sent");
      continue;
    }
    transport_of(connection).send(std::move(packet));
    if (!last) continue;
    routes_.erase(route);
    host.disconnect(connection);
    dismissed_.start(connection);
    if (host.finished()) leaving_.push_back(connection);
  }
}

void Gateway::flush() {
  if (udp_) udp_->flush();
  if (websockets_) websockets_->flush();
}

void Gateway::send() {
  for (HostPort* host : hosts_) deliver(*host);
  flush();
}

void Gateway::turn_away(const std::string& cause) {
  if (warnings_.size() < most_warnings_kept && warning_rate_.take())
    warnings_.push_back("a connection was closed: " + cause);
}

}  // namespace fixstep::detail::net

namespace fixstep::net {

bool is_loopback(const ListenOptions& options) {
  return !options.behind_proxy && detail::net::is_loopback(detail::net::look_up(options.address));
}

std::string make_token(const ListenInfo& server) { return detail::net::token_with(server.key); }

}  // namespace fixstep::net
