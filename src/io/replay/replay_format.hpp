#pragma once

#include <string>
#include <string_view>

#include "fixstep/replay.hpp"
#include "io/binary/surface_names.hpp"

namespace fixstep::detail {

inline constexpr std::string_view replay_format = "fixstep-replay";
inline constexpr uint32_t replay_version = 1;

/// A command as JSON. With `names`, bodies and joints are given by their names in that world, not by handle.
std::string command_json(const Command& command, std::optional<uint64_t> due, SurfaceNames& surfaces,
                         const World* names = nullptr);

/// What the rest of the library may ask of a reader or a recorder.
struct ReplayAccess {
  /// The tick of the last keyframe at or before `tick`, or else of the start.
  static uint64_t keyframe_before(ReplayReader& reader, uint64_t tick);
  /// Makes that keyframe the current tick.
  static void go_to_keyframe(ReplayReader& reader, uint64_t tick);
  /// Throws Error if a compressed replay is damaged. Call it before blaming a tick: the checksum comes later. Only
  /// `go_to_keyframe` can read on afterwards.
  static void check_rest(ReplayReader& reader);
  static void check_rest(ReplayPlayer& player) { check_rest(player.reader_); }
  /// For a match's replay that is read to its end. It lacks the reactions and the world's hash.
  static ResumePoint resume_point(ReplayReader& reader);

  /// Throws Error if the recorder is of another world, or has ticks that are not the match's.
  static void begin_match(Recorder& recorder, const World& world, uint64_t game_version,
                          std::span<const uint8_t> game_bytes);
  /// Before each try at a tick.
  static void begin_frame(Recorder& recorder);
  /// Writes the tick that has just been played, once the game has reacted to it.
  static void add_frame(Recorder& recorder, std::span<const RecordedCommand> directives, const TickInputs& inputs,
                        std::span<const uint8_t> game_bytes);
};

/// Says that a replay of inputs alone cannot be played to `tick`.
[[noreturn]] void refuse_without_game(const std::string& source, uint64_t tick);

/// Applies or schedules each in turn, and skips those that the world refuses. Returns why it refused the first.
std::string apply_recorded(World& world, std::span<const RecordedCommand> commands);

/// Loads the snapshot of a replay's start or of a keyframe. Its Error names the replay and the tick.
void load_keyframe(const ReplayTick& line, const std::string& source, World& world);

/// For a replay of another simulation, once `world` has reached `line`. If their hashes differ, it lowers `parted_at`
/// to that tick and, if asked to, loads the line's keyframe.
void follow_recording(const ReplayTick& line, const std::string& source, bool take_up_keyframe, World& world,
                      std::optional<uint64_t>& parted_at);

}  // namespace fixstep::detail
