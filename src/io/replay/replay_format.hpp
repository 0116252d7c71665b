#pragma once

#include <string>
#include <string_view>

#include "fixstep/replay.hpp"

namespace fixstep::detail {

inline constexpr std::string_view replay_format = "fixstep-replay";
inline constexpr uint32_t replay_version = 1;

/// A command as JSON. With `names`, bodies and joints are given by their names in that world, not by handle.
std::string command_json(const Command& command, std::optional<uint64_t> due, const World* names = nullptr);

/// Applies or schedules each in turn, and skips those that the world refuses. Returns why it refused the first.
std::string apply_recorded(World& world, std::span<const RecordedCommand> commands);

/// Loads the snapshot of a replay's start or of a keyframe. Its Error names the replay and the tick.
void load_keyframe(const ReplayTick& line, const std::string& source, World& world);

/// For a replay of another simulation, once `world` has reached `line`. If their hashes differ, it lowers `parted_at`
/// to that tick and, if asked to, loads the line's keyframe.
void follow_recording(const ReplayTick& line, const std::string& source, bool take_up_keyframe, World& world,
                      std::optional<uint64_t>& parted_at);

}  // namespace fixstep::detail
