#include "net/transport/endpoint.hpp"

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <enet/enet.h>

#include <algorithm>
#include <array>
#include <utility>

namespace fixstep::detail::net {
namespace {

/// ENet reads up to 256 datagrams in a pass.
constexpr int most_passes_per_poll = 8;
constexpr enet_uint32 timer_period_ms = 20;
/// While there is traffic, pings need only keep ENet's round trip up to date.
constexpr enet_uint32 busy_ping_ms = 2000;
/// ENet tries to answer a new connection after 0, 0.5 and 1.5 seconds. This ends it at the next try.
constexpr enet_uint32 half_open_ms = 3000;

void start_enet() {
  static const int status = enet_initialize();
  if (status != 0) throw Error(ErrorCode::Io, "", "the network is not available");
}

ENetAddress resolve(const Address& address) {
  start_enet();
  ENetAddress resolved{0, address.port};
  if (enet_address_set_host(&resolved, address.host.c_str()) != 0) {
    throw Error(ErrorCode::Io, address.host, "no IPv4 address has this name");
  }
  return resolved;
}

void time_out_after(ENetPeer& peer, enet_uint32 unanswered_ms) {
  enet_peer_timeout(&peer, 0, unanswered_ms, unanswered_ms);
}

/// Traffic has a heartbeat and a timeout of its own. Without any, as between turns, ENet has to watch the connection.
void watch(ENetPeer& peer, bool quiet) {
  const auto gap = static_cast<enet_uint32>(keep_alive_gap.count());
  enet_peer_ping_interval(&peer, quiet ? gap : busy_ping_ms);
  time_out_after(peer, quiet ? gap : UINT32_MAX);
}

/// ENet doubles its retransmission timeout after each loss, without limit, and later packets wait behind the lost one.
/// This caps the timeout at a round trip plus `spare_ms`.
void limit_backoff(ENetPeer& peer, enet_uint32 spare_ms) {
  ENetList& unanswered = peer.sentReliableCommands;
  for (ENetListIterator node = enet_list_begin(&unanswered); node != enet_list_end(&unanswered); node = node->next) {
    enet_uint32& wait = reinterpret_cast<ENetOutgoingCommand*>(node)->roundTripTimeout;
    wait = std::min(wait, peer.roundTripTime + spare_ms);
  }
  peer.nextTimeout = peer.host->serviceTime;
}

}  // namespace

std::string look_up(const std::string& host) {
  const ENetAddress resolved = resolve({host});
  std::array<char, sizeof "255.255.255.255"> numeric{};
  enet_address_get_host_ip(&resolved, numeric.data(), numeric.size());
  return numeric.data();
}

Endpoint::Endpoint(const Address& own, size_t max_connections) {
  const ENetAddress address = resolve(own);
  host_ = enet_host_create(&address, std::min<size_t>(max_connections, ENET_PROTOCOL_MAXIMUM_PEER_ID), 1, 0, 0);
  if (host_ == nullptr) {
    throw Error(ErrorCode::Io, own.host_and_port(),
                "cannot listen: the port is in use, or the address is not this machine's");
  }
  slots_.resize(host_->peerCount);
}

Endpoint::Endpoint(const Address& server) {
  const ENetAddress address = resolve(server);
  host_ = enet_host_create(nullptr, 1, 1, 0, 0);
  if (host_ == nullptr) throw Error(ErrorCode::Io, "", "cannot open a UDP socket");
  slots_.resize(1);
  limit_messages(longest_server_message);
  enet_host_connect(host_, &address, 1, 0);
}

Endpoint::~Endpoint() {
  for (const auto& [number, peer] : peers_) enet_peer_disconnect_now(peer, 0);
  enet_host_destroy(host_);
}

Endpoint::Slot& Endpoint::slot_of(const ENetPeer* peer) { return slots_[peer->incomingPeerID]; }

void Endpoint::set_timers() {
  const enet_uint32 now = enet_time_get();
  if (now - timers_set_at_ < timer_period_ms) return;
  timers_set_at_ = now;
  for (ENetPeer& peer : std::span{host_->peers, host_->peerCount}) {
    if (peer.state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
      time_out_after(peer, half_open_ms);
    } else if (peer.state == ENET_PEER_STATE_DISCONNECT_LATER) {
      limit_backoff(peer, 50);  // It has only seconds left, and no unreliable copies to fall back on.
    } else if (peer.state == ENET_PEER_STATE_CONNECTED) {
      watch(peer, now - slot_of(&peer).last_sent > busy_ping_ms);
      // It is losing packets. Play should resume soon after even a long outage.
      if (peer.earliestTimeout != 0) limit_backoff(peer, 1000);
    }
  }
}

void Endpoint::poll(milliseconds wait, std::vector<Arrival>& arrivals) {
  set_timers();
  // Each pass visits every peer, so take all the events that one has queued before the next.
  for (int pass = 0; pass < most_passes_per_poll; ++pass) {
    ENetEvent event{};
    // Errors are passed over, since anyone can cause one with a datagram that is too long.
    if (enet_host_service(host_, &event, static_cast<enet_uint32>(std::exchange(wait, {}).count())) == 0) break;
    do {
      if (event.type == ENET_EVENT_TYPE_CONNECT) {
        watch(*event.peer, false);
        // ENet would answer loss by dropping unreliable packets, which are the copies that make up for loss. It
        // abandons a handshake if this changes before the connection is open.
        event.peer->packetThrottleDeceleration = 0;
        slot_of(event.peer).connection = next_connection_;
        slot_of(event.peer).last_sent = host_->serviceTime;
        peers_[next_connection_] = event.peer;
        arrivals.push_back({Arrival::Kind::Opened, std::exchange(next_connection_, next_connection_ + 2)});
      } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        const ENetPacket& packet = *event.packet;
        arrivals.push_back({Arrival::Kind::Message,
                            slot_of(event.peer).connection,
                            {packet.data, packet.data + packet.dataLength},
                            (packet.flags & ENET_PACKET_FLAG_RELIABLE) != 0});
        enet_packet_destroy(event.packet);
      } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
        arrivals.push_back({Arrival::Kind::Closed, std::exchange(slot_of(event.peer).connection, 0)});
        peers_.erase(arrivals.back().connection);
      }
    } while (enet_host_check_events(host_, &event) > 0);
  }
}

