#pragma once

#include <map>

#include "fixstep/checkpoint.hpp"
#include "lockstep/game_link.hpp"
#include "lockstep/protocol.hpp"

namespace fixstep::detail::lockstep {

/// A world and a game that step together, with a checkpoint of each of their last ticks.
class Timeline {
 public:
  Timeline(World& world, GameLink& game, uint32_t kept_ticks) : world_(&world), game_(&game), ring_(kept_ticks) {}

  /// Drops every checkpoint, and takes one of the present state. Returns its hash.
  uint64_t restart(Bytes game_bytes);
  /// Applies a frame, steps and takes a checkpoint, all or nothing. Returns the hash.
  Task<uint64_t> play(const Frame& frame);
  /// Carries out a frame's commands. One that is not valid is skipped, as it is on every other machine.
  void apply(const Frame& frame);
  /// Runs the game and the world for one tick, and takes a checkpoint. Returns the hash of both.
  Task<uint64_t> step(const TickInputs& inputs) { return run_step(inputs, true); }
  /// The same, but it leaves the checkpoints as they are.
  Task<uint64_t> step_again(const TickInputs& inputs) { return run_step(inputs, false); }
  Task<> roll_back(uint64_t tick);
  /// Completes a rollback in which the game's `load` threw. Otherwise it does nothing.
  Task<> finish_rollback() { return game_needs_load_ ? load_game() : Task<>{}; }

  /// Runs the task that `play` gives. If that throws, the world and the game go back to the checkpoint of the present
  /// tick first.
  template <class Play>
  std::invoke_result_t<Play> all_or_nothing(Play play) {
    co_await finish_rollback();
    const uint64_t tick = world_->tick();
    std::exception_ptr failure;
    try {
      co_return co_await play();
    } catch (...) {
      failure = std::current_exception();
    }
    co_await undo_to(tick);
    std::rethrow_exception(failure);
  }

  /// Empty if the tick is not kept.
  [[nodiscard]] std::optional<Dump> dump(uint64_t tick) const;
  [[nodiscard]] const Bytes& game_bytes() const { return game_bytes_; }

 private:
  Task<uint64_t> run_step(const TickInputs& inputs, bool takes_checkpoint);
  void take_checkpoint(std::vector<Command> reactions);
  Task<> load_game();
  void react(World& world, uint64_t tick) const;
  [[nodiscard]] uint64_t hash() const { return world_->hash() + hash_bytes(game_bytes_); }
  Task<> undo_to(uint64_t tick);

  World* world_;
  GameLink* game_;
  CheckpointRing ring_;
  /// By tick. A Recorder can only go back to the state right after a step, so that is what a checkpoint holds, and
  /// these commands are applied again after each restore.
  std::map<uint64_t, std::vector<Command>> reactions_;
  Bytes game_bytes_;
  bool game_needs_load_ = false;
};

}  // namespace fixstep::detail::lockstep
