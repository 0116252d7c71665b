#pragma once

#include <span>
#include <vector>

#include "io/binary/codec_bytes.hpp"
#include "io/binary/layout.hpp"
#include "io/binary/surface_names.hpp"
#include "world/state.hpp"
#include "world/state_check.hpp"

// A snapshot's contents, without its frame.
namespace fixstep::detail {

/// A snapshot's second record, after the State: the traits and names, free of the numbering that they have in memory.
struct Tables {
  std::vector<Traits> traits;           ///< In the order of first use.
  std::vector<uint32_t> body_traits;    ///< By slot: a place in `traits`, from 1, or 0 for a free slot.
  std::vector<std::string> body_names;  ///< By slot, up to the last that has one.
  std::vector<std::string> joint_names;
};

extern template const Layout& layout_of<State>();
extern template const Layout& layout_of<Tables>();

/// Equal states give equal bytes. With `surfaces` they only name the meshes and heightmaps, as a replay's do.
std::vector<uint8_t> encode_state(const State& state, SurfaceNames* surfaces = nullptr);

/// Gives a checked state with all that is derived from it, or throws Error.
State decode_state(ByteReader& in, uint64_t most_vertices);

/// The number of vertices, as limits::vertices counts them. Bodies share traits in a file, but each body's vertices
/// take memory in a world, so a small file could otherwise ask for any amount.
uint64_t vertices_in(const State& state);

/// Whether the bytes start as a snapshot does, even one that was damaged by a conversion as text.
bool was_a_snapshot(std::span<const uint8_t> bytes);

struct SnapshotOptions {
  uint64_t most_vertices = limits::vertices;  ///< These two are lower for bytes from an untrusted peer.
  uint64_t surface_numbers = limits::surface_numbers;
  SurfaceStore* surfaces = nullptr;  ///< For a replay's keyframe.
};

void load_snapshot_with(std::span<const uint8_t> bytes, const SnapshotOptions& options, World& world);

/// Adds the frame: the header and the checksum. Throws Error for a snapshot that would be too large to load.
std::vector<uint8_t> frame_snapshot(std::span<const uint8_t> contents, uint32_t simulation = simulation_number);

}  // namespace fixstep::detail