void Endpoint::send(Packet packet) {
  const auto found = peers_.find(packet.connection);
  if (found == peers_.end()) return;
  Slot& slot = slot_of(found->second);
  slot.last_sent = host_->serviceTime;
  const enet_uint32 flags = packet.reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED;
  ENetPacket* queued = enet_packet_create(packet.bytes.data(), packet.bytes.size(), flags);
  if (queued == nullptr) throw std::bad_alloc{};
  slot.backlog += queued_size(queued->dataLength);
  queued->userData = &slot;
  queued->freeCallback = [](ENetPacket* freed) {
    static_cast<Slot*>(freed->userData)->backlog -= queued_size(freed->dataLength);
  };
  // ENet applies its size limit in both directions, so lift it while sending.
  const size_t limit = std::exchange(host_->maximumPacketSize, packet.bytes.size());
  if (enet_peer_send(found->second, 0, queued) != 0) enet_packet_destroy(queued);
  host_->maximumPacketSize = limit;
  if (packet.last) enet_peer_disconnect_later(found->second, 0);
}

void Endpoint::flush() { enet_host_flush(host_); }

void Endpoint::cut(uint32_t connection) {
  if (const auto entry = peers_.extract(connection)) {
    slot_of(entry.mapped()).connection = 0;
    enet_peer_disconnect_now(entry.mapped(), 0);
  }
}

void Endpoint::limit_messages(size_t bytes) {
  host_->maximumPacketSize = bytes;
  host_->maximumWaitingData = 2 * bytes + (size_t{1} << 20);
}

size_t Endpoint::request_buffers(size_t bytes) {
  for (const ENetSocketOption buffer : {ENET_SOCKOPT_RCVBUF, ENET_SOCKOPT_SNDBUF}) {
    // Linux grants what it can of a large request, but macOS refuses it.
    int size = static_cast<int>(bytes);
    while (size > ENET_HOST_RECEIVE_BUFFER_SIZE && enet_socket_set_option(host_->socket, buffer, size) != 0) size /= 2;
  }
  int granted = 0;
#ifdef _WIN32
  int length = sizeof granted;
#else
  socklen_t length = sizeof granted;
#endif
  getsockopt(host_->socket, SOL_SOCKET, SO_RCVBUF, reinterpret_cast<char*>(&granted), &length);
  return static_cast<size_t>(granted);
}

bool Endpoint::delivering(uint32_t connection) const {
  const auto found = peers_.find(connection);
  if (found == peers_.end()) return false;
  return found->second->state == ENET_PEER_STATE_CONNECTED || found->second->state == ENET_PEER_STATE_DISCONNECT_LATER;
}

size_t Endpoint::backlog(uint32_t connection) const {
  const auto found = peers_.find(connection);
  return found == peers_.end() ? 0 : slots_[found->second->incomingPeerID].backlog;
}

uint16_t Endpoint::port() const { return host_->address.port; }

}  // namespace fixstep::detail::net
