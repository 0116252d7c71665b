#pragma once

#include "fixstep/lockstep_host.hpp"
#include "lockstep/stream.hpp"

namespace fixstep::detail::lockstep {

/// Throws Error for an input that is malformed or too long.
PlayerInput read_input(const Bytes& bytes, const LockstepOptions& options);

/// One seat's inputs on the host, and its input delay.
class SeatInputs {
 public:
  struct Gathered {
    PlayerInput input;
    uint64_t end = 0;  ///< It holds the player's inputs before this tick.
  };

  explicit SeatInputs(uint32_t delay) { set_delay(delay); }

  /// Starts afresh for a player who has loaded the state while the host is at `tick`.
  void open(uint64_t tick);
  /// Returns whether anything was new. Throws Error for an input that is malformed or too far ahead of `tick`.
  bool accept(const Batch& batch, uint64_t tick, const LockstepOptions& options);
  /// The input for a tick: the newest bytes, and all the commands and orders that have not acted, so that late ones are
  /// not lost. Those past `max_input_bytes` or `max_commands_per_body` wait for a later tick.
  [[nodiscard]] Gathered gather(uint64_t tick, const LockstepOptions& options) const;
  /// Call it once the tick is played.
  void consume(uint64_t tick, const Gathered& gathered);

  void set_delay(uint32_t ticks);
  /// Raises the delay to `needed` if `tick` was filled in, and lowers it a tick at a time after `calm_ticks` on time.
  void adapt_delay(uint64_t tick, uint32_t needed, uint32_t calm_ticks);

  [[nodiscard]] uint32_t delay() const { return delay_; }
  /// The delay that was set, before any adapting.
  [[nodiscard]] uint32_t chosen_delay() const { return chosen_delay_; }
  [[nodiscard]] uint64_t first_tick() const { return first_tick_; }
  [[nodiscard]] uint64_t received() const { return inbox_.received(); }
  /// How many ticks before `tick` have inputs that are yet to act.
  [[nodiscard]] uint64_t backlog(uint64_t tick) const { return tick - std::min(tick, inbox_.next()); }
  /// Whether it was filled in within the last `ticks` before `tick`.
  [[nodiscard]] bool was_late(uint64_t tick, uint32_t ticks) const {
    return filled_in_ > 0 && tick - on_time_since_ < ticks;
  }
  /// Whether, within its last `ticks` inputs, the player had sent all that it could without more frames.
  [[nodiscard]] bool was_blocked(uint32_t ticks) const { return blocked_at_ && received() - *blocked_at_ < ticks; }
  [[nodiscard]] uint64_t filled_in() const { return filled_in_; }

 private:
  Inbox inbox_;
  Bytes held_;
  uint64_t first_tick_ = 0;
  uint32_t chosen_delay_ = 0;
  uint32_t delay_ = 0;
  uint32_t longest_delay_ = 0;  ///< Inputs that were sent under it may still arrive.
  std::optional<uint64_t> blocked_at_;
  uint64_t on_time_since_ = 0;
  uint64_t lowered_at_ = 0;  ///< The tick at which the delay last fell.
  uint64_t filled_in_ = 0;
};

}  // namespace fixstep::detail::lockstep
