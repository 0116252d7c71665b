#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <enet/enet.h>

#include <array>
#include <stdexcept>

namespace fixstep::bench {

/// Passes one player's datagrams to a server on loopback and back, and counts them with their IPv4 and UDP headers.
class CountingRelay {
 public:
  explicit CountingRelay(uint16_t server_port) : socket_(enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)) {
    enet_address_set_host(&own_, "127.0.0.1");
    server_ = {own_.host, server_port};
    if (enet_socket_bind(socket_, &own_) != 0 || enet_socket_get_address(socket_, &own_) != 0)
      throw std::runtime_error("cannot open a UDP socket");
    enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
  }
  CountingRelay(const CountingRelay&) = delete;
  CountingRelay& operator=(const CountingRelay&) = delete;
  ~CountingRelay() { enet_socket_destroy(socket_); }

  void pass_on() {
    constexpr size_t headers = 28;
    std::array<uint8_t, ENET_PROTOCOL_MAXIMUM_MTU> bytes{};
    while (true) {
      ENetBuffer buffer{};
      buffer.data = bytes.data();
      buffer.dataLength = bytes.size();
      ENetAddress from{};
      const int size = enet_socket_receive(socket_, &from, &buffer, 1);
      if (size <= 0) return;
      buffer.dataLength = static_cast<size_t>(size);
      const bool downward = from.port == server_.port;
      if (!downward) player_ = from;
      (downward ? down : up) += buffer.dataLength + headers;
      enet_socket_send(socket_, downward ? &player_ : &server_, &buffer, 1);
    }
  }

  [[nodiscard]] uint16_t port() const { return own_.port; }

  size_t up = 0;
  size_t down = 0;

 private:
  ENetSocket socket_;
  ENetAddress own_{};
  ENetAddress server_{};
  ENetAddress player_{};
};

}  // namespace fixstep::bench
