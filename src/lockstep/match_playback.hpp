#pragma once

#include "fixstep/replay.hpp"
#include "lockstep/timeline.hpp"

namespace fixstep::detail::lockstep {

/// Plays a match's replay with the game's code. It is MatchPlayer, as tasks that a C caller can poll.
class MatchPlayback final : private Observer {
 public:
  /// Throws Error if no host recorded the replay. The first task loads a keyframe.
  MatchPlayback(World& world, GameLink& game, ReplayReader reader);
  MatchPlayback(const MatchPlayback&) = delete;
  MatchPlayback& operator=(const MatchPlayback&) = delete;
  ~MatchPlayback() override;

  Task<bool> step();
  Task<bool> seek(uint64_t tick);
  /// Nothing can be played afterwards.
  Task<ResumePoint> resume(uint64_t game_version);

  [[nodiscard]] World& world() const { return world_; }
  [[nodiscard]] const ReplayReader& reader() const { return reader_; }
  [[nodiscard]] bool in_sync() const { return fault_ == nullptr; }
  [[nodiscard]] std::optional<uint64_t> first_bad_tick() const { return first_bad_tick_; }
  [[nodiscard]] const TickInputs& inputs() const { return frame_.inputs; }

 private:
  Task<> load_keyframe();
  Task<bool> play_next();
  [[nodiscard]] Frame frame_of(const ReplayTick& line) const;
  void compare_hashes();
  [[noreturn]] void refuse(ErrorCode code, const std::string& cause) const;

  void on_step(const World& world) override;
  void on_command(const World& world, const Command& command, std::optional<uint64_t> due) override;
  void on_release(const World& /*world*/) override { attached_ = false; }

  World& world_;
  GameLink& game_;
  ReplayReader reader_;
  Timeline timeline_;
  Frame frame_;
  uint64_t stepped_hash_ = 0;  ///< A line has the world's hash from before the game's reactions.
  std::vector<RecordedCommand> reactions_;
  const char* fault_ = nullptr;  ///< Whose hash differs.
  std::optional<uint64_t> first_bad_tick_;
  bool loaded_ = false;
  bool attached_ = true;
};

}  // namespace fixstep::detail::lockstep
