#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fixstep/inputs.hpp"
#include "fixstep/snapshot.hpp"
#include "fixstep/world.hpp"

// Replays: a starting world, and each tick's commands and hash. docs/replays.md describes the format.
namespace fixstep {

namespace detail {
struct ReplayAccess;
class SurfaceStore;
}  // namespace detail

struct RecordedCommand {
  Command command{};
  std::optional<uint64_t> due{};  ///< If it was scheduled.
  bool operator==(const RecordedCommand&) const = default;
};

struct RecorderOptions {
  /// Adds a snapshot every so many ticks, for seeking; 0 adds none. With 1, a diff can name
  /// the body and field even where the commands were equal.
  uint32_t keyframe_interval = 0;
  /// Holds each tick back until `confirm`, and lets a restore take back those that are held.
  bool hold_until_confirmed = false;
  /// Writes a zstd stream, as a path that ends in ".zst" does too.
  bool compress = false;
  /// For `LockstepHost::record`: leaves out the world's commands, so that it plays only in a MatchPlayer.
  bool inputs_only = false;
};

/// Where a match's replay stops, from `resume_match`.
struct ResumePoint {
  bool complete = false;      ///< It has its last line, so there is nothing to resume.
  uint64_t tick = 0;          ///< The last whole tick.
  uint64_t keep_bytes = 0;    ///< The size to cut the file to, before anything is appended.
  RecorderOptions options{};  ///< Those that it was recorded with. Only `keyframe_interval` may be changed.

  /// What a Recorder needs to go on.
  struct Internal {
    uint64_t text_bytes = 0;
    std::string closing{};
    bool lacks_line_break = false;
    uint64_t line_hash = 0;
    uint64_t game_hash = 0;
    std::vector<RecordedCommand> reactions{};
    uint64_t world_hash = 0;  ///< After the reactions.
    std::vector<uint64_t> surfaces{};
  } internal{};
};

/// Records a world from its present state on. To assign to, move or destroy the world before `finish` is a failure.
///
/// A failure never interrupts the game: recording stops, `failed()` turns true and `finish()` throws.
class Recorder {
 public:
  /// Writes straight to `file` if nothing is there, and otherwise to a side file that replaces it on `finish`. A pipe
  /// or an open descriptor, such as /dev/stdout, is written to directly.
  Recorder(World& world, const std::filesystem::path& file, const RecorderOptions& options = {});
  Recorder(World& world, std::ostream& out, const RecorderOptions& options = {});
  /// Gives `sink` each line, with its line break, or its compressed bytes. An exception counts as a failed write.
  Recorder(World& world, std::function<void(std::string_view line)> sink, const RecorderOptions& options = {});
  /// These two go on with a match's replay, and throw Error unless the world is as `resume_match` left it. The first
  /// cuts the file to `keep_bytes`. Before the second, do that yourself.
  Recorder(World& world, const ResumePoint& from, const std::filesystem::path& file);
  Recorder(World& world, const ResumePoint& from, std::function<void(std::string_view line)> sink);
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  /// Without `finish` the replay is left incomplete, with every tick that was written.
  ~Recorder();

  /// These two add the game's own data to a tick: `world.tick() + 1` before a step, `world.tick()` after it, or a tick
  /// that is held. A restore takes the data back with its tick. They throw Error for any other tick, unless a rollback
  /// is playing it again.
  void add_input(uint64_t tick, uint32_t player, std::span<const uint8_t> bytes);
  void set_game_hash(uint64_t tick, uint64_t hash);

  /// Writes the held ticks up to and including `tick`.
  void confirm(uint64_t tick);
  /// Drops the ticks that are still held, writes the last line and detaches. Throws Error if anything failed.
  void finish();

  [[nodiscard]] bool failed() const;
  /// The last tick that is written.
  [[nodiscard]] uint64_t written_tick() const;
  /// The file that holds the recording just now. Empty for a stream or a sink.
  [[nodiscard]] std::filesystem::path location() const;

 private:
  friend struct detail::ReplayAccess;
  class Impl;
  std::unique_ptr<Impl> impl_;
};

struct RecordedInput {
  uint32_t player = 0;
  std::vector<uint8_t> bytes{};
  bool operator==(const RecordedInput&) const = default;
};

/// What the host of a match put into a tick.
struct RecordedFrame {
  std::vector<RecordedCommand> directives{};  ///< The director's commands.
  TickInputs inputs{};
  bool operator==(const RecordedFrame&) const = default;
};

/// What a match needs besides the world's snapshot, to play on from there.
struct GameKeyframe {
  std::vector<uint8_t> bytes{};             ///< From `LockstepGame::save`.
  std::vector<RecordedCommand> commands{};  ///< Given after the snapshot, as by `react_to_step`.
};

struct RecordedMatch {
  uint64_t game_version = 0;
  uint32_t keyframe_interval = 0;
};

/// One line of a replay: the start, a tick or the end.
struct ReplayTick {
  uint64_t tick = 0;  ///< The count after the step.
  uint64_t hash = 0;
  std::vector<RecordedCommand> commands{};  ///< Before the step; for the end, after the last step.
  std::vector<RecordedInput> inputs{};
  std::optional<uint64_t> game_hash{};
  std::vector<uint8_t> snapshot{};  ///< Of the start, or of a keyframe. `load_keyframe` opens it.
  /// In a match. Empty if the tick repeats the one before: the same players and bytes, and no commands or orders.
  std::optional<RecordedFrame> frame{};
  std::optional<GameKeyframe> game{};  ///< In a match, with each snapshot.
  /// With each snapshot: the replay's meshes and heightmaps, which the snapshot only names.
  std::shared_ptr<detail::SurfaceStore> surfaces{};
};

/// The world in a line's snapshot. Throws Error if it has none, or it is damaged.
World load_keyframe(const ReplayTick& line);

/// Reads a replay of any length line by line, and simulates nothing. A bad line throws Error with its place.
/// It tells a compressed replay by its content. It keeps the bytes of each mesh and heightmap.
class ReplayReader {
 public:
  explicit ReplayReader(const std::filesystem::path& file);
  /// The stream must outlive the reader. `source` names it in errors.
  explicit ReplayReader(std::istream& in, const std::string& source = "replay");
  /// Reads a replay that is in memory.
  static ReplayReader from_text(std::string text, const std::string& source = "replay");
  ReplayReader(ReplayReader&& other) noexcept;
  ReplayReader& operator=(ReplayReader&& other) noexcept;
  ~ReplayReader();

