#pragma once

#include <span>
#include <vector>

#include "world/state.hpp"

// A snapshot's contents, without its frame.
namespace fixstep::detail {

/// Equal states give equal bytes.
std::vector<uint8_t> encode_state(const State& state);

/// Gives a checked state with all that is derived from it, or throws Error.
State decode_state(std::span<const uint8_t> bytes);

/// Throws Error if a step could not rely on the state. It reads nothing derived, but for the archetypes.
void check_state(const State& state);

/// Adds the frame: the header and the checksum.
std::vector<uint8_t> frame_snapshot(std::span<const uint8_t> contents, uint32_t simulation = simulation_number);

}  // namespace fixstep::detail
