#pragma once

#include <span>
#include <vector>

#include "io/binary/layout.hpp"
#include "world/state.hpp"
#include "world/state_check.hpp"

// A snapshot's contents, without its frame.
namespace fixstep::detail {

/// The state that a world keeps in tables of its own, laid out by content. It follows the State.
struct Tables {
  std::vector<Traits> traits;           ///< In the order of first use.
  std::vector<uint32_t> body_traits;    ///< By slot: a place in `traits`, from 1, or 0 for a free slot.
  std::vector<std::string> body_names;  ///< By slot, up to the last that has one.
  std::vector<std::string> joint_names;
};

extern template const Layout& layout_of<State>();
extern template const Layout& layout_of<Tables>();

/// Equal states give equal bytes.
std::vector<uint8_t> encode_state(const State& state);

/// Gives a checked state with all that is derived from it, or throws Error.
State decode_state(ByteReader& in, uint64_t most_vertices);

/// What counts toward limits::vertices. Bodies share traits, so a small file can stand for any number of vertices, and
/// each costs a world memory.
uint64_t vertices_in(const State& state);

/// Whether the bytes start as a snapshot does, or as one that something has taken for text and converted.
bool was_a_snapshot(std::span<const uint8_t> bytes);

/// As `load_snapshot`, with a lower limit, for bytes that came from a stranger.
void load_snapshot_within(std::span<const uint8_t> bytes, uint64_t most_vertices, World& world);

/// Adds the frame: the header and the checksum.
std::vector<uint8_t> frame_snapshot(std::span<const uint8_t> contents, uint32_t simulation = simulation_number);

}  // namespace fixstep::detail
