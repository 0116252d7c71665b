#pragma once

#include "lockstep/stream.hpp"
#include "lockstep/timeline.hpp"

namespace fixstep::detail::lockstep {

/// A player's world: final up to the last frame that the host sent, and played on from there by guesses.
/// With a `max_prediction` of 0 it never guesses, which is strict lockstep.
/// When the game throws, the world is left at a whole tick, and the next call goes on from there.
class Predictor {
 public:
  /// Starts from the present state of the world and the game.
  Predictor(World& world, GameLink& game, const Welcome& welcome, Bytes game_bytes);

  /// Keeps the local player's input for the guesses. Ticks must come in order.
  void remember(uint64_t tick, const PlayerInput& input) {
    if (tick >= confirmed_) own_inputs_.emplace(tick, input);
  }
  /// Confirms the guesses that match the host's frames. At the first wrong one it rolls back, and plays forward to the
  /// tick that it had reached. Returns whether it rolled back.
  Task<bool> reconcile(Inbox& frames);
  /// Plays one tick, from the host's frame or else from a guess. False if it can do neither.
  Task<bool> step(Inbox& frames, bool may_guess);
  /// Plays ticks in that way for as long as it can and `more`, which is given the number played, says so.
  template <class More>
  Task<> step_while(Inbox& frames, bool may_guess, More more) {
    for (int played = 0; more(played); ++played) {
      const bool stepped = co_await step(frames, may_guess);
      if (!stepped) break;
    }
  }
  Task<> drop_guesses();

  [[nodiscard]] uint64_t confirmed() const { return confirmed_; }
  [[nodiscard]] uint64_t confirmed_hash() const { return confirmed_hash_; }
  /// True if the tick after `confirmed` gave a hash that differs from the host's. Nothing more is played then.
  [[nodiscard]] bool out_of_step() const { return out_of_step_; }
  /// The state that had the wrong hash.
  [[nodiscard]] Dump dump() const;

 private:
  struct Guess {
    Frame frame;
    std::vector<Event> events;
  };

  [[nodiscard]] Frame next_frame(const Inbox& frames) const;
  Task<uint64_t> play(const Frame& frame);
  Task<> play_confirmed(Inbox& frames, const Frame& frame);
  Task<> play_guess();
  Task<> confirm(const Frame& frame, uint64_t own_hash, std::span<const Event> events);

  World& world_;
  GameLink& game_;
  Timeline timeline_;
  uint32_t player_;
  uint32_t max_prediction_;
  std::deque<Guess> guesses_;  ///< For the ticks from `confirmed_` on.
  std::map<uint64_t, PlayerInput> own_inputs_;
  TickInputs likely_;  ///< The `repeat_of` the last confirmed inputs.
  uint64_t confirmed_;
  uint64_t confirmed_hash_;
  uint64_t furthest_;  ///< The highest tick count that was ever reached.
  bool out_of_step_ = false;
};

}  // namespace fixstep::detail::lockstep
