#include "bench/load_player.hpp"

namespace fixstep::bench {

using namespace detail::lockstep;
using Status = LockstepSession::Status;

LoadPlayer::LoadPlayer(const std::string& address, std::string token)
    : token_(std::move(token)), dialer_(*this, {.address = address, .patience = std::chrono::minutes{1}}) {}

void LoadPlayer::reconnect() {
  status_ = Status::Joining;
  packets_ = {{.bytes = encode_message(Hello{protocol_version, simulation_number, 0, token_})}};
}

void LoadPlayer::receive(std::span<const uint8_t> bytes) {
  Message message = decode_message(bytes);
  if (auto* welcome = std::get_if<Welcome>(&message)) {
    match_ = std::move(*welcome);
    World world;
    load_snapshot(match_.snapshot, world);
    received_ = joined_at_ = world.tick();
    joined_hash_ = world.hash();
    inputs_ = Outbox{};
    status_ = Status::Waiting;
  } else if (const auto* frames = std::get_if<Frames>(&message); frames != nullptr && status_ != Status::Joining) {
    const Batch& batch = frames->batch;
    if (batch.probe) link_.hear(*batch.probe);
    if (batch.first <= received_) received_ = std::max(received_, batch.first + batch.items.size());
    if (status_ == Status::Waiting && frames->first_input) {
      inputs_ = Outbox{*frames->first_input};
      status_ = Status::Playing;
    }
    inputs_.acknowledge(batch.received);
  } else if (std::holds_alternative<End>(message) || std::holds_alternative<Goodbye>(message)) {
    status_ = Status::Finished;
  }
}

void LoadPlayer::play_frame(nanoseconds tick_length, const std::function<PlayerInput(uint64_t tick)>& input_for) {
  dialer_.receive({});
  if (status_ == Status::Playing) {
    ++due_;
    // One who was filled in skips to a tick that it can still reach.
    if (inputs_.end() < received_) due_ = received_ - inputs_.end() + match_.input_delay;
    for (; due_ > 0 && inputs_.end() < received_ + match_.input_delay + match_.max_prediction; --due_) {
      const PlayerInput input = input_for(inputs_.end());
      const bool idle = input == PlayerInput{};
      inputs_.push(idle ? Bytes{} : encode_input(input), idle);
    }
  }
  if (status_ == Status::Waiting || status_ == Status::Playing) {
    link_.pass(tick_length);
    const bool pair = link_.can_spare_a_tick(match_.input_delay + match_.max_prediction, tick_length);
    for (auto& [batch, reliable] : inputs_.take_due(tick_length, {tick_length, pair})) {
      batch.epoch = match_.epoch;
      batch.received = received_;
      if (!reliable) batch.probe = link_.next_probe();
      packets_.push_back({0, encode_message(Inputs{std::move(batch), joined_at_, joined_hash_}), reliable});
    }
  }
  dialer_.send();
}

}  // namespace fixstep::bench
