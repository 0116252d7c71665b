#pragma once

#include <span>
#include <vector>

#include "world/state.hpp"

// A snapshot's contents, without its frame.
namespace fixstep::detail {

/// Equal states give equal bytes.
std::vector<uint8_t> encode_state(const State& state);

/// Gives a checked state with all that is derived from it, or throws Error.
State decode_state(std::span<const uint8_t> bytes, uint64_t most_pieces);

/// The shapes and chain points of all bodies. Bodies share traits, so a small file can stand for any number of these,
/// and each costs a world memory.
uint64_t count_pieces(const State& state);

/// As `load_snapshot`, with a lower limit, for bytes that came from a stranger.
void load_snapshot_within(std::span<const uint8_t> bytes, uint64_t most_pieces, World& world);

/// Throws Error if a step could not rely on the state. It reads nothing derived, but for the archetypes.
void check_state(const State& state);

/// Adds the frame: the header and the checksum.
std::vector<uint8_t> frame_snapshot(std::span<const uint8_t> contents, uint32_t simulation = simulation_number);

}  // namespace fixstep::detail
