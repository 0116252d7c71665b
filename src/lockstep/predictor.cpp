#include "lockstep/predictor.hpp"

#include <algorithm>

namespace fixstep::detail::lockstep {

Predictor::Predictor(World& world, GameLink& game, const Welcome& welcome, Bytes game_bytes)
    : world_(world),
      game_(game),
      timeline_(world, game, welcome.max_prediction + 1),
      player_(welcome.player),
      max_prediction_(welcome.max_prediction),
      confirmed_(world.tick()),
      confirmed_hash_(timeline_.restart(std::move(game_bytes))),
      furthest_(world.tick()) {
  likely_.players.resize(welcome.player_count);
}

Frame Predictor::next_frame(const Inbox& frames) const {
  Frame frame = decode_frame(frames.at(frames.next()), likely_);
  frame.inputs.tick = frames.next();
  return frame;
}

Task<bool> Predictor::reconcile(Inbox& frames) {
  co_await timeline_.finish_rollback();
  while (!guesses_.empty() && frames.ready() && !out_of_step_) {
    const Frame frame = next_frame(frames);
    // A right guess can still give another hash, since the game may read `is_guess`.
    const Frame& guessed = guesses_.front().frame;
    if (frame.directives.empty() && frame.inputs == guessed.inputs &&
        short_hash(frame.hash) == short_hash(guessed.hash)) {
      const Guess guess = std::move(guesses_.front());
      guesses_.pop_front();
      frames.pop();
      co_await confirm(frame, guess.frame.hash, guess.events);
      continue;
    }
    const uint64_t reached = world_.tick();
    co_await drop_guesses();
    co_await play_confirmed(frames, frame);
    const auto behind = [&](int /*played*/) { return world_.tick() < reached; };
    co_await step_while(frames, true, behind);
    co_return true;
  }
  co_return false;
}

Task<bool> Predictor::step(Inbox& frames, bool may_guess) {
  if (out_of_step_) co_return false;
  if (guesses_.empty() && frames.ready()) {
    const Frame frame = next_frame(frames);
    co_await play_confirmed(frames, frame);
  } else if (may_guess && guesses_.size() < max_prediction_) {
    co_await play_guess();
  } else {
    co_return false;
  }
  co_return true;
}

Task<> Predictor::drop_guesses() {
  if (guesses_.empty()) return {};
  guesses_.clear();
  return timeline_.roll_back(confirmed_);
}

Dump Predictor::dump() const { return timeline_.dump(confirmed_ + 1).value(); }

Task<uint64_t> Predictor::play(const Frame& frame) {
  if (world_.tick() != frame.inputs.tick) {
    throw Error(ErrorCode::InvalidState, "", "the world was stepped or restored outside its lockstep session");
  }
  const uint64_t hash = co_await timeline_.play(frame);
  furthest_ = std::max(furthest_, world_.tick());
  co_return hash;
}

Task<> Predictor::play_confirmed(Inbox& frames, const Frame& frame) {
  const uint64_t hash = co_await play(frame);
  frames.pop();
  co_await confirm(frame, hash, world_.events());
}

Task<> Predictor::play_guess() {
  Frame frame{.inputs = likely_};
  frame.inputs.tick = confirmed_ + guesses_.size();
  if (const auto own = own_inputs_.find(frame.inputs.tick); own != own_inputs_.end()) {
    frame.inputs.players[player_] = own->second;
    frame.inputs.present.add(player_);
    frame.inputs.filled_in.remove(player_);
  }
  for (uint32_t seat = 0; seat < frame.inputs.players.size(); ++seat) {
    if (seat != player_) frame.inputs.guessed.add(seat);
  }
  const Certainty certainty = frame.inputs.tick < furthest_ ? Certainty::Repredicted : Certainty::Predicted;
  frame.hash = co_await play(frame);
  frame.inputs.guessed = {};
  guesses_.push_back({std::move(frame), {world_.events().begin(), world_.events().end()}});
  co_await game_.tell_events(world_.tick(), world_.events(), certainty);
}

Task<> Predictor::confirm(const Frame& frame, uint64_t own_hash, std::span<const Event> events) {
  out_of_step_ = short_hash(own_hash) != short_hash(frame.hash);
  if (out_of_step_) co_return;
  own_inputs_.erase(confirmed_++);
  confirmed_hash_ = own_hash;
  likely_ = repeat_of(frame.inputs);
  co_await game_.tell_events(confirmed_, events, Certainty::Confirmed);
}

}  // namespace fixstep::detail::lockstep
