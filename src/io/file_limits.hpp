#pragma once

#include <cstddef>
#include <cstdint>

#include "fixstep/limits.hpp"

// What a file may hold, beside the operating range.
namespace fixstep::limits {

inline constexpr size_t file_bytes = size_t{512} << 20;  ///< A scene, a snapshot, or one line of a replay.
inline constexpr uint32_t json_depth = 32;
inline constexpr uint32_t json_values = 64'000'000;    ///< Keys count too.
inline constexpr uint32_t commands = 5'000'000;        ///< In a scene.
inline constexpr uint32_t large_commands = 1'000'000;  ///< Those that hold a body, a joint or settings.
inline constexpr uint32_t queries = 2'000'000;
inline constexpr uint64_t ticks = 1'000'000'000;  ///< In a scene.

}  // namespace fixstep::limits
