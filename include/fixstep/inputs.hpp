#pragma once

#include <cstdint>
#include <vector>

#include "fixstep/commands.hpp"

// What the players of a match do. Lockstep sends it, and a match's replay holds it.
namespace fixstep {

namespace detail {
struct SeatSet {
  uint64_t bits = 0;
  void add(uint32_t seat) { bits |= uint64_t{1} << seat; }
  void remove(uint32_t seat) { bits &= ~(uint64_t{1} << seat); }
  [[nodiscard]] bool contains(uint32_t seat) const { return seat < 64 && (bits >> seat & 1) != 0; }
  bool operator==(const SeatSet&) const = default;
};
}  // namespace detail

/// What one player does in one tick.
struct PlayerInput {
  std::vector<Command> commands{};
  /// The game's own, such as the buttons that are down. A guess or a filled-in input repeats them.
  std::vector<uint8_t> bytes{};
  /// The game's own too, such as "buy a tank". Like a command, each acts once and is never guessed.
  std::vector<std::vector<uint8_t>> orders{};
  bool operator==(const PlayerInput&) const = default;
};

/// What all the players do in the step that starts at tick count `tick`.
struct TickInputs {
  uint64_t tick = 0;
  std::vector<PlayerInput> players{};               ///< By seat, which is the order that their commands are applied in.
  detail::SeatSet present{};                        ///< Internal: use `is_present`.
  std::vector<std::vector<uint8_t>> host_orders{};  ///< From `LockstepHost::send_order`.
  detail::SeatSet filled_in{};                      ///< Internal: use `is_filled_in`.
  detail::SeatSet guessed{};                        ///< Internal: use `is_guess`.

  /// Whether the seat's player takes part in this tick.
  [[nodiscard]] bool is_present(uint32_t player) const { return present.contains(player); }
  /// Whether the player missed the deadline, so that the host repeated their last bytes. Every machine agrees on it.
  [[nodiscard]] bool is_filled_in(uint32_t player) const { return filled_in.contains(player); }
  /// Whether this machine is predicting the player's input. It is never true on the host.
  [[nodiscard]] bool is_guess(uint32_t player) const { return guessed.contains(player); }
  bool operator==(const TickInputs&) const = default;
};

}  // namespace fixstep
