#pragma once

#include "lockstep/game_link.hpp"
#include "lockstep/timing.hpp"

namespace fixstep::detail::lockstep {

/// Whose turn it is in a turn-based match, and the move that waits to be played.
class TurnKeeper {
 public:
  /// Asks the game, once for each tick, whether the match rests there.
  Task<> look(World& world, GameLink& game, size_t seats) {
    if (tick_ == world.tick()) co_return;
    const bool settled = world.settled();
    const uint32_t at_rest = co_await game.ask({.kind = Request::IsAtRest, .world = &world, .answer = settled});
    uint32_t seat = no_seat;
    if (at_rest != 0) seat = co_await game.ask({.kind = Request::SeatToMove, .world = &world, .answer = any_seat});
    if (seat >= seats && seat < any_seat) throw Error(ErrorCode::OutOfRange, "seat_to_move", "there is no such seat");
    *this = {};
    tick_ = world.tick();
    at_rest_ = at_rest != 0;
    seat_ = seat;
  }

  void wait(ElapsedTime elapsed, const Setting<milliseconds>& limit) {
    if (!limit || !resting() || !(elapsed.count() > 0)) return;
    waited_ += elapsed;
    timed_out_ = waited_ >= *limit;
  }

  /// Keeps a move if it is this player's turn at this tick. Another may have crossed it on the way, so it is no error.
  void offer(uint32_t player, uint64_t tick, PlayerInput input) {
    if (!(tick_ == tick) || (turn() != player && turn() != any_seat)) return;
    mover_ = player;
    move_ = std::move(input);
  }

  /// Takes back this player's move. The tick is still played, since another's move may have crossed it.
  void withdraw(uint32_t player) {
    if (mover_ != player) return;
    mover_ = no_seat;
    at_rest_ = false;
  }
  /// Whether the move was put into a tick, which must then have failed.
  [[nodiscard]] bool tried() const { return tried_; }

  /// Puts the move into the tick's inputs, or marks the seat that let its time run out.
  void fill(TickInputs& inputs) {
    if (mover_ != no_seat) {
      tried_ = true;
      inputs.players[mover_] = move_;
      inputs.present.add(mover_);
    }
    for (uint32_t player = 0; timed_out_ && player < inputs.players.size(); ++player) {
      if (seat_ == player || seat_ == any_seat) inputs.filled_in.add(player);
    }
  }

  [[nodiscard]] bool resting() const { return at_rest_ && mover_ == no_seat && !timed_out_; }
  [[nodiscard]] uint32_t turn() const { return resting() ? seat_ : no_seat; }

 private:
  Setting<uint64_t> tick_;
  bool at_rest_ = false;
  uint32_t seat_ = no_seat;
  uint32_t mover_ = no_seat;
  PlayerInput move_;
  ElapsedTime waited_{};
  bool timed_out_ = false;
  bool tried_ = false;
};

}  // namespace fixstep::detail::lockstep