  [[nodiscard]] const std::string& source() const;
  [[nodiscard]] uint32_t simulation() const;
  /// Whether it lacks the world's commands, so that only a MatchPlayer can play it.
  [[nodiscard]] bool inputs_only() const;
  /// Empty unless `LockstepHost::record` made it.
  [[nodiscard]] const std::optional<RecordedMatch>& match() const;
  [[nodiscard]] const ReplayTick& start() const;
  /// The last that was read: at first, the start.
  [[nodiscard]] const ReplayTick& current() const;
  /// Moves to the next tick. False at the end, or where the file is cut.
  bool next();
  /// The last line, once `next` has given false. Null if the replay is incomplete.
  [[nodiscard]] const ReplayTick* end() const;

 private:
  friend struct detail::ReplayAccess;
  class Impl;
  explicit ReplayReader(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

struct ReplayPlayerOptions {
  /// Whether a replay of another simulation is put back on course at each keyframe. That restores the world, so turn it
  /// off to record the world as it plays.
  bool take_up_keyframes = true;
};

/// Simulates a replay, also one from another simulation or one that has gone out of sync.
/// In a replay of inputs alone it can only seek to a keyframe: to play a tick throws Error.
class ReplayPlayer {
 public:
  explicit ReplayPlayer(ReplayReader reader, const ReplayPlayerOptions& options = {});

  /// Plays the next tick. False if there is none; the first such call applies the commands of the last line.
  bool step();
  /// Goes forward or back to a tick, through the nearest keyframe. False if the replay does not hold it.
  bool seek(uint64_t tick);

  /// Attach observers and set threads as you like. After any other change it no longer matches the recording.
  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const ReplayReader& reader() const { return reader_; }
  /// Whether the world has the hash that was recorded for this point.
  [[nodiscard]] bool in_sync() const;
  /// For a replay of another simulation: the earliest tick played so far whose hash was not the recorded one.
  [[nodiscard]] std::optional<uint64_t> parted_at() const { return parted_at_; }
  /// Why the world refused a command in the last step, which was then skipped. Empty if it took them all.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

 private:
  friend struct detail::ReplayAccess;
  void load_current();
  void follow(const ReplayTick& line, bool take_up_keyframe);

  ReplayReader reader_;
  ReplayPlayerOptions options_;
  World world_;
  std::string refusal_;
  std::optional<uint64_t> parted_at_;
  bool ended_ = false;
};

enum class ReplayStatus : uint8_t {
  Ok,
  Desync,
  Incomplete,       ///< The file is cut short, and every tick that it holds is right.
  OtherSimulation,  ///< It is of an earlier simulation and a hash differs, or it is of a later one.
  Unreadable,
  NeedsGame,  ///< It holds only a match's inputs. It reads well, but only a MatchPlayer can check its ticks.
};

struct Verdict {
  ReplayStatus status = ReplayStatus::Ok;
  uint64_t ticks = 0;                        ///< The last tick that was read.
  std::optional<uint64_t> first_bad_tick{};  ///< For Desync, and for OtherSimulation if it is an earlier one.
  std::string message{};                     ///< For every status but Ok.
};

/// Simulates a replay and compares every hash. A bad file gives a verdict, not an Error.
/// `on_tick`, if given, sees each tick's count as it is checked.
Verdict verify_replay(const std::filesystem::path& file, const std::function<void(uint64_t)>& on_tick = {});
Verdict verify_replay(std::istream& in, const std::function<void(uint64_t)>& on_tick = {});
Verdict verify_replay_text(std::string text, const std::function<void(uint64_t)>& on_tick = {});

struct ReplayDifference {
  uint64_t tick = 0;
  std::string reason{};
  std::optional<Difference> state{};  ///< Empty if the replays hold too little to say.
  std::string command_a{};            ///< As JSON, the first command of that tick that the other replay lacks, if any.
  std::string command_b{};
};

/// The first tick at which the recorded hashes, commands or game hashes differ, or that only one replay has. It starts
/// at the later of their starts.
/// Throws Error for a bad file, and for two replays of different simulations if one is later than this build's.
std::optional<ReplayDifference> first_difference(ReplayReader a, ReplayReader b);

}  // namespace fixstep
