#pragma once

#include "lockstep/link_meter.hpp"
#include "lockstep/stream.hpp"
#include "net/transport/dialer.hpp"

namespace fixstep::bench {

/// A player who sends and acknowledges all that a session does, over an encrypted socket of its own, but simulates
/// nothing. A thousand real sessions would need more cores than the server that they are to load.
class LoadPlayer final : private detail::net::SessionPort {
 public:
  LoadPlayer(const std::string& address, std::string token);

  /// One frame of a game's loop, in which it gives an input for the next tick if the match has room for one.
  void play_frame(std::chrono::nanoseconds tick_length, const std::function<PlayerInput(uint64_t tick)>& input_for);

 private:
  void receive(std::span<const uint8_t> bytes) override;
  void disconnect() override { status_ = LockstepSession::Status::Lost; }
  void reconnect() override;
  std::vector<Packet> take_packets() override { return std::exchange(packets_, {}); }
  [[nodiscard]] LockstepSession::Status status() const override { return status_; }
  [[nodiscard]] std::string token() const override { return token_; }

  std::string token_;
  LockstepSession::Status status_ = LockstepSession::Status::Joining;
  detail::lockstep::Welcome match_;
  uint64_t joined_at_ = 0;
  uint64_t joined_hash_ = 0;
  uint64_t received_ = 0;
  uint64_t due_ = 0;  ///< The inputs that its clock has asked for, and that it has not given.
  detail::lockstep::Outbox inputs_;
  detail::lockstep::LinkMeter link_;
  std::vector<Packet> packets_;
  detail::net::Dialer dialer_;
};

}  // namespace fixstep::bench
