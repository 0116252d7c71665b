#pragma once

#include <deque>

#include "fixstep/lockstep_host.hpp"
#include "lockstep/command_limits.hpp"
#include "lockstep/timeline.hpp"

namespace fixstep::detail::lockstep {

/// The host's simulation of a match. It decides which commands count, and its hashes are the right ones.
class Referee {
 public:
  /// The options must be checked already, and must outlive it.
  Referee(World& world, GameLink& game, const LockstepOptions& options, Bytes game_bytes);

  /// Plays one tick from a frame's inputs, and completes the frame. Only the commands that took effect stay in it, and
  /// there is one notice for each player with a refused command. If it throws, the world, the game and `notices` are as
  /// they were.
  Task<> play(Frame& frame, std::vector<LockstepNotice>& notices);

  /// Whether a player's hash for a tick is wrong. False if the tick is too old to check.
  [[nodiscard]] bool contradicts(uint64_t tick, uint64_t hash) const;
  /// Empty if the tick is no longer kept.
  [[nodiscard]] std::optional<Dump> dump(uint64_t tick) const { return timeline_.dump(tick); }
  /// Keeps an order of the host's for the next tick. Throws Error if that has too many.
  void add_order(std::span<const uint8_t> bytes);
  [[nodiscard]] bool has_orders() const { return !orders_.empty(); }
  [[nodiscard]] const Bytes& game_bytes() const { return timeline_.game_bytes(); }

 private:
  Task<uint64_t> try_tick(TickInputs& inputs, std::vector<LockstepNotice>& refusals);
  Task<> direct();
  Task<> ask_director();
  /// Applies a player's commands, and removes those that are refused. If one is, `refusal` says why the first was.
  Task<> apply_commands(uint32_t player, std::vector<Command>& commands, CommandLimits& limits, std::string& refusal);
  /// The same for the bytes and the orders.
  Task<> filter_bytes(uint32_t player, PlayerInput& input, std::string& refusal);
  Task<bool> permits_bytes(uint32_t player, const Bytes& bytes, bool is_order, std::string& refusal);
  [[nodiscard]] bool pushes_own_body(uint32_t player, const Command& command) const;

  World& world_;
  GameLink& game_;
  const LockstepOptions& options_;
  uint32_t kept_ticks_;
  Timeline timeline_;
  /// The director's commands for the coming tick, once it has run. A tick that is tried again reuses them.
  std::optional<std::vector<Directive>> directives_;
  std::vector<Bytes> orders_;
  std::deque<uint64_t> hashes_;               ///< The newest first.
  std::vector<std::vector<uint64_t>> owned_;  ///< By seat: its bodies' handles as sorted numbers.
};

}  // namespace fixstep::detail::lockstep
