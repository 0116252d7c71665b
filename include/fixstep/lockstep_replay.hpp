#pragma once

#include "fixstep/lockstep.hpp"
#include "fixstep/replay.hpp"

// Plays and resumes the replays of `LockstepHost::record`, with the game's code. See docs/matches.md.
namespace fixstep {

/// Plays a match again from its inputs, whether or not the replay also holds the world's commands.
/// The world and the game must outlive it; the replay's state replaces theirs.
class MatchPlayer {
 public:
  /// Throws Error if no host recorded the replay.
  MatchPlayer(World& world, LockstepGame& game, ReplayReader reader);
  MatchPlayer(MatchPlayer&& other) noexcept;
  MatchPlayer& operator=(MatchPlayer&& other) noexcept;
  ~MatchPlayer();

  /// Plays the next tick, and gives its events to `on_events`. False if there is none.
  /// If the game throws, the unfinished tick is undone, and the next call tries it again.
  bool step();
  /// Goes forward or back to a tick, through the nearest keyframe and without `on_events`. False if the replay does
  /// not hold it.
  bool seek(uint64_t tick);

  [[nodiscard]] World& world() const;
  [[nodiscard]] const ReplayReader& reader() const;
  /// Whether the world and the game have the hashes that were recorded for this tick.
  [[nodiscard]] bool in_sync() const;
  /// The earliest tick played so far at which they did not.
  [[nodiscard]] std::optional<uint64_t> first_bad_tick() const;
  /// Those that led to this tick. At the start there are none.
  [[nodiscard]] const TickInputs& inputs() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Brings the world and the game to the last whole tick of a match's replay, from its last keyframe and without
/// `on_events`. It changes no file. Throws Error for a replay that is damaged, or is of another `game_version` or
/// simulation, and if a hash differs; the world and the game are then at some earlier tick.
ResumePoint resume_match(World& world, LockstepGame& game, ReplayReader reader, uint64_t game_version = 0);

/// Calls `resume_match`, and gives a recorder that goes on in the same file. Empty if the replay is complete.
std::optional<Recorder> resume_recording(World& world, LockstepGame& game, const std::filesystem::path& file,
                                         uint64_t game_version = 0);

}  // namespace fixstep
